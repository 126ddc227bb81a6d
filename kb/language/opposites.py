"""Pairs of predicates that the lexicon can see to be at odds: antonyms and negations."""

from kb.language import words
from kb.language.predicates import Phrase
from kb.language.wordnet import WordNet


def contradicts(premise: Phrase, hypothesis: Phrase, swapped: bool, wordnet: WordNet) -> bool:
    """Whether one is the other's opposite or is negated alone. Two such turns cancel.

    >>> from kb.language.predicates import parse
    >>> from kb.language.wordnet import load_wordnet
    >>> wordnet = load_wordnet()
    >>> larger, smaller = (parse(p, wordnet) for p in ("is larger than", "is smaller than"))
    >>> [contradicts(larger, smaller, swapped, wordnet) for swapped in (False, True)]
    [True, False]
    """
    is_aligned = swapped == (premise.inverts != hypothesis.inverts)
    are_opposite = not swapped and _are_opposite(premise, hypothesis, wordnet)
    are_opposite |= is_aligned and _are_opposite(premise.active, hypothesis.active, wordnet)
    return are_opposite != (premise.is_negated != hypothesis.is_negated)


def _are_opposite(first: Phrase, second: Phrase, wordnet: WordNet) -> bool:
    """Whether the verbs are antonyms, or the verb is the same and two other words are."""
    if first.verb != second.verb:
        same_voice = bool(first.participle) == bool(second.participle)
        return same_voice and (first.verb, second.verb) in wordnet.antonyms
    ours, theirs = _modifiers(first, wordnet), _modifiers(second, wordnet)
    pairs = [(a, b) for a in ours - theirs for b in theirs - ours]
    return any(pair in wordnet.antonyms or pair in words.OPPOSITE_PREPOSITIONS for pair in pairs)


def _modifiers(phrase: Phrase, wordnet: WordNet) -> set[str]:
    found = {*phrase.adverbs, *phrase.rest}
    return found.union(*(wordnet.lemmas(word, "a") for word in found))
