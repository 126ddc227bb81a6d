"""Background knowledge: the edges that wording alone forces (A_yes) or forbids (A_no)."""

from functools import cached_property

import numpy as np

from kb.arrays import (
    Flags,
    Floats,
    Ints,
    Pairs,
    among,
    as_pairs,
    converse,
    distinct_pairs,
)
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
        self._corpus = corpus

    def weigh(self, pairs: Pairs) -> Floats:
        """What to add to each pair's weight: infinite to force or forbid it, and mostly 0."""
        weights = self.constrain(pairs)
        return np.where(among(pairs, self._in_wordnet) & (weights == 0), WORDNET_BONUS, weights)

    def constrain(self, pairs: Pairs) -> Floats:
        """The same without WordNet's bonus, for a scorer that knows WordNet itself."""
        weights = np.zeros(len(pairs))
        rows = np.flatnonzero(self._may_be_constrained(pairs))
        weights[rows] = [self._constrain(*pair) for pair in pairs[rows].tolist()]
        weights[among(pairs, self.forced)] = FORCED
        return weights

    def _constrain(self, u: int, v: int, swapped: int) -> float:
        premise, hypothesis = self._phrases[u], self._phrases[v]
        is_aligned = bool(swapped) == (premise.inverts != hypothesis.inverts)
        if contradicts(premise, hypothesis, bool(swapped), self._wordnet):
            return FORBIDDEN
        premise, hypothesis = premise.active, hypothesis.active
        if premise.modal in _HEDGES and not hypothesis.modal and not premise.is_negated:
            return FORBIDDEN  # what may happen need not happen
        if not is_aligned and _is_one_sided(premise) and _have_one_shape(premise, hypothesis):
            return SYMMETRY_PENALTY
        return 0.0

    def _may_be_constrained(self, pairs: Pairs) -> Flags:
        """False for the many pairs of two plain, unrelated verbs."""
        verbs, is_marked, related = self._verbs
        u, v, _ = pairs.T
        return np.asarray(is_marked[u] | is_marked[v] | np.isin(verbs[u] << 32 | verbs[v], related))

    @cached_property
    def _verbs(self) -> tuple[Ints, Flags, Ints]:
        """Each predicate's verb; whether it is negated or hedged; equal and opposite verbs."""
        ids = {verb: id_ for id_, verb in enumerate({p.verb for p in self._phrases})}
        related = [*zip(ids, ids, strict=True), *self._wordnet.antonyms]
        return (
            np.array([ids[phrase.verb] for phrase in self._phrases], dtype=np.int64),
            np.array([p.is_negated or p.modal in _HEDGES for p in self._phrases], dtype=bool),
            np.array([ids[a] << 32 | ids[b] for a, b in related if a in ids and b in ids]),
        )

    @cached_property
    def _in_wordnet(self) -> Pairs:
        return self._corpus.lexicon.entailments()


def _is_one_sided(phrase: Phrase) -> bool:
    """Predicates like "be next to" and "compete with" are often symmetric; other verbs are not."""
    return phrase.verb != "be" and "with" not in phrase.rest


def _have_one_shape(first: Phrase, second: Phrase) -> bool:
    """The same verb in the same voice, both with a direct object or both without."""
    shapes = {(p.verb, bool(p.participle), bool(p.rest)) for p in (first, second)}
    return len(shapes) == 1
