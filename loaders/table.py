"""Reads a delimited, JSON, Parquet or Excel file, gzipped or not, into named text columns."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import polars as pl
import pyarrow as pa
from pyarrow import parquet

from kb import limits
from kb.errors import InputError
from loaders.delimited import read_delimited
from loaders.files import (
    check_unpacked,
    is_binary,
    is_json,
    json_objects,
    json_unit,
    opening_line,
    read_bytes,
)
from loaders.sheet import IGNORED, Layout, Record, Sheet, no_such_column, to_frame
from loaders.workbook import read_workbook

_CELL_BYTES = 16


def read_sheet(path: Path, layout: Layout, columns: Sequence[str] | None = None) -> Sheet:
    """Read a file. `columns` names its columns in order, in place of its header."""
    _check_columns(path, layout, columns)
    if is_binary(path):
        read = _parquet if next(read_bytes(path)).startswith(b"PAR1") else read_workbook
        sheet = Sheet.of(path, read(path, layout, columns), "row")
    elif not opening_line(path):
        raise InputError(path, "it is empty", f"Give rows of {', '.join(layout.required)}")
    elif is_json(path):
        cells = to_frame(_json_records(path, layout, columns), layout.names)
        sheet = Sheet.of(path, cells, json_unit(path))
    else:
        sheet = Sheet.of(path, read_delimited(path, layout, columns))
    sheet.refuse_over(limits.FIELD, *sheet.cells.drop("line").columns)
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


def _parquet(path: Path, layout: Layout, columns: Sequence[str] | None) -> pl.DataFrame:
    content = b"".join(read_bytes(path))
    try:
        about = parquet.read_metadata(pa.BufferReader(content))
        headings = about.schema.to_arrow_schema().names
        names = _name_columns(path, layout, headings, columns, None)
        kept = {n: heading for heading, n in zip(headings, names, strict=False) if n != IGNORED}
        groups = [about.row_group(index) for index in range(about.num_row_groups)]
        sizes = (g.total_byte_size + g.num_rows * len(kept) * _CELL_BYTES for g in groups)
        check_unpacked(path, sum(sizes))
        cells = pl.read_parquet(content, columns=list(kept.values()))
        cells = cells.select(cells[old].cast(pl.String).alias(new) for new, old in kept.items())
    except (
        pl.exceptions.PolarsError,
        pl.exceptions.PanicException,
        pa.ArrowException,
        OSError,
        UnicodeError,
    ) as error:
        cause = f"it cannot be read as Parquet ({str(error).strip().partition(chr(10))[0]})"
        raise InputError(path, cause, "Write it again, with flat columns") from None
    # A dictionary holds once the text that many rows share.
    check_unpacked(path, sum(int(text.str.len_bytes().cast(pl.Int64).sum()) for text in cells))
    return cells.with_row_index("line", offset=1)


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
