"""A user's property graph: relationships are facts, and labels are types."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from kb.errors import InputError
from kb.model import Source
from loaders.labels import term_types
from loaders.sheet import Record, Sheet, to_frame
from loaders.tuples import facts_source

# Graphiti's label for every node. Those of other tools look like `__Entity__`.
_MARKER = "Entity"


def graph_source(name: str, relationships: Iterable[list[Any]]) -> Source:
    skipped: Counter[str] = Counter()
    labels: set[tuple[str, str]] = set()

    def records() -> Iterator[Record]:
        for number, row in enumerate(relationships, start=1):
            mark, subject, predicate, object_, sentence, subject_labels, object_labels = row
            if mark:
                skipped[f"{mark} is left out"] += 1
            elif subject is None or object_ is None:
                skipped["a node has no name; see --node-key"] += 1
            else:
                labels.update((subject, label) for label in subject_labels if label != _MARKER)
                labels.update((object_, label) for label in object_labels if label != _MARKER)
                yield number, [subject, predicate or "", object_, sentence or ""]

    cells = to_frame(records(), ["subject", "predicate", "object", "sentence"])
    if cells.is_empty():
        cause = f"it has no relationship to read{''.join(f' ({why})' for why in skipped)}"
        raise InputError(name, cause, "Check NEO4J_DATABASE, --node-key and --skip")
    source = facts_source(Sheet.of(name, cells, "relationship"), "graph", skipped)
    return replace(source, types=term_types(name, labels, source))
