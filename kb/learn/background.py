"""Background knowledge: the edges that wording alone forces (A_yes) or forbids (A_no)."""

import numpy as np

from kb.arrays import Floats, Pairs, as_pairs, converse, distinct_pairs
from kb.language.opposites import contradicts
from kb.language.predicates import Phrase
from kb.learn.corpus import Corpus
from kb.solver import FORBIDDEN, FORCED

# Few verbs are symmetric, but "marry" and "border" are: a penalty, not a ban.
SYMMETRY_PENALTY = -2.0
# A WordNet synonym or hypernym is far likelier than any other pair, but only in some senses.
WORDNET_BONUS = 3.0
_HEDGES = frozenset({"can", "could", "may", "might", "should", "would"})


class Background:
    """Judges pairs of a corpus's untyped predicates."""

    def __init__(self, corpus: Corpus) -> None:
        self._wordnet = corpus.wordnet
        self._phrases = phrases = corpus.phrases
        support = corpus.predicates["support"]
        # A schema's OWNS and OWNED read alike, and forcing both to OWNED_BY would merge them.
        best = {phrases[index]: index for index in np.argsort(support, kind="stable").tolist()}
        voices = as_pairs(
            [
                (index, best[phrase.active], 1)
                for phrase, index in best.items()
                if phrase.inverts and phrase.active in best
            ]
        )
        self.forced = distinct_pairs(voices, converse(voices))
        self._forced = set(map(tuple, self.forced.tolist()))
        self._in_wordnet = set(map(tuple, corpus.lexicon.entailments().tolist()))

    def weigh(self, pairs: Pairs) -> Floats:
        """What to add to each pair's weight: infinite to force or forbid it, and mostly 0."""
        return np.array([self._weigh(*pair) for pair in pairs.tolist()], dtype=float)

    def _weigh(self, u: int, v: int, swapped: int) -> float:
        if (u, v, swapped) in self._forced:
            return FORCED
        premise, hypothesis = self._phrases[u], self._phrases[v]
        is_aligned = bool(swapped) == (premise.inverts != hypothesis.inverts)
        if contradicts(premise, hypothesis, bool(swapped), self._wordnet):
            return FORBIDDEN
        premise, hypothesis = premise.active, hypothesis.active
        if premise.modal in _HEDGES and not hypothesis.modal and not premise.is_negated:
            return FORBIDDEN  # what may happen need not happen
        if not is_aligned and _is_one_sided(premise) and _have_one_shape(premise, hypothesis):
            return SYMMETRY_PENALTY
        return WORDNET_BONUS if (u, v, swapped) in self._in_wordnet else 0.0


def _is_one_sided(phrase: Phrase) -> bool:
    """Predicates like "be next to" and "compete with" are often symmetric; other verbs are not."""
    return phrase.verb != "be" and "with" not in phrase.rest


def _have_one_shape(first: Phrase, second: Phrase) -> bool:
    """The same verb in the same voice, both with a direct object or both without."""
    shapes = {(p.verb, bool(p.participle), bool(p.rest)) for p in (first, second)}
    return len(shapes) == 1
