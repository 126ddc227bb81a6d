"""What a store must do, and what both stores do in the same way."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any, TypeVar
from uuid import uuid4

import polars as pl

import cypher
from kb.errors import StoreError
from kb.progress import Progress, silent
from kb.schema import FORMAT_VERSION, META, Table, Tables

T = TypeVar("T")
Row = dict[str, Any]
Reader = Callable[[Table], pl.DataFrame]

_READ_ATTEMPTS = 10


class Store(ABC):
    """A graph database that holds one whole generation of a knowledge base at a time."""

    location: str

    @abstractmethod
    def run(self, statement: str, parameters: Row) -> list[Row]:
        """The rows of one read statement."""

    @abstractmethod
    def writing(self) -> AbstractContextManager[None]:
        """Hold the only right to publish, waiting for another writer to finish first."""

    @abstractmethod
    def close(self) -> None: ...

    @abstractmethod
    def _meta(self) -> Row | None:
        """The newest generation's `KbMeta` node, if there is one."""

    @abstractmethod
    def _frame(self, statement: str, table: Table) -> pl.DataFrame: ...

    @abstractmethod
    def _replace(self, tables: Tables, stored: Reader, progress: Progress) -> None: ...

    def generation(self) -> str | None:
        """The id of what is published now; None before the first write."""
        meta = self._meta()
        if meta is None:
            return None
        self._check_format(meta["format_version"])
        return str(meta["generation"])

    def require_generation(self) -> str:
        if generation := self.generation():
            return generation
        raise StoreError(
            f"There is no knowledge base at {self.location}. "
            "Make one with `kb build FILE`, or name another with --db."
        )

    def query(self, name: str, **parameters: Any) -> list[Row]:
        """The rows of a query in the library."""
        statement = cypher.load(name)
        # Ladybug answers a query with a missing parameter by returning nothing.
        if missing := cypher.parameters(statement) - parameters.keys():
            raise StoreError(f"The query {name} needs a value for: {', '.join(sorted(missing))}.")
        return self.run(statement, parameters)

    def consistently(self, read: Callable[[], T]) -> T:
        """Run reads that must all see one generation, again if a writer came between them."""
        for _ in range(_READ_ATTEMPTS):
            before = self.require_generation()
            try:
                result = read()
            except Exception:
                if self.generation() == before:
                    raise
            else:
                if self.generation() == before:
                    return result
        raise StoreError(f"{self.location} keeps changing. Try again when the writers are done.")

    def count(self, table: Table) -> int:
        return int(self.run(f"MATCH {table.pattern} RETURN count(*) AS n", {})[0]["n"])

    def read(self, table: Table) -> pl.DataFrame:
        """All rows of a table, in the schema's order."""
        if self.generation() is None:
            return table.frame()
        columns = [f"x.`{name}` AS `{name}`" for name in table.properties]
        if table.ends:
            start, end = table.ends
            columns = [f"a.{start.key} AS `start`", f"b.{end.key} AS `end`", *columns]
        statement = f"MATCH {table.pattern} RETURN {', '.join(columns)}"
        return table.conform(self._frame(statement, table))

    def publish(self, tables: Tables, stored: Reader, progress: Progress = silent) -> None:
        """Replace these tables and keep the others, all at once, while `writing`.

        `stored` is `read`, or a cache of it. No edge may be left without its ends.
        """
        meta = META.frame([("kb", FORMAT_VERSION, uuid4().hex)])
        self._replace({META: meta, **tables}, stored, progress)

    def _check_format(self, version: int) -> None:
        if version > FORMAT_VERSION:
            raise StoreError(
                f"{self.location} is in format {version}, and this kb reads up to format "
                f"{FORMAT_VERSION}. Upgrade kb."
            )
