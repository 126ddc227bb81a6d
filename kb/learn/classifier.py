"""Berant's second step: an entailment classifier, trained on examples that WordNet supplies."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

from kb.arrays import Floats, Pairs, among, distinct_pairs
from kb.learn.features import Features
from kb.learn.typed import TypedCorpus

DEFAULT_WEIGHTS = Path(__file__).parents[1] / "data" / "default_weights.json"
MIN_EXAMPLES, MAX_EXAMPLES = 500, 50_000


@dataclass(frozen=True)
class Classifier:
    """Logistic regression for balanced classes, on the features' square roots.

    Similarities crowd near 0 in a large corpus, and the root spreads them out.
    """

    intercept: float
    weights: Mapping[str, float]

    def terms(self, features: Mapping[str, Floats]) -> dict[str, Floats]:
        return {name: weight * np.sqrt(features[name]) for name, weight in self.weights.items()}

    @classmethod
    def fit(cls, features: Mapping[str, Floats], labels: np.ndarray) -> "Classifier":
        from sklearn.linear_model import LogisticRegression  # takes a second to import

        model = LogisticRegression(class_weight="balanced", solver="newton-cholesky", tol=1e-8)
        model.fit(np.sqrt(np.column_stack(list(features.values()))), labels)
        # Rounding hides the last bits, in which machines' linear algebra differs.
        weights = dict(zip(features, model.coef_[0].round(3).tolist(), strict=True))
        return cls(round(float(model.intercept_[0]), 3), weights)

    @classmethod
    def default(cls) -> "Classifier":
        return cls(**json.loads(DEFAULT_WEIGHTS.read_bytes()))


def train(typed: TypedCorpus, features: Features) -> tuple[Classifier, int]:
    """A classifier and its number of examples in each class; too few give the default and 0."""
    positive, negative = training_examples(typed)
    if min(len(positive), len(negative)) < MIN_EXAMPLES:
        return Classifier.default(), 0
    labels = np.repeat([True, False], [len(positive), len(negative)])
    return Classifier.fit(features(np.concatenate([positive, negative])), labels), len(positive)


def training_examples(typed: TypedCorpus) -> tuple[Pairs, Pairs]:
    """Synonyms and direct hypernyms, against sisters, distant hyponyms and random pairs."""
    lexicon, random = typed.corpus.lexicon, np.random.default_rng(0)
    positive = typed.instances(lexicon.entailments())
    count = min(len(positive), MAX_EXAMPLES)

    def sample(pairs: Pairs, size: int) -> Pairs:
        return random.permutation(pairs[~among(pairs, positive)])[:size]

    related = [
        sample(typed.instances(pairs), count // 3)
        for pairs in (lexicon.sisters(), lexicon.distant_hyponyms())
    ]
    unrelated = sample(_shuffle_hypotheses(positive, typed), count - sum(map(len, related)))
    return random.permutation(positive)[:count], distinct_pairs(*related, unrelated)


def _shuffle_hypotheses(pairs: Pairs, typed: TypedCorpus) -> Pairs:
    """Random pairs of the same types, among predicates as frequent as the positive examples'."""
    hypotheses = typed.nodes[pairs[:, 1]].with_columns(node=pairs[:, 1])
    shuffled = hypotheses.select(pl.col("node").shuffle(seed=0).over("type_x", "type_y"))
    return np.column_stack([pairs[:, 0], shuffled["node"], pairs[:, 2]])
