"""Predicates as natural English, which is how language models need to read them."""

import re
from itertools import pairwise
from typing import NamedTuple

from kb.language import words
from kb.language.predicates import Phrase, parse, plain_words
from kb.language.wordnet import WordNet

_THIRD_PERSON = {"be": "is", "have": "has"}
_LINKS = words.PREPOSITIONS | words.PARTICLES
_FINITE = (words.BE | words.HAVE | words.DO | words.FUTURE | words.MODALS) - {
    "be",
    "been",
    "being",
    "having",
}


class Wording(NamedTuple):
    """A predicate as it stands in a sentence. `flipped` if that swaps its arguments."""

    text: str
    flipped: bool
    phrase: Phrase

    def sentence(self, x: str, y: str) -> str:
        text = f"{y} {self.text} {x}." if self.flipped else f"{x} {self.text} {y}."
        return text[0].upper() + text[1:]


def wording(spelling: str, wordnet: WordNet, phrase: Phrase | None = None) -> Wording:
    """A predicate in the active voice and the present. `phrase` is its reading, if that is known.

    >>> from kb.language.wordnet import load_wordnet
    >>> for spelling in ("wasn't carried by", "HAS_MEMBER", "were the source of"):
    ...     print(wording(spelling, load_wordnet()).sentence("X", "Y"))
    Y does not carry X.
    Y is a member of X.
    X is the source of Y.
    """
    phrase = phrase or parse(spelling, wordnet)
    if role := _role_of_object(phrase, spelling, wordnet):
        active, flipped = phrase._replace(verb="be", rest=(*role, "of")), True
    else:
        active, flipped = phrase.active, phrase.inverts
    return Wording(_present(active, spelling, wordnet), flipped, active)


def as_spelled(spelling: str, wordnet: WordNet) -> Wording:
    """A predicate in its own tense and voice, mended only if it is no finite verb.

    >>> from kb.language.wordnet import load_wordnet
    >>> [as_spelled(s, load_wordnet()).text for s in ("ACQUIRED", "OWNED_BY", "be near", "was in")]
    ['acquired', 'is owned by', 'is near', 'was in']
    """
    phrase, text = parse(spelling, wordnet), plain_words(spelling)
    if _role_of_object(phrase, spelling, wordnet):
        return wording(spelling, wordnet)
    first = next((word for word in text.split() if word not in phrase.adverbs), text)
    is_inflected = first != phrase.verb and phrase.verb in wordnet.lemmas(first, "v")
    is_finite = is_inflected and not phrase.participle and not first.endswith("ing")
    return Wording(
        text if is_finite or first in _FINITE else _present(phrase, spelling, wordnet),
        False,
        phrase,
    )


def sentence_pair(
    premise: Wording, hypothesis: Wording, swapped: bool, x: str, y: str
) -> tuple[str, str]:
    return premise.sentence(x, y), hypothesis.sentence(*((y, x) if swapped else (x, y)))


def placeholders(type_x: str | None, type_y: str | None) -> tuple[str, str]:
    """Names for two arguments that only their types are known of.

    >>> placeholders("astral_body", None)
    ('Astral body A', 'Thing B')
    """
    x, y = (plain_words(name or "thing").capitalize() for name in (type_x, type_y))
    return f"{x} A", f"{y} B"


def _role_of_object(phrase: Phrase, spelling: str, wordnet: WordNet) -> tuple[str, ...]:
    """What y is to x in "has author", and in a bare noun, which schemas use in that sense."""
    if phrase.participle or phrase.modal or phrase.is_negated or phrase.verb == "be":
        return ()
    whole = (phrase.verb, *phrase.rest)
    is_compound = bool(phrase.rest) and plain_words(spelling) == " ".join(whole)
    if phrase.verb == "have":
        role = phrase.rest
    elif phrase.verb not in wordnet.frequencies("v"):
        role = whole
    else:
        role = whole if is_compound and wordnet.is_mostly(phrase.verb, "n") else ()
    is_noun = bool(role) and bool(wordnet.lemmas(role[-1], "n"))
    return role if is_noun and _LINKS.isdisjoint(role) else ()


def _present(phrase: Phrase, spelling: str, wordnet: WordNet) -> str:
    return " ".join([*_conjugated(phrase), *_with_articles(phrase, spelling, wordnet)])


def _conjugated(phrase: Phrase) -> list[str]:
    verb = "be" if phrase.participle else phrase.verb
    if phrase.modal:
        core = [phrase.modal, phrase.negation, *phrase.adverbs, verb]
    elif verb == "be":
        core = ["is", phrase.negation, *phrase.adverbs]
    elif phrase.negation == "not":
        core = ["does not", *phrase.adverbs, verb]
    else:
        core = [phrase.negation, *phrase.adverbs, _third_person(verb)]
    return list(filter(None, [*core, phrase.participle]))


def _third_person(verb: str) -> str:
    if re.search(r"[^aeiou]y$", verb):
        return f"{verb[:-1]}ies"
    return _THIRD_PERSON.get(verb) or verb + ("es" if re.search(r"([sxzo]|[sc]h)$", verb) else "s")


def _with_articles(phrase: Phrase, spelling: str, wordnet: WordNet) -> list[str]:
    tokens = plain_words(spelling).split()
    articles = {word: before for before, word in pairwise(tokens) if before in words.ARTICLES}
    if not articles and _needs_article(phrase, wordnet):
        articles = {phrase.rest[0]: "an" if phrase.rest[0][0] in "aeiou" else "a"}
    return [f"{articles[word]} {word}" if word in articles else word for word in phrase.rest]


def _needs_article(phrase: Phrase, wordnet: WordNet) -> bool:
    """Whether this is "be member of" and not "be part of", "be fond of" or "be one of"."""
    if phrase.verb != "be" or phrase.participle or len(phrase.rest) < 2 or phrase.rest[-1] != "of":
        return False
    first, noun = phrase.rest[0], phrase.rest[-2]
    is_bare = first in _LINKS | words.PRONOUNS or first == "part"
    return not is_bare and not wordnet.is_mostly(noun, "a")
