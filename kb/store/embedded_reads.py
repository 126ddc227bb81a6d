"""Reads a large table from a Ladybug file in parts, with little memory beyond the rows' own."""

import math
from collections.abc import Iterator
from contextlib import closing
from typing import cast

import ladybug
import polars as pl

from kb.schema import TEXT, Table

PART_ROWS = 250_000


def read_parts(connection: ladybug.Connection, table: Table, count: int) -> Iterator[pl.DataFrame]:
    """Edges come with the numbers of their ends, which spares Ladybug two joins."""
    columns = table.selection
    if not table.ends:
        nodes = _frame(connection, f"MATCH {table.pattern} RETURN {', '.join(columns)}")
        yield from nodes.sort(table.key).iter_slices(PART_ROWS)
        return
    keys = {nodes: _keys(connection, nodes) for nodes in set(table.ends)}
    starts, ends = (keys[nodes] for nodes in table.ends)
    columns = ["offset(id(a)) AS `start`", "offset(id(b)) AS `end`", *columns]
    step = math.ceil(len(starts) * PART_ROWS / count)
    for first in range(0, len(starts), step):
        within = f"offset(id(a)) >= {first} AND offset(id(a)) < {first + step}"
        statement = f"MATCH {table.pattern} WHERE {within} RETURN {', '.join(columns)}"
        part = pl.DataFrame(map(_shared, _frame(connection, statement)))
        yield part.with_columns(start=starts.gather(part["start"]), end=ends.gather(part["end"]))


def _keys(connection: ladybug.Connection, nodes: Table) -> pl.Series:
    """Nodes are numbered from 0 with no gaps, since none is ever deleted from a file."""
    statement = f"MATCH {nodes.pattern} RETURN offset(id(x)) AS number, x.{nodes.key} AS key"
    return _frame(connection, statement).sort("number")["key"].rechunk()


def _shared(column: pl.Series) -> pl.Series:
    """Equal texts share their bytes, as they did when they were made."""
    if column.dtype != TEXT:
        return column
    encoded = column.to_arrow().dictionary_encode()
    return pl.Series(column.name, encoded.dictionary).gather(pl.Series(encoded.indices))


def _frame(connection: ladybug.Connection, statement: str) -> pl.DataFrame:
    with closing(connection.query_as_arrow(statement, PART_ROWS)) as result:
        return cast(pl.DataFrame, pl.from_arrow(result.get_as_arrow()))
