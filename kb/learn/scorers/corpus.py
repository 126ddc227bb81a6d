"""The paper's scorer: distributional features, a classifier trained on WordNet, and η."""

from collections.abc import Callable

import numpy as np

from kb.arrays import Pairs, converse, distinct_pairs
from kb.learn.background import Background
from kb.learn.classifier import train
from kb.learn.features import Features
from kb.learn.scorers.base import Contributions
from kb.learn.typed import TypedCorpus
from kb.progress import Progress, track
from kb.settings import Settings

LOG_ETA = -3.5
# Just below 0, so that a pair which was never scored is not added for its own sake.
_HIGHEST_UNSCORED = -0.1


class CorpusScorer:
    def __init__(self, typed: TypedCorpus, settings: Settings, progress: Progress) -> None:
        self._typed, self._settings, self._progress = typed, settings, progress
        progress("Training the classifier", 0, 1)
        self._features, self._background = Features(typed), Background(typed.corpus)
        self._classifier, examples = train(typed, self._features)
        progress("Training the classifier", 1, 1)
        self._log_eta = LOG_ETA if settings.graph.log_eta is None else settings.graph.log_eta
        self.offset, self.unscored = 0.0, min(self._log_eta, _HIGHEST_UNSCORED)
        weights = {"intercept": self._classifier.intercept, **self._classifier.weights}
        self.figures: dict[str, object] = {"training_examples": examples, "classifier": weights}

    def candidates(self) -> Pairs:
        k = self._settings.graph.neighbours
        return _candidates(self._typed, self._background.forced, k, self._progress)

    def contributions(self, pairs: Pairs) -> Contributions:
        terms = self._classifier.terms(self._features(pairs))
        terms["prior"] = np.full(len(pairs), self._classifier.intercept + self._log_eta)
        if self._settings.background:
            terms["background"] = self._background.weigh(self._typed.untyped(pairs))
        return terms


def _candidates(typed: TypedCorpus, forced: Pairs, k: int, progress: Progress) -> Pairs:
    """Pairs worth scoring, both ways round: near by their arguments, or related by their words."""
    untyped, lexicon = typed.corpus.contexts, typed.corpus.lexicon
    sources: list[Callable[[], Pairs]] = [
        lambda: typed.contexts.nearest_by_pairs(k),
        lambda: typed.contexts.nearest_by_slots(k),
        lambda: typed.instances(untyped.nearest_by_pairs(k)),
        lambda: typed.instances(untyped.nearest_by_slots(k)),
        lambda: typed.instances(distinct_pairs(lexicon.entailments(), forced)),
    ]
    pairs = np.concatenate([find() for find in track(sources, "Finding candidates", progress)])
    return distinct_pairs(pairs, converse(pairs))
