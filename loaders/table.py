"""Reads a delimited, JSON, Parquet or Excel file, gzipped or not, into named text columns."""

import io
from collections.abc import Iterator, Sequence
from pathlib import Path

import polars as pl

from kb.errors import InputError
from loaders.delimited import read_delimited
from loaders.files import is_binary, is_json, json_objects, json_unit, open_bytes, opening_line
from loaders.header import has_header, under_header
from loaders.sheet import IGNORED, Layout, Record, Sheet, no_such_column, to_frame


def read_sheet(path: Path, layout: Layout, columns: Sequence[str] | None = None) -> Sheet:
    """Read a file. `columns` names its columns in order, in place of its header."""
    _check_columns(path, layout, columns)
    if is_binary(path):
        with open_bytes(path) as stream:
            content = stream.read()
        read = _parquet if content.startswith(b"PAR1") else _workbook
        sheet = Sheet.of(path, read(path, content, layout, columns), "row")
    elif not opening_line(path):
        raise InputError(path, "it is empty", f"Give rows of {', '.join(layout.required)}")
    elif is_json(path):
        cells = to_frame(_json_records(path, layout, columns), layout.names)
        sheet = Sheet.of(path, cells, json_unit(path))
    else:
        sheet = Sheet.of(path, read_delimited(path, layout, columns))
    return sheet.fitted_to(layout)


def _check_columns(path: Path, layout: Layout, columns: Sequence[str] | None) -> None:
    named = [name for name in columns or () if name != IGNORED]
    if columns and (layout.missing(named) or len(set(named) & set(layout.names)) < len(named)):
        raise InputError(
            path,
            f"--columns {','.join(columns)} does not describe it",
            f"Name {', '.join(layout.required)} once each, and any of "
            f"{', '.join(layout.optional)}; write {IGNORED} for a column to ignore",
        )


def _json_records(path: Path, layout: Layout, columns: Sequence[str] | None) -> Iterator[Record]:
    names_of: dict[tuple[str, ...], Sequence[str]] = {}
    unit = json_unit(path)
    for number, record in json_objects(path):
        if (keys := tuple(record)) not in names_of:
            names_of[keys] = _name_columns(path, layout, keys, columns, f"{unit} {number}")
        values = dict(zip(names_of[keys], record.values(), strict=False))
        cells = [values.get(name) for name in layout.names]
        if any(isinstance(cell, dict | list) for cell in cells):
            cause = "a value is a list or an object, not text"
            raise InputError(path, cause, "Write flat objects", f"{unit} {number}")
        yield number, ["" if cell is None else str(cell) for cell in cells]


def _parquet(
    path: Path, content: bytes, layout: Layout, columns: Sequence[str] | None
) -> pl.DataFrame:
    try:
        frame = pl.read_parquet(content)
        names = _name_columns(path, layout, frame.columns, columns, None)
        pairs = zip(frame.get_columns(), names, strict=False)
        kept = {name: column.cast(pl.String) for column, name in pairs if name != IGNORED}
    except pl.exceptions.PolarsError as error:
        cause = f"it cannot be read as Parquet ({str(error).splitlines()[0]})"
        raise InputError(path, cause, "Write it again, with flat columns") from None
    return pl.DataFrame(kept).with_row_index("line", offset=1)


def _workbook(
    path: Path, content: bytes, layout: Layout, columns: Sequence[str] | None
) -> pl.DataFrame:
    """The one sheet that has cells, or else the one that has our header."""
    from python_calamine import CalamineError, CalamineWorkbook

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
    return under_header(path, iter(next(iter(sheets.values()), [])), layout, columns)


def _cells_as_text(grid: Sequence[Sequence[object]]) -> list[Record]:
    """A workbook keeps 1879 as 1879.0."""
    rows = ([str(c).removesuffix(".0" * isinstance(c, float)) for c in row] for row in grid)
    return [(number, row) for number, row in enumerate(rows, start=1) if any(map(str.strip, row))]


def _name_columns(
    path: Path,
    layout: Layout,
    headings: Sequence[str],
    columns: Sequence[str] | None,
    place: str | None,
) -> Sequence[str]:
    names = (columns or layout.recognise(headings))[: len(headings)]
    if layout.missing(names):
        raise no_such_column(path, layout, headings, place)
    return names
