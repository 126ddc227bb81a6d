"""Rule lists: candidates for LEDIR to judge."""

from pathlib import Path

from kb.model import Source
from loaders.sheet import Layout
from loaders.source import make_source, usable_rows
from loaders.table import read_sheet

PAIR = {"premise": ("lhs", "rulelhs", "p"), "hypothesis": ("rhs", "rulerhs", "q")}
SWAPPED = {"swapped": ("reversed", "inverse")}
LAYOUT = Layout(PAIR, SWAPPED, guess=lambda _: "swapped")


def read_rules(path: Path) -> Source:
    sheet, skipped = usable_rows(read_sheet(path, LAYOUT), LAYOUT)
    rows = sheet.cells.select(*PAIR, swapped=sheet.flags("swapped")).unique()
    return make_source(sheet, "rules", rows, skipped)
