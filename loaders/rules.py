"""Rule lists: candidates for LEDIR to judge."""

from pathlib import Path

from kb.model import Source
from loaders.source import LONGEST_NAME, complete_rows, make_source, refuse_long, refuse_unnamed
from loaders.table import Layout, read_sheet

PAIR = {"premise": ("lhs", "rulelhs", "p"), "hypothesis": ("rhs", "rulerhs", "q")}
SWAPPED = {"swapped": ("reversed", "inverse")}
LAYOUT = Layout(PAIR, SWAPPED, positional=["swapped"])


def read_rules(path: Path) -> Source:
    sheet, skipped = complete_rows(read_sheet(path, LAYOUT), LAYOUT)
    refuse_unnamed(sheet, LAYOUT)
    refuse_long(sheet, LONGEST_NAME, *PAIR)
    rows = sheet.cells.select(*PAIR, swapped=sheet.flags("swapped")).unique()
    return make_source(sheet, "rules", rows, skipped)
