"""The Neo4j store. It shares a database with the user's graph and touches only its own labels.

A writer holds one transaction open as its lock, which the server frees if the writer dies. A small
change is made inside it. A large one is first written under staging labels, and that transaction
only swaps the labels.
"""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar
from urllib.parse import urlsplit

import neo4j
import polars as pl
from neo4j.exceptions import AuthError, DriverError, Neo4jError

from kb import schema
from kb.errors import StoreError
from kb.progress import Progress, track
from kb.schema import Table, Tables
from kb.store.base import Row, Store

T = TypeVar("T")

_BATCH_ROWS = 10_000
_ONE_TRANSACTION_ROWS = 200_000
_LOCK, _RETIRED = "KbLock", "KbRetired"
_OUR_EDGES = "|".join(dict.fromkeys(table.name for table in schema.EDGES))
_LOOKUP_INDEXES = ((schema.TERM, "key"), (schema.PREDICATE, "normal_form"))


class Neo4jStore(Store):
    def __init__(self, address: str) -> None:
        if "@" in address:
            raise StoreError(
                "A Neo4j address holds no user or password. "
                "Set NEO4J_USERNAME and NEO4J_PASSWORD instead."
            )
        self.location = address
        self._database = os.environ.get("NEO4J_DATABASE") or None
        self._lock: neo4j.Transaction | None = None
        password = os.environ.get("NEO4J_PASSWORD")
        try:
            urlsplit(address).port  # noqa: B018  (raises on a malformed port)
            self._driver = neo4j.GraphDatabase.driver(
                address,
                auth=(os.environ.get("NEO4J_USERNAME", "neo4j"), password) if password else None,
                connection_timeout=10,
                notifications_min_severity="OFF",
                telemetry_disabled=True,
            )
        except (ValueError, DriverError) as error:
            raise StoreError(
                f"{address} is not a Neo4j address: {error}. Write it as bolt://localhost:7687."
            ) from None
        try:
            # Queries retry for half a minute, which is too long to wait for a mistyped address.
            with self._errors():
                self._driver.verify_connectivity()
        except StoreError:
            self.close()
            raise

    def run(self, statement: str, parameters: Row) -> list[Row]:
        return self._execute(statement, parameters, neo4j.RoutingControl.READ, neo4j.Result.data)

    @contextmanager
    def writing(self) -> Iterator[None]:
        if self.generation() is None:
            self._prepare()
        with self._errors(), self._session() as session:
            # The lock lasts as long as a build, whatever timeout the server sets by default.
            self._lock = session.begin_transaction(timeout=0)
            try:
                self._lock.run(f"MERGE (n:{_LOCK} {{id: 'writer'}}) SET n.held = true").consume()
                self.generation()
                self._remove(*map(_staged, schema.NODES))
                yield
            finally:
                self._lock.close()
                self._lock = None
        self._remove(_RETIRED)

    def close(self) -> None:
        self._driver.close()

    def _meta(self) -> Row | None:
        rows = self.query("generation")
        return rows[0] if rows else None

    def _frame(self, statement: str, table: Table) -> pl.DataFrame:
        def collect(result: neo4j.Result) -> pl.DataFrame:
            batches = iter(lambda: list(map(tuple, result.fetch(_BATCH_ROWS))), [])
            return pl.concat([table.frame(), *map(table.frame, batches)])

        return self._execute(statement, {}, neo4j.RoutingControl.READ, collect)

    def _replace(self, tables: Tables, progress: Progress) -> None:
        assert self._lock is not None, "publishing needs the writer's lock"
        rows = sum(frame.height + self.count(table) for table, frame in tables.items())
        if rows <= _ONE_TRANSACTION_ROWS:
            for table in tables.keys() & set(schema.EDGES):
                self._lock.run(f"MATCH {table.pattern} DELETE x")
            for table in tables.keys() & set(schema.NODES):
                self._relabel(table.name, _RETIRED)
            for statement, batch in track(_batches(tables, str), "Publishing", progress):
                self._lock.run(statement, rows=batch.rows()).consume()
        else:
            whole = {t: tables[t] if t in tables else self.read(t) for t in schema.TABLES}
            for statement, batch in track(_batches(whole, _staged), "Publishing", progress):
                # Not retried: a commit whose reply was lost would be written twice.
                with self._session() as session:
                    session.run(statement, rows=batch.rows()).consume()
            for table in schema.NODES:
                self._relabel(table.name, _RETIRED)
                self._relabel(_staged(table), table.name)
        self._lock.commit()

    def _relabel(self, old: str, new: str) -> None:
        assert self._lock is not None
        self._lock.run(f"MATCH (n:{old}) REMOVE n:{old} SET n:{new}").consume()

    def _prepare(self) -> None:
        """Make the constraints and indexes, unless the user's own graph has one of our labels."""
        for table in schema.NODES:
            if self.count(table) and self.generation() is None:
                raise StoreError(
                    f"{self.location} has {table} nodes that kb did not write. "
                    "Rename that label, or keep the knowledge base in a folder (--db)."
                )
        keys = [(label, t.key) for t in schema.NODES for label in (t.name, _staged(t))]
        for label, key in [*keys, (_LOCK, "id")]:
            self._write(
                f"CREATE CONSTRAINT {label}_{key} IF NOT EXISTS "
                f"FOR (n:{label}) REQUIRE n.{key} IS UNIQUE"
            )
        for table, key in _LOOKUP_INDEXES:
            self._write(f"CREATE INDEX {table}_{key} IF NOT EXISTS FOR (n:{table}) ON n.{key}")

    def _remove(self, *labels: str) -> None:
        """Delete these nodes of ours. One that the user has linked to stays, with their link."""
        for label in labels:
            self._delete(f"(:{label})-[x:{_OUR_EDGES}]->()")
        for label in labels:
            self._delete(f"(x:{label}) WHERE NOT EXISTS {{ (x)--() }}")

    def _delete(self, pattern: str) -> None:
        with self._errors(), self._session() as session:
            batches = f"CALL {{ WITH x DELETE x }} IN TRANSACTIONS OF {_BATCH_ROWS} ROWS"
            session.run(f"MATCH {pattern} {batches}").consume()

    def _write(self, statement: str) -> None:
        self._execute(statement, {}, neo4j.RoutingControl.WRITE, neo4j.Result.consume)

    def _execute(
        self,
        statement: str,
        parameters: Row,
        routing: neo4j.RoutingControl,
        transform: Callable[[neo4j.Result], T],
    ) -> T:
        with self._errors():
            return self._driver.execute_query(
                statement, parameters, routing, self._database, result_transformer_=transform
            )

    def _session(self) -> neo4j.Session:
        # Shared bookmarks let reads on a cluster see what this store has written.
        bookmarks = self._driver.execute_query_bookmark_manager
        return self._driver.session(database=self._database, bookmark_manager=bookmarks)

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except AuthError:
            raise StoreError(
                f"Neo4j at {self.location} refused the login. "
                "Set NEO4J_USERNAME and NEO4J_PASSWORD."
            ) from None
        except Neo4jError as error:
            raise StoreError(f"Neo4j at {self.location} says: {error.message}") from error
        except (DriverError, OSError) as error:
            cause = str(error).splitlines()[0].rstrip(":.")
            raise StoreError(
                f"Cannot reach Neo4j at {self.location}: {cause}. "
                "Start the server (`make neo4j` or `docker compose up`), or check --db."
            ) from error


def _staged(table: Table) -> str:
    return table.name.replace("Kb", "KbStaged", 1)


def _batches(tables: Tables, label: Callable[[Table], str]) -> list[tuple[str, pl.DataFrame]]:
    """Statements with their rows that create these tables, nodes first."""
    return [
        (_creation(table, label), batch)
        for table in schema.TABLES
        if table in tables
        for batch in tables[table].iter_slices(_BATCH_ROWS)
    ]


def _creation(table: Table, label: Callable[[Table], str]) -> str:
    columns = enumerate(table.properties, start=len(table.ends))
    properties = ", ".join(f"`{name}`: row[{index}]" for index, name in columns)
    if not table.ends:
        return f"UNWIND $rows AS row CREATE (:{label(table)} {{{properties}}})"
    start, end = table.ends
    return (
        f"UNWIND $rows AS row MATCH (a:{label(start)} {{{start.key}: row[0]}}) "
        f"MATCH (b:{label(end)} {{{end.key}: row[1]}}) "
        f"CREATE (a)-[:{table.name} {{{properties}}}]->(b)"
    )
