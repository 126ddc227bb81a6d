"""The default store: Ladybug files in a folder.

Ladybug loses data when it is killed during a write, and its readers ignore its lock. So a
published file never changes: each generation is a new file, and a small pointer names it.
"""

import json
import os
import re
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from decimal import Decimal
from itertools import groupby
from pathlib import Path
from typing import Any, cast

import ladybug
import polars as pl
from filelock import FileLock

from kb import schema
from kb.errors import StoreError
from kb.progress import Progress, track
from kb.schema import Table, Tables
from kb.store.base import Reader, Row, Store

_POINTER, _LOCK = "kb-current.json", "kb-writer.lock"
_GENERATION_FILE = re.compile(r"kb-[0-9a-f]{32}\..+")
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


class EmbeddedStore(Store):
    def __init__(self, folder: Path) -> None:
        self.location = str(folder)
        self._folder = folder.expanduser().absolute()
        self._opened = ExitStack()
        self._pointer: Row | None = None
        self._connection: ladybug.Connection | None = None

    def run(self, statement: str, parameters: Row) -> list[Row]:
        with self._errors("read"), closing(self._execute(statement, parameters)) as result:
            names = result.get_column_names()
            return [dict(zip(names, map(_plain, row), strict=True)) for row in result.get_all()]

    @contextmanager
    def writing(self) -> Iterator[None]:
        with ExitStack() as held:
            with self._errors("write"):
                self._claim_folder()
                held.enter_context(FileLock(self._folder / _LOCK))
            self.generation()
            held.callback(self._remove_superseded)
            yield

    def close(self) -> None:
        self._opened.close()
        self._pointer = self._connection = None

    def _meta(self) -> Row | None:
        with self._errors("read"):
            while (pointer := self._read_pointer()) != self._pointer:
                self.close()
                if pointer is not None:
                    self._follow(pointer)
        return self._pointer

    def _follow(self, pointer: Row) -> None:
        self._check_format(pointer["format_version"])
        try:
            file = self._file(pointer["generation"])
            self._connection = self._opened.enter_context(_connect(file, read_only=True))
        except RuntimeError:
            # A writer may have just replaced the file; only a pointer that stands is an error.
            if self._read_pointer() == pointer:
                raise
        else:
            self._pointer = pointer

    def _frame(self, statement: str, table: Table) -> pl.DataFrame:
        with self._errors("read"), closing(self._execute(statement, {})) as result:
            return result.get_as_pl()

    def _replace(self, tables: Tables, stored: Reader, progress: Progress) -> None:
        pointer = tables[schema.META].drop("id").row(0, named=True)
        file, counts = self._file(pointer["generation"]), {}
        with self._errors("write"):
            with _connect(file, read_only=False) as connection:
                for statement in _definitions():
                    connection.execute(statement)
                for table in track(schema.TABLES, "Publishing", progress):
                    frame = tables[table] if table in tables else stored(table)
                    counts[table] = frame.height
                    _copy(connection, table, frame)
                for table, key in schema.INDEXES:
                    connection.execute(
                        f"CREATE ART INDEX {table}_{key} FOR (n:{table}) ON (n.{key})"
                    )
                connection.execute("CHECKPOINT")
            _verify(file, counts)
            staged = file.with_suffix(".json")
            staged.write_text(json.dumps(pointer), encoding="utf-8")
            _flush(file, staged)
            staged.replace(self._folder / _POINTER)
            _flush(self._folder)

    def _execute(self, statement: str, parameters: Row) -> ladybug.QueryResult:
        if self._connection is None:
            self.require_generation()
        assert self._connection is not None
        return cast(ladybug.QueryResult, self._connection.execute(statement, parameters))

    def _file(self, generation: str) -> Path:
        return self._folder / f"kb-{generation}.lbug"

    def _read_pointer(self) -> Row | None:
        try:
            pointer = json.loads((self._folder / _POINTER).read_bytes())
            return {key: pointer[key] for key in ("format_version", "generation")}
        except (FileNotFoundError, NotADirectoryError):
            return None
        except (ValueError, KeyError, TypeError):
            raise StoreError(
                f"{self._folder / _POINTER} is damaged. Restore the folder from a backup."
            ) from None

    def _claim_folder(self) -> None:
        if self._folder.is_file():
            raise StoreError(f"{self.location} is a file. Give --db a new or empty folder.")
        self._folder.mkdir(parents=True, exist_ok=True)
        names = {path.name for path in self._folder.iterdir() if not path.name.startswith(".")}
        if names and not names & {_POINTER, _LOCK}:
            raise StoreError(
                f"{self.location} holds other files and no knowledge base. "
                "Give --db a new or empty folder."
            )

    def _remove_superseded(self) -> None:
        current = self.generation()
        if current is None:
            return
        for path in self._folder.iterdir():
            if _GENERATION_FILE.fullmatch(path.name) and path != self._file(current):
                path.unlink()

    @contextmanager
    def _errors(self, action: str) -> Iterator[None]:
        try:
            yield
        except (OSError, RuntimeError) as error:
            raise StoreError(
                f"Cannot {action} the knowledge base at {self.location}: {error}. "
                "Check the folder, its permissions and the free disk space."
            ) from error


@contextmanager
def _connect(file: Path, *, read_only: bool) -> Iterator[ladybug.Connection]:
    sizes: Row = {"buffer_pool_size": _BUFFER_BYTES, "max_db_size": _MAX_FILE_BYTES}
    with (
        closing(ladybug.Database(file, read_only=read_only, **sizes)) as database,
        closing(ladybug.Connection(database)) as connection,
    ):
        # Cached plans have given stale results.
        connection.execute("CALL enable_cached_prepared_statement='NONE'")
        yield connection


def _definitions() -> Iterator[str]:
    def columns(table: Table) -> list[str]:
        return [f"`{name}` {_COLUMN_TYPES[dtype]}" for name, dtype in table.properties.items()]

    for table in schema.NODES:
        parts = [*columns(table), f"PRIMARY KEY({table.key})"]
        yield f"CREATE NODE TABLE {table.name}({', '.join(parts)})"
    for name, group in groupby(schema.EDGES, lambda table: table.name):
        tables = list(group)
        ends = ["FROM {} TO {}".format(*table.ends) for table in tables]
        yield f"CREATE REL TABLE {name}({', '.join(ends + columns(tables[0]))})"


def _copy(connection: ladybug.Connection, table: Table, frame: pl.DataFrame) -> None:
    if frame.height:
        ends = "(from='{}', to='{}')".format(*table.ends) if table.ends else ""
        connection.execute(f"COPY {table.name} FROM $rows {ends}", {"rows": frame.to_arrow()})


def _verify(file: Path, counts: dict[Table, int]) -> None:
    with _connect(file, read_only=True) as connection:
        for table, expected in counts.items():
            result: Any = connection.execute(f"MATCH {table.pattern} RETURN count(*)")
            if result.get_all() != [[expected]]:
                raise RuntimeError(f"the new file does not hold all {expected} rows of {table}")


def _flush(*paths: Path) -> None:
    for path in paths:
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def _plain(value: Any) -> Any:
    """Ladybug sums integers to a Decimal, and Neo4j to an integer."""
    return int(value) if isinstance(value, Decimal) else value
