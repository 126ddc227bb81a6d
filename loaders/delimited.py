"""Delimited text: finds the separator, and splits the lines."""

import csv
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any

import polars as pl

from kb.errors import InputError
from loaders.files import read_lines
from loaders.header import LINES_TO_SNIFF, under_header
from loaders.sheet import Layout, Record

SEPARATORS = ("\t", ",", ";", "|")
_QUOTED = r'^"((?:[^"]|"")*)"$'


def read_delimited(path: Path, layout: Layout, columns: Sequence[str] | None) -> pl.DataFrame:
    opening = list(islice(filter(str.strip, read_lines(path)), LINES_TO_SNIFF))
    separator = max(SEPARATORS, key=lambda s: _fit(opening, s, len(layout.required)))
    if separator != "\t":
        return under_header(path, records(path, separator, is_quoted=True), layout, columns)
    try:
        cells = under_header(path, records(path, "\t", is_quoted=False), layout, columns)
    except InputError:
        # Rows also look ragged when a spreadsheet has quoted a cell with a tab or a line break.
        with suppress(InputError):
            return under_header(path, records(path, "\t", is_quoted=True), layout, columns)
        raise
    # Extractors leave stray quotes in TSV and spreadsheets add real ones: only whole ones count.
    return cells.with_columns(
        pl.coalesce(pl.col(name).str.extract(_QUOTED).str.replace_all('""', '"'), name)
        for name in cells.columns[1:]
    )


def _fit(lines: list[str], separator: str, width: int) -> tuple[bool, float]:
    """How well a separator splits the lines. Tabs are never text, so any that fit win."""
    share = sum(line.count(separator) >= width - 1 for line in lines) / len(lines)
    widths = [len(next(csv.reader([line[:10_000]], delimiter=separator), [])) for line in lines]
    fitting = [count for count in widths if count >= width]
    return separator == "\t" and share >= 0.5, max(map(fitting.count, fitting), default=0)


def records(path: Path, separator: str, is_quoted: bool) -> Iterator[Record]:
    """The rows that are not blank."""
    quoting: Any = csv.QUOTE_MINIMAL if is_quoted else csv.QUOTE_NONE
    reader = csv.reader(
        read_lines(path), delimiter=separator, quoting=quoting, strict=True, skipinitialspace=True
    )
    line = 1
    try:
        for cells in reader:
            if any(map(str.strip, cells)):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        remedy = 'Shorten the field, or close its quotes and write a quote inside it as ""'
        raise InputError(path, f"a field is malformed ({error})", remedy, f"line {line}") from None
