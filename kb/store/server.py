"""The Neo4j store. It shares a database with the user's graph and touches only its own labels.

A writer holds one transaction open as its lock, which the server frees if the writer dies. A small
change is one more transaction. A large one is first written under staging labels, and then one
transaction swaps the labels.
"""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import zip_longest
from typing import Any, TypeVar
from urllib.parse import urlsplit

import neo4j
import polars as pl
from neo4j.exceptions import AuthError, DriverError, Neo4jError
from neo4j.graph import Node, Path, Relationship

from kb import schema
from kb.errors import StoreError
from kb.progress import Progress, track
from kb.schema import Table, Tables
from kb.store import server_writes as writes
from kb.store.base import Fetched, Reader, Row, Store

T = TypeVar("T")

_SCHEMES = {"bolt", "bolt+s", "bolt+ssc", "neo4j", "neo4j+s", "neo4j+ssc"}
_ONE_TRANSACTION_ROWS, _PAGE_NODES = 200_000, 5_000


class Neo4jStore(Store):
    def __init__(self, address: str, prefixes: Sequence[str] = ("NEO4J",)) -> None:
        """The login comes from the environment, under the first prefix that has each part."""
        username, password, self.database = (
            next(filter(None, (os.environ.get(f"{prefix}_{part}") for prefix in prefixes)), None)
            for part in ("USERNAME", "PASSWORD", "DATABASE")
        )
        self._login = f"{prefixes[0]}_USERNAME and {prefixes[0]}_PASSWORD"
        if "@" in address:
            raise StoreError(f"A Neo4j address holds no user or password. Set {self._login}.")
        if address.partition("://")[0] not in _SCHEMES:
            raise StoreError(f"{address} is not a Bolt address, such as bolt://localhost:7687.")
        super().__init__(address)
        self._lock: neo4j.Transaction | None = None
        try:
            urlsplit(address).port  # noqa: B018  (raises on a malformed port)
            self._driver = neo4j.GraphDatabase.driver(
                address,
                auth=(username or "neo4j", password) if password else None,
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
        # A transaction of its own would take a second round trip; only a retry pays for one.
        with (
            suppress(Neo4jError, DriverError, OSError),
            self._session(neo4j.READ_ACCESS) as session,
        ):
            return _rows(session.run(statement, parameters))
        return self._execute(statement, parameters, neo4j.RoutingControl.READ, _rows)

    def stream(self, statement: str, parameters: Row) -> Iterator[list[Any]]:
        """The rows of a read statement, as they arrive."""
        with self._errors(), self._session(neo4j.READ_ACCESS) as session:
            yield from map(list, session.run(statement, parameters))

    @contextmanager
    def writing(self) -> Iterator[None]:
        if self.generation() is None:
            self._prepare()
        with self._errors(), self._session() as session:
            # The lock lasts as long as a build, whatever timeout the server sets by default.
            self._lock = session.begin_transaction(timeout=0)
            try:
                lock = f"MERGE (n:{writes.LOCK} {{id: 'writer'}}) SET n.held = true"
                self._lock.run(lock).consume()
                self.generation()
                self._tidy()
                yield
            finally:
                self._lock.close()
                self._lock = None

    def close(self) -> None:
        self._driver.close()

    def _meta(self) -> Row | None:
        rows = self.query("generation")
        return rows[0] if rows else None

    def _parts(self, table: Table) -> Iterator[pl.DataFrame]:
        """A page of nodes, or their edges, comes as one record: the driver is slow for each."""
        nodes, after = table.ends[0] if table.ends else table, None
        values = [f"x.`{name}`" for name in table.properties]
        match = "UNWIND page AS x"
        if table.ends:
            values = [f"a.{nodes.key}", f"b.{table.ends[1].key}", *values]
            match = f"UNWIND page AS a MATCH {table.pattern}"
        while True:
            (page,) = self.run(
                f"MATCH (n:{nodes}) WHERE n.{nodes.key} {'>=' if after is None else '>'} $after "
                f"WITH n ORDER BY n.{nodes.key} LIMIT {_PAGE_NODES} WITH collect(n) AS page "
                f"RETURN size(page) AS size, last(page).{nodes.key} AS last, "
                f"COLLECT {{ {match} RETURN [{', '.join(values)}] }} AS rows",
                {"after": after or ""},
            )
            yield table.frame(page["rows"])
            if page["size"] < _PAGE_NODES:
                return
            after = page["last"]

    def _fetch(self, statement: str, parameters: Row, count: int, seconds: float) -> Fetched | None:
        with self._errors():
            try:
                with self._session(neo4j.READ_ACCESS) as session:
                    result = session.run(neo4j.Query(statement, timeout=seconds), parameters)
                    return list(result.keys()), [_plain(list(row)) for row in result.fetch(count)]
            except Neo4jError as error:
                if "TransactionTimedOut" in str(error.code):
                    return None
                raise

    def _replace(self, tables: Tables, stored: Reader, progress: Progress) -> None:
        changes = writes.differences(
            {t: stored(t).collect() for t in tables}, {t: r.collect() for t, r in tables.items()}
        )
        if sum(write.rows.height for write in changes) <= _ONE_TRANSACTION_ROWS:
            with self._transaction() as transaction:
                for statement, rows in track(changes, "Publishing", progress):
                    transaction.run(statement, rows=rows.rows()).consume()
        else:
            whole = {t: (tables[t] if t in tables else stored(t)).collect() for t in schema.TABLES}
            for statement, rows in track(writes.staging(whole), "Publishing", progress):
                with self._transaction() as transaction:
                    transaction.run(statement, rows=rows.rows()).consume()
            self._run_alone(writes.marking())
            with self._transaction() as transaction:
                for statement in writes.swap():
                    transaction.run(statement).consume()
        # The result stands whatever happens now, and the next writer tidies up too.
        with suppress(StoreError):
            self._tidy()

    @contextmanager
    def _transaction(self) -> Iterator[neo4j.Transaction]:
        """Commits only if the lock still holds. No retry: a lost reply could write rows twice."""
        assert self._lock is not None, "publishing needs the writer's lock"
        with self._session() as session, session.begin_transaction(timeout=0) as transaction:
            yield transaction
            self._lock.run("RETURN 1").consume()

    def _prepare(self) -> None:
        """Make the constraints and indexes, unless the user's own graph has one of our labels."""
        for table in schema.NODES:
            if self.count(table) and self.generation() is None:
                raise StoreError(
                    f"{self.location} has {table} nodes that kb did not write. "
                    "Rename that label, or keep the knowledge base in a folder (--db)."
                )
        for statement in writes.definitions():
            self._execute(statement, {}, neo4j.RoutingControl.WRITE, neo4j.Result.consume)

    def _tidy(self) -> None:
        markers = *map(writes.staged, schema.NODES), writes.RETIRED
        in_use = [m for m in markers if self.run(f"MATCH (x:{m}) RETURN 1 LIMIT 1", {})]
        self._run_alone(writes.tidying(in_use))

    def _run_alone(self, statements: Iterable[str]) -> None:
        """Run statements that commit in batches of their own."""
        with self._errors(), self._session() as session:
            for statement in statements:
                session.run(neo4j.Query(statement, timeout=0)).consume()

    def _execute(
        self,
        statement: str,
        parameters: Row,
        routing: neo4j.RoutingControl,
        transform: Callable[[neo4j.Result], T],
    ) -> T:
        with self._errors():
            return self._driver.execute_query(
                statement, parameters, routing, self.database, result_transformer_=transform
            )

    def _session(self, access: str = neo4j.WRITE_ACCESS) -> neo4j.Session:
        # Shared bookmarks let reads on a cluster see what this store has written.
        bookmarks = self._driver.execute_query_bookmark_manager
        return self._driver.session(
            database=self.database, default_access_mode=access, bookmark_manager=bookmarks
        )

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except AuthError:
            raise StoreError(
                f"Neo4j at {self.location} refused the login. Set {self._login}."
            ) from None
        except Neo4jError as error:
            remedy = " Raise server.memory.heap.max_size." * ("Memory" in str(error.code))
            cause = " ".join(str(error.message).split()).rstrip(".")
            raise StoreError(f"Neo4j at {self.location} says: {cause}.{remedy}") from error
        except (DriverError, OSError) as error:
            cause = str(error).splitlines()[0].rstrip(":.")
            raise StoreError(
                f"Cannot reach Neo4j at {self.location}: {cause}. "
                "Start the server (`make neo4j` or `docker compose up`), or check the address."
            ) from error


def _rows(result: neo4j.Result) -> list[Row]:
    names = result.keys()
    return [dict(zip(names, record, strict=True)) for record in result]


def _plain(value: Any) -> Any:
    """Nodes and relationships as their properties, and a path as a list of both."""
    if isinstance(value, Path):
        steps = zip_longest(value.nodes, value.relationships)
        return [_plain(part) for step in steps for part in step if part is not None]
    if isinstance(value, dict | Node | Relationship):
        return {key: _plain(inner) for key, inner in value.items()}
    return list(map(_plain, value)) if isinstance(value, list) else value
