"""Fits the few weights that turn the models' outputs into probabilities."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from kb.arrays import Flags, Floats, converse, distinct_pairs
from kb.language.sentences import placeholders, sentence_pair
from kb.language.wordnet import load_wordnet
from kb.learn.scorers import evidence
from kb.learn.scorers.base import total
from kb.learn.scorers.on_demand import OnDemand
from kb.learn.typed import TypedCorpus
from kb.neural.reader import Reader
from kb.neural.student import Student
from kb.progress import Progress
from kb.questions import Question
from kb.settings import Scorer
from loaders.gold import read_levy_holt
from scripts.distil.teacher import MODEL

Weights = dict[str, float]
# A flipped rule is the worst error, so pairs that differ only in direction count several times.
_DIRECTIONAL_WEIGHT = 3
_PAIRS_PER_CORPUS, _SURELY_TRUE = 2_000, 3.0


def fit_scorer(scorer: Scorer, levy_holt: Path, progress: Progress) -> Weights:
    """On the development part, with types and without arguments."""
    whole, directional = (
        read_levy_holt(levy_holt / f"{name}_s.txt") for name in ("dev", "dev_dir")
    )
    gold = whole + directional
    questions = [Question(*pair[:3], pair.type_x, pair.type_y) for pair in gold]
    pairs = OnDemand(questions, load_wordnet(), progress)
    features, labels = pairs.features(scorer), np.array([pair.label for pair in gold])
    is_whole, is_open = np.arange(len(gold)) < len(whole), ~pairs.say_the_same()
    ranking = _fit(features, labels, is_open * np.where(is_whole, 1, _DIRECTIONAL_WEIGHT))
    # That weighting ranks well, but distorts the probabilities. A second fit restores them.
    ranked = total({name: ranking[name] * values for name, values in features.items()})
    scaling = _fit({"scale": ranked}, labels, is_open * is_whole)
    return {name: scaling["scale"] * ranking[name] for name in features} | {
        "prior": scaling["prior"]
    }


def fit_arguments(corpora: Sequence[TypedCorpus], fast: Weights, progress: Progress) -> Weights:
    """What a corpus adds to the wording, by the teacher's labels of its likelier candidates."""
    parts, labels = [], []
    for typed in corpora:
        corpus, types = typed.corpus, typed.nodes["type_x", "type_y"].rows()
        student = Student(corpus.wordings, corpus.wordnet)
        near = typed.contexts.nearest_by_pairs(5), typed.contexts.nearest_by_slots(5)
        pairs = distinct_pairs(*near, *map(converse, near))
        wording = evidence.from_wording(student, typed.untyped(pairs))
        log_odds = total({name: fast[name] * values for name, values in wording.items()})
        likelier = np.flatnonzero(log_odds + fast["prior"] > -1.5)
        rows = np.random.default_rng(0).permutation(likelier)[:_PAIRS_PER_CORPUS]
        untyped = typed.untyped(pairs[rows])
        sentences = [
            sentence_pair(corpus.wordings[p], corpus.wordings[q], swapped, *placeholders(*types[u]))
            for u, (p, q, swapped) in zip(pairs[rows, 0], untyped.tolist(), strict=True)
        ]
        entailment, *others = Reader(MODEL, progress).read(sentences).T
        labels.append(entailment - np.logaddexp(*others) > _SURELY_TRUE)
        parts.append({"fast": log_odds[rows], **evidence.from_arguments(corpus.contexts, untyped)})
    features = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
    weights = _fit(features, np.concatenate(labels), None)
    return {name: weights[name] / weights["fast"] for name in features if name != "fast"}


def _fit(features: dict[str, Floats], labels: Flags, counts: np.ndarray | None) -> Weights:
    model = LogisticRegression().fit(np.column_stack(list(features.values())), labels, counts)
    return dict(zip([*features, "prior"], [*model.coef_[0], *model.intercept_], strict=True))
