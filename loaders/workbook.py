"""Excel and OpenDocument workbooks."""

import io
from collections.abc import Sequence
from pathlib import Path

import polars as pl

from kb.errors import InputError
from loaders.files import read_bytes
from loaders.header import has_header, in_batches, under_header
from loaders.sheet import Layout, Record


def read_workbook(path: Path, layout: Layout, columns: Sequence[str] | None) -> pl.DataFrame:
    """The one sheet that has cells, or else the one that has our header."""
    from python_calamine import CalamineError, CalamineWorkbook

    content = b"".join(read_bytes(path))
    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
        grids = {
            name: workbook.get_sheet_by_name(name, load_merged_cells=False).to_python(
                skip_empty_area=False
            )
            for name in workbook.sheet_names
        }
    except CalamineError as error:
        cause = f"it cannot be read as a workbook ({error})"
        raise InputError(path, cause, "Unpack it, or save it as .xlsx or CSV") from None
    sheets = {name: records for name, grid in grids.items() if (records := _cells_as_text(grid))}
    if len(sheets) > 1:
        sheets = {name: rows for name, rows in sheets.items() if has_header(rows, layout)} or sheets
    if len(sheets) > 1:
        cause = f"several sheets could be meant ({', '.join(sheets)})"
        raise InputError(path, cause, "Save each as a file of its own")
    return under_header(path, in_batches(iter(next(iter(sheets.values()), []))), layout, columns)


def _cells_as_text(grid: Sequence[Sequence[object]]) -> list[Record]:
    """A workbook keeps 1879 as 1879.0."""
    rows = ([str(c).removesuffix(".0" * isinstance(c, float)) for c in row] for row in grid)
    return [(number, row) for number, row in enumerate(rows, start=1) if any(map(str.strip, row))]
