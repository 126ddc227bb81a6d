"""Files for `kb check`: a fact and a rule to apply to it on each row."""

from pathlib import Path

import polars as pl

from kb.model import Application
from loaders.rules import PAIR, SWAPPED
from loaders.source import refuse_unnamed
from loaders.table import Layout, read_sheet

LAYOUT = Layout(
    {
        "x": ("subject",),
        "premise": (*PAIR["premise"], "predicate"),
        "y": ("object",),
        "hypothesis": PAIR["hypothesis"],
    },
    SWAPPED,
    positional=["swapped"],
)


def read_applications(path: Path) -> list[Application]:
    sheet = read_sheet(path, LAYOUT)
    refuse_unnamed(sheet, LAYOUT)
    for column in LAYOUT.required:
        sheet.refuse(pl.col(column).is_null(), column, "is empty", "Fill it in")
    rows = sheet.cells.select(*LAYOUT.required, sheet.flags("swapped"))
    return [Application(*row) for row in rows.iter_rows()]
