"""Remakes the classifier weights for inputs that are too small to train on.

They are fitted on simulated graphs whose rules are known. Weights from a large corpus do not carry
over: in a small graph, any two relations between the same few terms look alike.

usage: python scripts/fit_default_weights.py
"""

import json
from dataclasses import asdict, dataclass

import numpy as np
import polars as pl

from kb.arrays import Ints, converse, distinct_pairs
from kb.language.wordnet import load_wordnet
from kb.learn.classifier import DEFAULT_WEIGHTS, Classifier
from kb.learn.corpus import Corpus
from kb.learn.features import Features
from kb.learn.typed import type_predicates

WORLDS = 400


@dataclass(frozen=True)
class Relation:
    """The pairs of terms that truly stand in a relation, and the relations that it implies."""

    types: tuple[int, int]
    pairs: Ints
    implies: frozenset[int]


def invent_relations(random: np.random.Generator) -> list[Relation]:
    """Each is new, or narrows an earlier one, or shares part of one without implying it."""
    terms = int(random.choice([20, 50, 200, 1000]))
    popularity = 1 / np.arange(1, terms + 1) ** random.uniform(0, 1)
    relations: list[Relation] = []
    for index in range(random.integers(6, 25)):
        pairs = random.choice(
            terms, (int(2 ** random.uniform(3, 8)), 2), p=popularity / popularity.sum()
        )
        types, implies = (int(random.integers(2)), int(random.integers(3))), frozenset({index})
        kind = random.choice(["new", "narrower", "overlapping"], p=[0.35, 0.45, 0.2])
        if relations and kind != "new":
            other = relations[random.integers(index)]
            part = random.permutation(other.pairs)
            part = part[: max(2, int(len(part) * random.uniform(0.15, 0.5)))]
            types = other.types
            if kind == "narrower":
                pairs, implies = part, implies | other.implies
            else:
                pairs = np.concatenate([pairs, part[: len(pairs) // 3]])
        relations.append(Relation(types, np.unique(pairs, axis=0), implies))
    return relations


def observe_world(random: np.random.Generator) -> pl.DataFrame:
    """Features and labels. A relation has up to three names, and each sees only part of it."""
    relations = invent_relations(random)
    named = [index for index in range(len(relations)) for _ in range(random.choice([1, 1, 2, 3]))]
    flipped = random.integers(2, size=len(named))
    recall, rows = random.uniform(0.15, 1), []
    for node, relation in enumerate(relations[index] for index in named):
        order = slice(None, None, -1 if flipped[node] else 1)
        seen = random.random(len(relation.pairs)) < recall * random.uniform(0.7, 1.3)
        for pair in relation.pairs[seen] + 1000 * np.array(relation.types):
            rows.append((node, *pair[order].tolist(), *[str(t) for t in relation.types][order]))
    tuples = pl.DataFrame(rows, ["node", "x", "y", "subject_type", "object_type"], orient="row")
    tuples = tuples.with_columns(start=pl.lit(""), end=pl.lit(""), weight=1.0)
    corpus = Corpus(pl.DataFrame({"name": range(len(named))}), tuples, load_wordnet())
    typed = type_predicates(corpus, tuples.select("start", "end").clear(), budget=len(named))
    pairs = typed.contexts.nearest_by_slots(20)
    pairs = distinct_pairs(pairs, converse(pairs))
    labels = [
        named[q] in relations[named[p]].implies and swapped == flipped[p] ^ flipped[q]
        for p, q, swapped in typed.untyped(pairs)
    ]
    return pl.DataFrame(Features(typed)(pairs)).with_columns(label=np.array(labels, dtype=bool))


def main() -> None:
    random = np.random.default_rng(0)
    examples = pl.concat(observe_world(random) for _ in range(WORLDS))
    features = {column.name: column.to_numpy() for column in examples.drop("label")}
    classifier = Classifier.fit(features, examples["label"].to_numpy())
    DEFAULT_WEIGHTS.write_text(json.dumps(asdict(classifier), indent=2) + "\n", encoding="utf-8")
    print(f"Fitted on {examples.height:,} pairs, of which {examples['label'].sum():,} are rules.")


if __name__ == "__main__":
    main()
