"""What a term is about: its look-up key, its head noun and that noun's senses."""

import re
from typing import NamedTuple

import polars as pl

from kb.language import words
from kb.language.wordnet import WordNet

_TOKEN = re.compile(r"\w+(?:['.-]\w+)*|[,;:]")
_ASIDE = re.compile(r"\([^)]*\)?|_")
_PHRASE_ENDS = words.PREPOSITIONS | words.CLAUSE_OPENERS | set(";:")
_LIST_MARKS = words.CONJUNCTIONS | {","}
_LONGEST_COMPOUND = 3
_SENSES_WITH_CLASSES = 3
_TERMS_AT_ONCE = 100_000
_READINGS = pl.Schema(
    {"key": str, "word": str, "is_lower": bool, "common": str, "proper": str, "is_name": bool}
)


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


def describe_terms(names: pl.Series, wordnet: WordNet) -> pl.DataFrame:
    """Each term's `name` and `key`, and its `head` and `is_name` if it has a head.

    A capitalised word is a name unless some term has it in lower case, so that Bob Stone is no
    stone. A name has a head only if WordNet knows it as a name.
    """
    readings = pl.concat(
        pl.DataFrame([_read(term, wordnet) for term in some.to_list()], _READINGS, orient="row")
        for some in (
            names.slice(at, _TERMS_AT_ONCE) for at in range(0, len(names) + 1, _TERMS_AT_ONCE)
        )
    )
    is_common = pl.col("word").is_in(pl.col("word").filter("is_lower").unique().implode())
    head = pl.when(is_common).then("common").otherwise("proper")
    is_name = pl.when(head.is_not_null()).then(~is_common & pl.col("is_name"))
    return readings.with_columns(name=names).select("name", "key", head=head, is_name=is_name)


def guess_head(term: str, wordnet: WordNet) -> Head | None:
    """The head of a term that stands alone: one capitalised word may open a sentence."""
    phrase = _noun_phrase(term, wordnet)
    if not phrase:
        return None
    key, is_name = term_key(term), not phrase[-1].islower()
    head = _head(term, key, phrase, is_name, wordnet)
    return head or (_head(term, key, phrase, False, wordnet) if len(phrase) == 1 else None)


def _read(term: str, wordnet: WordNet) -> tuple[str | bool | None, ...]:
    """A row of `_READINGS`: the phrase's last word, and the head if that is common and if not."""
    key, phrase = term_key(term), _noun_phrase(term, wordnet)
    if not phrase:
        return key, None, False, None, None, None
    is_lower = phrase[-1].islower()
    common = _head(term, key, phrase, False, wordnet)
    proper = None if is_lower else _head(term, key, phrase, True, wordnet)
    return key, phrase[-1].lower(), is_lower, common and common.noun, *(proper or (None, None))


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


def _head(term: str, key: str, phrase: list[str], is_name: bool, wordnet: WordNet) -> Head | None:
    if is_pronoun(term):
        return Head("someone") if term.lower() in words.PERSONAL_PRONOUNS else None
    if is_name:
        name = Head(key, is_name=True)
        return name if name.senses(wordnet) else None
    lowered = [token.lower() for token in phrase[-_LONGEST_COMPOUND:]]
    for ending in (key, *(" ".join(lowered[start:]) for start in range(len(lowered)))):
        if nouns := wordnet.lemmas(ending, "n"):
            # "good" and "more" are nouns too, but hardly ever at the end of an argument.
            is_modifier = wordnet.is_mostly(ending, "a") or wordnet.is_mostly(ending, "r")
            return None if is_modifier or ending in words.PRONOUNS else Head(nouns[0])
    return None
