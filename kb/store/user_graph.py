"""Reads a user's own Neo4j graph, which may share a database with a knowledge base."""

from collections.abc import Iterator
from contextlib import closing
from typing import Any

from kb import schema
from kb.settings import GraphLayout
from kb.store import server_writes as writes
from kb.store.server import Neo4jStore

# Where LangChain, neo4j-graphrag and Graphiti keep their source text and their summaries.
_DOCUMENTS = ("Document", "Chunk", "__Chunk__", "Episodic", "Community", "__Community__")
_OURS = (*map(str, schema.TABLES), *map(writes.staged, schema.NODES), writes.RETIRED, writes.LOCK)

_RELATIONSHIPS = """
MATCH (a)-[r]->(b)
WITH a, r, b, [type(r)] + labels(a) + labels(b) AS marks
WHERE none(mark IN marks WHERE mark IN $ours)
RETURN head([mark IN marks WHERE mark IN $skip]) AS skipped,
       head([key IN $keys WHERE a[key] IS NOT NULL | toStringOrNull(a[key])]) AS subject,
       CASE WHEN $predicate IS NOT NULL AND r[$predicate] IS NOT NULL
            THEN toStringOrNull(r[$predicate])
            WHEN type(r) = 'RELATES_TO' AND r.name IS NOT NULL THEN toStringOrNull(r.name)
            ELSE type(r) END AS predicate,
       head([key IN $keys WHERE b[key] IS NOT NULL | toStringOrNull(b[key])]) AS object,
       toStringOrNull(coalesce(r.sentence, r.fact)) AS sentence,
       labels(a) AS subject_labels, labels(b) AS object_labels
"""


def read_user_graph(address: str, layout: GraphLayout) -> tuple[str, Iterator[list[Any]]]:
    """The graph's name as a source, and a row for each relationship that is not ours."""
    store = Neo4jStore(address, prefixes=("KB_GRAPH", "NEO4J"))
    parameters = {
        "ours": list(_OURS),
        "skip": [*_DOCUMENTS, *layout.skip],
        "keys": list(layout.node_key),
        "predicate": layout.predicate_property,
    }

    def rows() -> Iterator[list[Any]]:
        with closing(store):
            yield from store.stream(_RELATIONSHIPS, parameters)

    return "/".join(filter(None, (address.rstrip("/"), store.database))), rows()
