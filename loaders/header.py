"""Rows of cells: finds the header, which a title may precede, and checks each row's width."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path

import polars as pl

from kb.errors import InputError
from loaders.sheet import IGNORED, Layout, Record, no_such_column, to_frame

LINES_TO_SNIFF = 50


def under_header(
    path: Path, records: Iterator[Record], layout: Layout, columns: Sequence[str] | None
) -> pl.DataFrame:
    names, records = _find_header(path, records, layout, columns)
    return to_frame(_fitted(path, records, names, layout), names)


def has_header(records: Sequence[Record], layout: Layout) -> bool:
    return any(not layout.missing(layout.recognise(cells)) for _, cells in records[:LINES_TO_SNIFF])


def _find_header(
    path: Path, records: Iterator[Record], layout: Layout, columns: Sequence[str] | None
) -> tuple[list[str], Iterator[Record]]:
    """The columns' names and the records below the header."""
    opening = list(islice(records, LINES_TO_SNIFF))
    for index, (line, cells) in enumerate(opening):
        found = layout.recognise(cells)
        known = len(found) - found.count(IGNORED)
        # A title has fewer cells than the header; a row of data above it has not.
        is_widest = all(_filled(above) < _filled(cells) for _, above in opening[:index])
        if is_widest and (not layout.missing(found) or (columns and known >= 2)):
            return list(columns or found), chain(opening[index + 1 :], records)
        if is_widest and known >= 2:
            raise no_such_column(path, layout, cells, f"line {line}")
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


def _filled(cells: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)
