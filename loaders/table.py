"""Reads a delimited, JSON Lines or Parquet file, gzipped or not, into named text columns."""

import gzip
import io
import json
import re
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import IO, Any

import polars as pl

from kb.errors import InputError
from loaders.delimited import read_delimited
from loaders.sheet import IGNORED, Layout, Record, Sheet, no_such_column, to_frame


def read_sheet(path: Path, layout: Layout, columns: Sequence[str] | None = None) -> Sheet:
    """Read a file. `columns` names its columns in order, in place of its header."""
    _check_columns(path, layout, columns)
    with _open(path) as stream:
        if stream.peek(4).startswith(b"PAR1"):
            cells, unit = _parquet(path, stream, layout, columns), "row"
        else:
            cells, unit = _text(path, _lines(path, stream), layout, columns), "line"
    text = pl.exclude("line").str.normalize("NFC").str.replace_all(r"\s+", " ").str.strip_chars()
    cells = cells.with_columns(text.replace("", None))
    cells = cells.filter(pl.any_horizontal(pl.exclude("line").is_not_null()))
    for column in [name for name in cells.columns if name not in ("line", *layout.names)]:
        if (name := layout.guess(cells[column])) and name not in cells:
            cells = cells.rename({column: name})
        else:
            remedy = f"Add a header line, with names from: {', '.join(layout.names)}"
            Sheet(path, cells).refuse(pl.col(column).is_not_null(), column, "has no name", remedy)
    absent = (pl.lit(None, pl.String).alias(name) for name in layout.names if name not in cells)
    return Sheet(path, cells.with_columns(absent), unit)


def _check_columns(path: Path, layout: Layout, columns: Sequence[str] | None) -> None:
    named = [name for name in columns or () if name != IGNORED]
    if columns and (layout.missing(named) or len(set(named) & set(layout.names)) < len(named)):
        raise InputError(
            path,
            f"--columns {','.join(columns)} does not describe it",
            f"Name {', '.join(layout.required)} once each, and any of "
            f"{', '.join(layout.optional)}; write {IGNORED} for a column to ignore",
        )


@contextmanager
def _open(path: Path) -> Iterator[io.BufferedReader]:
    try:
        opener: Any = gzip.open if path.suffix.lower() == ".gz" else open
        with opener(path, "rb") as stream:
            yield stream
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(path, f"it is not a whole gzip file ({error})", "Copy it again") from None
    except OSError as error:
        raise InputError(path, str(error.strerror).lower(), "Give a file to read") from None


def _lines(path: Path, stream: IO[bytes]) -> Iterator[str]:
    text = io.TextIOWrapper(stream, encoding="utf-8-sig", errors="surrogateescape", newline="")
    undecoded = re.compile("[\0\udc80-\udcff]")
    for number, line in enumerate(text, start=1):
        if undecoded.search(line):
            remedy = "Save it as UTF-8: TSV, CSV or JSON Lines"
            raise InputError(path, "this is not UTF-8 text", remedy, f"line {number}")
        yield line


def _text(
    path: Path, lines: Iterator[str], layout: Layout, columns: Sequence[str] | None
) -> pl.DataFrame:
    opening = []
    for line in lines:
        opening.append(line)
        if line.strip():
            break
    else:
        raise InputError(path, "it is empty", f"Give rows of {', '.join(layout.required)}")
    lines = chain(opening, lines)
    if {".json", ".jsonl", ".ndjson"} & set(path.suffixes) or re.match(r'\s*\{\s*"', line):
        return to_frame(_json_records(path, lines, layout, columns), layout.names)
    return read_delimited(path, lines, layout, columns)


def _json_records(
    path: Path, lines: Iterator[str], layout: Layout, columns: Sequence[str] | None
) -> Iterator[Record]:
    names_of: dict[tuple[str, ...], Sequence[str]] = {}
    for number, line in enumerate(lines, start=1):
        if not line.strip():
            continue
        place, remedy = f"line {number}", "Write one flat JSON object on each line"
        try:
            record = json.loads(line, parse_int=str, parse_float=str, parse_constant=str)
        except (ValueError, RecursionError) as error:
            cause = f"this is not JSON ({getattr(error, 'msg', 'nested too deeply')})"
            raise InputError(path, cause, remedy, place) from None
        if not isinstance(record, dict):
            raise InputError(path, "this is not a JSON object", remedy, place)
        if (keys := tuple(record)) not in names_of:
            names_of[keys] = _name_columns(path, layout, keys, columns, place)
        values = dict(zip(names_of[keys], record.values(), strict=False))
        cells = [values.get(name) for name in layout.names]
        if any(isinstance(cell, dict | list) for cell in cells):
            raise InputError(path, "a value is a list or an object, not text", remedy, place)
        yield number, ["" if cell is None else str(cell) for cell in cells]


def _parquet(
    path: Path, stream: IO[bytes], layout: Layout, columns: Sequence[str] | None
) -> pl.DataFrame:
    try:
        frame = pl.read_parquet(stream.read())
        names = _name_columns(path, layout, frame.columns, columns, None)
        pairs = zip(frame.get_columns(), names, strict=False)
        kept = {name: column.cast(pl.String) for column, name in pairs if name != IGNORED}
    except pl.exceptions.PolarsError as error:
        cause = f"it cannot be read as Parquet ({str(error).splitlines()[0]})"
        raise InputError(path, cause, "Write it again, with flat columns") from None
    return pl.DataFrame(kept).with_row_index("line", offset=1)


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
