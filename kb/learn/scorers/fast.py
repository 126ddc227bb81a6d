"""The default scorer: the distilled model on the wording, and any shared arguments."""

import numpy as np

from kb.arrays import Floats, Pairs
from kb.learn.background import Background
from kb.learn.scorers import candidates, evidence, priors
from kb.learn.scorers.base import Contributions
from kb.learn.scorers.calibration import AMONG_FEW, AMONG_MANY, Model, calibrated
from kb.learn.typed import TypedCorpus
from kb.neural.student import Student
from kb.progress import Progress
from kb.schema import UNTYPED
from kb.settings import Settings

FEW_PREDICATES, FEW_TUPLES = 500, 20_000
_NEIGHBOURS_AMONG_FEW = 60
# With neither types nor arguments to sort them, far fewer of a schema's pairs are rules.
_WITHOUT_TYPES = -1.2


def is_small(typed: TypedCorpus) -> bool:
    corpus = typed.corpus
    return corpus.predicates.height <= FEW_PREDICATES or corpus.tuples.height <= FEW_TUPLES


class FastScorer:
    def __init__(self, typed: TypedCorpus, settings: Settings, progress: Progress) -> None:
        self._typed, self._settings, self._progress = typed, settings, progress
        progress("Embedding predicates", 0, 1)
        self._student = Student(typed.corpus.wordings, typed.corpus.wordnet)
        progress("Embedding predicates", 1, 1)
        self._background = Background(typed.corpus)
        self._has_no_types = (typed.nodes["type_x", "type_y"].to_numpy() == UNTYPED).all(axis=1)
        self.offset = priors.offset(settings.graph)
        self.unscored = priors.unscored_weight(settings.graph)
        self.figures: dict[str, object] = {}

    def candidates(self) -> Pairs:
        typed, k = self._typed, self._settings.graph.neighbours
        k = max(k, _NEIGHBOURS_AMONG_FEW) if is_small(typed) else k
        types = np.unique(typed.nodes["type_x", "type_y"].to_numpy(), return_inverse=True)[1]
        sources = [
            *candidates.by_argument_pairs(typed, k),
            candidates.by_lexicon(typed, self._background.forced),
            lambda: self._student.likeliest(typed.predicate_of, types.reshape(-1, 2), k),
        ]
        return candidates.gather(sources, self._progress)

    def contributions(self, pairs: Pairs) -> Contributions:
        untyped = self._typed.untyped(pairs)
        terms = self._weigh("fast", evidence.from_wording(self._student, untyped), untyped)
        if is_small(self._typed):
            terms["no types"] = _WITHOUT_TYPES * self._has_no_types[pairs[:, 0]]
        if self._settings.background:
            terms["background"] = self._background.constrain(untyped)
        return terms

    def _weigh(self, model: Model, features: dict[str, Floats], untyped: Pairs) -> Contributions:
        """A model's evidence with the corpus's."""
        in_corpus = (AMONG_FEW if is_small(self._typed) else AMONG_MANY)[model]
        arguments = evidence.from_arguments(self._typed.corpus.contexts, untyped)
        return in_corpus(calibrated(model, features), *arguments)
