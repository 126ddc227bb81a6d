"""Writes one generation's Ladybug file, which nothing reads until it is whole."""

import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import groupby
from pathlib import Path
from typing import Any

import ladybug
import polars as pl

from kb import schema
from kb.progress import Progress, track
from kb.schema import Table, Tables
from kb.store.base import Reader, Row

_COLUMN_TYPES = {
    schema.TEXT: "STRING",
    schema.TEXTS: "STRING[]",
    schema.INTEGER: "INT64",
    schema.REAL: "DOUBLE",
    schema.FLAG: "BOOLEAN",
    schema.BYTES: "BLOB",
}
# Ladybug's defaults are 80% of memory and 8 TB of address space for each open database.
_BUFFER_BYTES, _MAX_FILE_BYTES = 2 << 30, 32 << 30


@contextmanager
def connect(file: Path, *, read_only: bool) -> Iterator[ladybug.Connection]:
    sizes: Row = {"buffer_pool_size": _BUFFER_BYTES, "max_db_size": _MAX_FILE_BYTES}
    with (
        closing(ladybug.Database(file, read_only=read_only, **sizes)) as database,
        closing(ladybug.Connection(database)) as connection,
    ):
        # Cached plans have given stale results.
        connection.execute("CALL enable_cached_prepared_statement='NONE'")
        yield connection


def write_generation(
    file: Path, current: Path | None, tables: Tables, stored: Reader, progress: Progress
) -> None:
    """A change that spares the facts is made on a copy of the current file.

    Its tables are dropped and written again there, since deleting rows has corrupted files.
    """
    written, dropped, counts = _affected(tables), [], {}
    if current is None or schema.FACT in written:
        written = list(schema.TABLES)
    else:
        shutil.copyfile(current, file)
        dropped = [f"DROP TABLE {name}" for name in dict.fromkeys(map(str, reversed(written)))]
    with connect(file, read_only=False) as connection:
        if dropped:
            # The checkpoint frees the old tables' pages for the new ones.
            connection.execute("; ".join([*dropped, "CHECKPOINT"]))
        for statement in _definitions(written):
            connection.execute(statement)
        for table in track(written, "Publishing", progress):
            frame = tables[table] if table in tables else stored(table)
            counts[table] = frame.height
            _copy(connection, table, frame)
        for table, key in schema.INDEXES:
            if table in written:
                connection.execute(f"CREATE ART INDEX {table}_{key} FOR (n:{table}) ON (n.{key})")
        connection.execute("CHECKPOINT")
    _verify(file, counts)


def _affected(tables: Tables) -> list[Table]:
    """These tables, the edges at their nodes, and all edges of the same types."""
    names = {t.name for t in schema.TABLES if any(part in tables for part in (t, *t.ends))}
    return [table for table in schema.TABLES if table.name in names]


def _definitions(tables: Sequence[Table]) -> Iterator[str]:
    for name, group in groupby(tables, str):
        first, *others = group
        columns = [
            f"`{column}` {_COLUMN_TYPES[dtype]}" for column, dtype in first.properties.items()
        ]
        if first.ends:
            ends = ["FROM {} TO {}".format(*table.ends) for table in (first, *others)]
            yield f"CREATE REL TABLE {name}({', '.join(ends + columns)})"
        else:
            yield f"CREATE NODE TABLE {name}({', '.join(columns)}, PRIMARY KEY({first.key}))"


def _copy(connection: ladybug.Connection, table: Table, frame: pl.DataFrame) -> None:
    if frame.height:
        # Two threads that fill a node table's key index can deadlock.
        connection.set_max_threads_for_exec((os.cpu_count() or 1) if table.ends else 1)
        ends = "(from='{}', to='{}')".format(*table.ends) if table.ends else ""
        connection.execute(f"COPY {table.name} FROM $rows {ends}", {"rows": frame.to_arrow()})


def _verify(file: Path, counts: dict[Table, int]) -> None:
    with connect(file, read_only=True) as connection:
        for table, expected in counts.items():
            result: Any = connection.execute(f"MATCH {table.pattern} RETURN count(*)")
            if result.get_all() != [[expected]]:
                raise RuntimeError(f"the new file does not hold all {expected} rows of {table}")
