"""N-Triples and Turtle. A resource goes by its label, or by the last part of its address."""

import re
from collections import Counter
from dataclasses import replace
from pathlib import Path
from urllib.parse import unquote

from pyoxigraph import BlankNode, Literal, NamedNode, RdfFormat, parse

from kb.errors import InputError
from kb.model import Source
from loaders.files import read_lines
from loaders.labels import term_types
from loaders.sheet import Sheet, to_frame
from loaders.tuples import facts_source

_TYPE = NamedNode("http://www.w3.org/1999/02/22-rdf-syntax-ns#type")
_LABEL = NamedNode("http://www.w3.org/2000/01/rdf-schema#label")


def read_rdf(path: Path) -> Source:
    try:
        # N-Triples is a subset of Turtle.
        text, base = "".join(read_lines(path)), path.resolve().as_uri()
        triples = [
            (q.subject, q.predicate, q.object) for q in parse(text, RdfFormat.TURTLE, base_iri=base)
        ]
    except SyntaxError as error:
        cause = f"this is not Turtle or N-Triples ({error.msg})"
        raise InputError(path, cause, "Correct it", f"line {error.lineno}") from None
    labels = {
        node: label.value
        for node, predicate, label in triples
        if predicate == _LABEL
        and isinstance(label, Literal)
        and (label.language or "en")[:2] == "en"
    }

    def name(node: object) -> str:
        if node in labels:
            return labels[node]
        if isinstance(node, NamedNode):
            return _last_part(node).replace("_", " ")
        return node.value if isinstance(node, Literal) else ""

    facts, types, skipped = [], [], Counter[str]()
    for number, (subject, predicate, object_) in enumerate(triples, start=1):
        if any(isinstance(node, BlankNode) and node not in labels for node in (subject, object_)):
            skipped["a blank node has no label"] += 1
        elif predicate == _TYPE:
            types.append((name(subject), name(object_)))
        elif predicate != _LABEL:
            spelling = labels.get(predicate) or _last_part(predicate)
            facts.append((number, [name(subject), spelling, name(object_)]))
    cells = to_frame(iter(facts), ["subject", "predicate", "object"])
    source = facts_source(Sheet.of(path, cells, "triple"), "graph", skipped)
    return replace(source, types=term_types(path, types, source))


def _last_part(node: NamedNode) -> str:
    return unquote(re.split("[#/:]", node.value.rstrip("/#"))[-1])
