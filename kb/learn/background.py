"""Background knowledge: the edges that wording alone forces (A_yes) or forbids (A_no)."""

from collections.abc import Sequence

import numpy as np

from kb.arrays import Floats, Pairs, as_pairs, converse, distinct_pairs
from kb.language import words
from kb.language.predicates import Phrase
from kb.language.wordnet import WordNet
from kb.solver import FORBIDDEN, FORCED

# A transitive verb is seldom symmetric, but "marry" and "border" are: a penalty, not a ban.
SYMMETRY_PENALTY = -1.0
_HEDGES = frozenset({"can", "could", "may", "might", "should", "would"})


class Background:
    """Judges pairs of untyped predicates, given by their positions in `phrases`."""

    def __init__(self, phrases: Sequence[Phrase], support: Sequence[int], wordnet: WordNet) -> None:
        self._phrases, self._wordnet = phrases, wordnet
        self._opposites = wordnet.antonyms | words.OPPOSITE_PREPOSITIONS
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

    def weigh(self, pairs: Pairs) -> Floats:
        """What to add to each pair's weight: infinite to force or forbid it, and mostly 0."""
        return np.array([self._weigh(*pair) for pair in pairs.tolist()], dtype=float)

    def _weigh(self, u: int, v: int, swapped: int) -> float:
        if (u, v, swapped) in self._forced:
            return FORCED
        premise, hypothesis = self._phrases[u], self._phrases[v]
        is_aligned = bool(swapped) == (premise.inverts != hypothesis.inverts)
        premise, hypothesis = premise.active, hypothesis.active
        # "Larger than" does imply "smaller than" with the arguments swapped.
        are_opposite = is_aligned and self._are_opposite(premise, hypothesis)
        if are_opposite != (premise.is_negated != hypothesis.is_negated):
            return FORBIDDEN
        if premise.modal in _HEDGES and not hypothesis.modal and not premise.is_negated:
            return FORBIDDEN  # what may happen need not happen
        if premise == hypothesis and not is_aligned and self._is_transitive(premise):
            return SYMMETRY_PENALTY
        return 0.0

    def _are_opposite(self, first: Phrase, second: Phrase) -> bool:
        """Whether the verbs are antonyms, or the verb is the same and two other words are."""
        if first.verb != second.verb:
            same_voice = bool(first.participle) == bool(second.participle)
            return same_voice and (first.verb, second.verb) in self._opposites
        ours, theirs = {*first.adverbs, *first.rest}, {*second.adverbs, *second.rest}
        return any((a, b) in self._opposites for a in ours - theirs for b in theirs - ours)

    def _is_transitive(self, phrase: Phrase) -> bool:
        return not phrase.rest and self._wordnet.usage(phrase.verb).transitive > 0
