"""The next generation of a knowledge base, while it is being made."""

from functools import cache
from typing import Any

import polars as pl

from kb import schema
from kb.progress import Progress
from kb.schema import Table
from kb.store import Row, Store


class Draft:
    """Tables by their definition. One is read from the store only when it is needed."""

    def __init__(self, store: Store) -> None:
        self._store, self._stored = store, cache(store.read)
        self._edited: dict[Table, pl.DataFrame] = {}

    def __getitem__(self, table: Table) -> pl.DataFrame:
        return self._edited[table] if table in self._edited else self._stored(table)

    def __setitem__(self, table: Table, frame: pl.DataFrame) -> None:
        self._edited[table] = table.conform(frame)

    def query(self, name: str, **parameters: Any) -> list[Row]:
        """A few rows as they are stored, for a table too large to read for their sake."""
        return self._store.query(name, **parameters)

    def predicates(self, names: pl.Series) -> pl.DataFrame:
        """The predicates with these names, without reading all the others."""
        table = schema.PREDICATE
        if (rows := self._edited.get(table)) is None:
            found = self.query("find_predicates", keys=names.unique().to_list())
            rows = table.conform(pl.DataFrame(found, table.schema))
        return rows.filter(pl.col("name").is_in(names.implode()))

    def discard(self) -> None:
        self._edited.clear()

    def publish(self, progress: Progress) -> None:
        """Publish what has changed, if anything has. Edges whose end was removed go with it."""
        for table in schema.EDGES:
            for column, nodes in zip(("start", "end"), table.ends, strict=True):
                if nodes in self._edited:
                    keys = self[nodes][nodes.key].implode()
                    if not self._stored(nodes)[nodes.key].is_in(keys).all():
                        self._edited[table] = self[table].filter(pl.col(column).is_in(keys))
        changed = {
            t: frame for t, frame in self._edited.items() if not frame.equals(self._stored(t))
        }
        if changed:
            self._store.publish(changed, self._stored, progress)
