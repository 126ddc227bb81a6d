"""The next generation of a knowledge base, while it is being made."""

import polars as pl

from kb import schema
from kb.progress import Progress
from kb.schema import Table
from kb.store import Store


class Draft:
    """Tables by their definition. One is read from the store only when it is needed."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._stored: dict[Table, pl.DataFrame] = {}
        self._edited: dict[Table, pl.DataFrame] = {}

    def __getitem__(self, table: Table) -> pl.DataFrame:
        if table in self._edited:
            return self._edited[table]
        if table not in self._stored:
            self._stored[table] = self._store.read(table)
        return self._stored[table]

    def __setitem__(self, table: Table, frame: pl.DataFrame) -> None:
        frame = table.conform(frame)
        if table in self._edited or table not in self._stored or not frame.equals(self[table]):
            self._edited[table] = frame

    def publish(self, progress: Progress) -> None:
        """Publish the edits, if there are any. Edges whose end was removed go with it."""
        for table in schema.EDGES:
            if self._edited.keys() & {table, *table.ends}:
                edges = self[table]
                for column, nodes in zip(("start", "end"), table.ends, strict=True):
                    edges = edges.filter(pl.col(column).is_in(self[nodes][nodes.key].implode()))
                self._edited[table] = edges
        if self._edited:
            self._store.publish(self._edited, progress)
