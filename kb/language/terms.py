"""What a term is about: its look-up key, its head noun and that noun's senses."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from kb.language import words
from kb.language.wordnet import WordNet

_TOKEN = re.compile(r"\w+(?:['.-]\w+)*|[,;:]")
_ASIDE = re.compile(r"\([^)]*\)?|_")
_PHRASE_ENDS = words.PREPOSITIONS | words.CLAUSE_OPENERS | set(";:")
_LIST_MARKS = words.CONJUNCTIONS | {","}
_LONGEST_COMPOUND = 3
_SENSES_WITH_CLASSES = 3


class Head(NamedTuple):
    """The WordNet noun that a term is about."""

    noun: str
    is_name: bool = False

    def senses(self, wordnet: WordNet) -> list[int]:
        """The commonest first. A name has only the senses that are written with a capital."""
        senses = wordnet.senses("n").get(self.noun, [])
        return [s for s in senses if not self.is_name or wordnet.is_proper(self.noun, s)]

    def types(self, wordnet: WordNet) -> set[str]:
        return set(filter(None, map(wordnet.supersense, self.senses(wordnet)[:1])))

    def classes(self, wordnet: WordNet) -> set[str]:
        return set().union(*map(wordnet.classes, self.senses(wordnet)[:_SENSES_WITH_CLASSES]))


def term_key(term: str) -> str:
    """What spellings of one term share.

    >>> term_key("The Sun"), term_key("pit_stop")
    ('sun', 'pit stop')
    """
    tokens = term.casefold().replace("_", " ").split()
    if len(tokens) > 1 and tokens[0] in words.ARTICLES:
        del tokens[0]
    return " ".join(tokens) or term


def is_pronoun(term: str) -> bool:
    """Whether a term is a pronoun, which "US" and "WHO" are not."""
    return term.lower() in words.PRONOUNS and (len(term) == 1 or not term.isupper())


def find_heads(terms: Iterable[str], wordnet: WordNet) -> dict[str, Head]:
    """The head of each term that has one.

    A capitalised word is a name unless some term has it in lower case, so that Bob Stone is no
    stone. A name has a head only if WordNet knows it as a name.
    """
    phrases = {term: _noun_phrase(term, wordnet) for term in terms}
    common = {phrase[-1] for phrase in phrases.values() if phrase and phrase[-1].islower()}
    heads = {
        term: _head(term, phrase, phrase[-1].lower() not in common, wordnet)
        for term, phrase in phrases.items()
        if phrase
    }
    return {term: head for term, head in heads.items() if head}


def guess_head(term: str, wordnet: WordNet) -> Head | None:
    """The head of a term that stands alone: one capitalised word may open a sentence."""
    phrase = _noun_phrase(term, wordnet)
    if not phrase:
        return None
    is_name = not phrase[-1].islower()
    head = _head(term, phrase, is_name, wordnet)
    return head or (_head(term, phrase, False, wordnet) if len(phrase) == 1 else None)


def _noun_phrase(term: str, wordnet: WordNet) -> list[str]:
    """The words of a term up to its first preposition, clause or list mark."""
    phrase: list[str] = []
    for token in _TOKEN.findall(_ASIDE.sub(" ", term)):
        word = token.lower()
        if word in words.CLAUSE_OPENERS and not phrase and not token.isupper():
            return [token] if token == term else []
        if word == "of" and len(phrase) == 1 and phrase[0].lower() in words.PRONOUNS:
            phrase.clear()  # "most of the cells" is about cells
        elif phrase and _ends_phrase(word, phrase[-1], wordnet):
            break
        elif word not in words.ARTICLES and word not in _LIST_MARKS:
            phrase.append(token)
    return phrase


def _ends_phrase(word: str, previous: str, wordnet: WordNet) -> bool:
    if word in _LIST_MARKS:
        return not wordnet.is_mostly(previous.lower(), "a")
    if word.endswith("ed") and word not in wordnet.frequencies("n"):  # "energy stored in food"
        return any(wordnet.is_mostly(noun, "n") for noun in wordnet.lemmas(previous.lower(), "n"))
    return word in _PHRASE_ENDS


def _head(term: str, phrase: list[str], is_name: bool, wordnet: WordNet) -> Head | None:
    if is_pronoun(term):
        return Head("someone") if term.lower() in words.PERSONAL_PRONOUNS else None
    key = term_key(term)
    if is_name:
        name = Head(key, is_name=True)
        return name if name.senses(wordnet) else None
    lowered = [token.lower() for token in phrase[-_LONGEST_COMPOUND:]]
    for ending in (key, *(" ".join(lowered[start:]) for start in range(len(lowered)))):
        if nouns := wordnet.lemmas(ending, "n"):
            # "good" and "more" are nouns too, but hardly ever at the end of an argument.
            is_modifier = ending in words.PRONOUNS or any(
                wordnet.is_mostly(ending, p) for p in "ar"
            )
            return None if is_modifier else Head(nouns[0])
    return None
