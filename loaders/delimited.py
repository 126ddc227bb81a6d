"""Delimited text: finds the separator and the header, and checks each row's width."""

import csv
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any

import polars as pl

from kb.errors import InputError
from loaders.sheet import IGNORED, Layout, Record, no_such_column, to_frame

_SEPARATORS = ("\t", ",", ";", "|")
_LINES_TO_SNIFF = 50
_QUOTED = r'^"((?:[^"]|"")*)"$'


def read_delimited(
    path: Path, lines: Iterator[str], layout: Layout, columns: Sequence[str] | None
) -> pl.DataFrame:
    opening = list(islice(lines, _LINES_TO_SNIFF))
    lines = chain(opening, lines)
    separator = max(_SEPARATORS, key=lambda s: _fit(opening, s, len(layout.required)))
    records = _delimited_records(path, lines, separator)
    names, records = _find_header(path, records, layout, columns)
    cells = to_frame(_fitted(path, records, names, layout), names)
    if separator != "\t":
        return cells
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


def _delimited_records(path: Path, lines: Iterator[str], separator: str) -> Iterator[Record]:
    quoting: Any = csv.QUOTE_NONE if separator == "\t" else csv.QUOTE_MINIMAL
    reader = csv.reader(
        lines, delimiter=separator, quoting=quoting, strict=True, skipinitialspace=True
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


def _find_header(
    path: Path, records: Iterator[Record], layout: Layout, columns: Sequence[str] | None
) -> tuple[list[str], Iterator[Record]]:
    """The columns' names and the records below the header, which a title may precede."""
    opening = list(islice(records, _LINES_TO_SNIFF))
    width = len(layout.required)
    for index, (line, cells) in enumerate(opening):
        found = layout.recognise(cells)
        known = len(found) - found.count(IGNORED)
        if not layout.missing(found) or (columns and known >= 2):
            return list(columns or found), chain(opening[index + 1 :], records)
        if known >= 2:
            raise no_such_column(path, layout, cells, f"line {line}")
        if sum(bool(cell.strip()) for cell in cells) >= width:
            break
    names = list(columns or layout.required)
    if not columns and opening:
        used = max(index for index, cell in enumerate(opening[0][1]) if cell.strip()) + 1
        names += [f"column {index + 1}" for index in range(len(names), used)]
    return names, chain(opening, records)


def _fitted(
    path: Path, records: Iterator[Record], names: list[str], layout: Layout
) -> Iterator[Record]:
    """Records as wide as the names. Editors drop empty fields from a line's end, and add some."""
    needed = max(map(names.index, layout.required)) + 1
    for line, cells in records:
        if len(cells) != len(names):
            if len(cells) < needed or any(map(str.strip, cells[len(names) :])):
                cause = f"it has {len(cells)} field(s), not {len(names)} ({', '.join(names)})"
                remedy = "Separate fields by one tab or comma, and quote any that holds a comma"
                raise InputError(path, cause, remedy, f"line {line}")
            cells = [*cells, *[""] * len(names)][: len(names)]
        yield line, cells
