"""The last step of every loader: checked rows become a source."""

import polars as pl

from kb.errors import InputError
from kb.model import Source, SourceKind
from loaders.table import Layout, Sheet

# Neo4j indexes keys of up to about 8,000 bytes, and a key may join three names.
LONGEST_NAME, LONGEST_TERM = 500, 2000


def complete_rows(sheet: Sheet, layout: Layout) -> tuple[Sheet, dict[str, int]]:
    """The rows that have every required field, and how many do not, by reason."""
    cells, skipped = sheet.cells, {}
    for name in layout.required:
        if empty := cells[name].null_count():
            cells, skipped[f"no {name}"] = cells.drop_nulls(name), empty
    if cells.is_empty():
        wanted = ", ".join(layout.required)
        raise InputError(sheet.path, "it has no complete row", f"Give rows of {wanted}")
    return Sheet(sheet.path, cells, sheet.unit), skipped


def refuse_long(sheet: Sheet, limit: int, *columns: str) -> None:
    for column in columns:
        is_long = pl.col(column).str.len_chars() > limit
        sheet.refuse(is_long, column, f"is longer than {limit} characters", "Shorten or remove it")


def refuse_unnamed(sheet: Sheet, layout: Layout) -> None:
    """Stop at a column that a file with no header leaves to guesswork."""
    for column in sheet.cells.columns:
        if column.startswith("column "):
            remedy = f"Add a header line, with names from: {', '.join(layout.names)}"
            sheet.refuse(pl.col(column).is_not_null(), column, "has no name", remedy)


def make_source(
    sheet: Sheet, kind: SourceKind, rows: pl.DataFrame, skipped: dict[str, int]
) -> Source:
    return Source(kind, str(sheet.path.resolve()), rows, sheet.cells.height, skipped)
