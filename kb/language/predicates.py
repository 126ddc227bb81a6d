"""Normal forms of predicates: tense and case go; voice, negation and modality stay."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import NamedTuple

from kb.language import words
from kb.language.wordnet import WordNet

_IDENTIFIER = re.compile(r"\S*_\S*|[^\sa-z]*[A-Z]{2}[^\sa-z]*|\S*[a-z][A-Z]\S*")
_CAMEL_JOINT = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
_IRREGULAR_NEGATIVES = re.compile(r"\b(?:cannot|(ca|wo|sha) ?n't)")
_FULL_AUXILIARIES = {None: "can", "ca": "can", "wo": "will", "sha": "shall"}
_AUXILIARIES = words.BE | words.HAVE | words.DO
_LINKS = words.PREPOSITIONS | words.PARTICLES
_ENDINGS = [
    (re.compile(r"(?<=\w{3})ie[sd]$"), "y"),
    (re.compile(r"(?<=\w{2})([^aeiou]at|[iy][sz]|[cv]|[^aeiourl]l)ed$"), r"\1e"),
    (re.compile(r"(?<=\w{3})(?:ed|(?<=[sc]h|ss)es|(?<![siu'])s)$"), ""),
]
# Open IE 4 marks an argument as a location or a time.
_ROLE_MARK = re.compile(r"^[LT]:(?=\w)")


class Phrase(NamedTuple):
    """A predicate taken apart. `verb` is a lemma, and `participle` is set in the passive."""

    verb: str
    rest: tuple[str, ...] = ()
    participle: str = ""
    modal: str = ""
    negation: str = ""
    adverbs: tuple[str, ...] = ()

    def __str__(self) -> str:
        core = ("be", *self.adverbs, self.participle) if self.participle else self._active_core
        return " ".join(filter(None, (self.modal, self.negation, *core, *self.rest)))

    @property
    def _active_core(self) -> tuple[str, ...]:
        return (self.verb, *self.adverbs) if self.verb == "be" else (*self.adverbs, self.verb)

    @property
    def inverts(self) -> bool:
        """Whether this is a passive with its agent, whose active form swaps the arguments."""
        return bool(self.participle) and self.rest[-1:] == ("by",)

    @property
    def active(self) -> "Phrase":
        return self._replace(participle="", rest=self.rest[:-1]) if self.inverts else self

    @property
    def is_negated(self) -> bool:
        return bool(self.negation) or "no" in self.rest


class Predicate(NamedTuple):
    name: str
    normal_form: str


def is_identifier(spelling: str) -> bool:
    """Whether a predicate is spelled as a schema names it (`WORKS_FOR`, `worksFor`)."""
    return bool(_IDENTIFIER.fullmatch(spelling))


def plain_words(spelling: str) -> str:
    """A spelling as lower-case words.

    >>> plain_words("annexedBy"), plain_words("CEO_OF"), plain_words("[is] capital [of]")
    ('annexed by', 'ceo of', 'is capital of')
    """
    if is_identifier(spelling):
        spelling = _CAMEL_JOINT.sub(" ", spelling)
    text = spelling.lower().replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")
    return " ".join(re.sub(r"[_\[\]]", " ", text).split()) or spelling


def parse(spelling: str, wordnet: WordNet) -> Phrase:
    """Take a predicate apart.

    >>> from kb.language.wordnet import load_wordnet
    >>> [str(parse(p, load_wordnet())) for p in ("has annexed", "ANNEXED_BY", "doesn't annex")]
    ['annex', 'be annexed by', 'not annex']
    """
    tokens = _tokens(spelling)
    modal, negation, auxiliary, adverbs = "", "", "", []
    while tokens:
        word = tokens[0]
        if word in words.NEGATIONS and not negation and (word != "no" or tokens[1:2] == ["longer"]):
            negation = word
        elif word in words.MODALS and not (modal or auxiliary):
            modal = word
        elif word in _AUXILIARIES and not (auxiliary in words.BE and word not in words.BE):
            auxiliary = word
        elif _is_adverb(word, wordnet) and len(tokens) > 1:
            adverbs.append(word)
        elif auxiliary or word not in {"to", *words.FUTURE} or len(tokens) == 1:
            break
        del tokens[0]
    if negation == "no":
        negation, adverbs = "no longer", adverbs[1:]
    core = _core(auxiliary, tokens, wordnet)
    return core._replace(modal=modal, negation=negation, adverbs=tuple(adverbs))


def readings(spelling: str, wordnet: WordNet) -> list[Phrase]:
    """What a spelling may mean, the likeliest first: "married to" does not show its voice."""
    likeliest = parse(spelling, wordnet)
    plain = plain_words(spelling)
    first, _, rest = plain.partition(" ")
    if first in _AUXILIARIES or likeliest.inverts or rest.split(" ")[0] not in words.PREPOSITIONS:
        return [likeliest]
    passive, perfect = (parse(f"{auxiliary} {plain}", wordnet) for auxiliary in ("be", "have"))
    return list(dict.fromkeys([likeliest, passive, perfect] if passive.participle else [likeliest]))


def name_predicates(
    spellings: Iterable[str], of_schema: Collection[str], wordnet: WordNet
) -> dict[str, Predicate]:
    """Each spelling's predicate. Those `of_schema` are relationship types; the rest, running text.

    Running text goes by its normal form; an unclear voice is the one that other spellings show.
    A schema's name keeps its own words, so `WORKS_FOR` and `WORKED_FOR` stay apart. It joins
    running text only if no other name of the schema has that normal form.
    """
    forms = {spelling: list(map(str, readings(spelling, wordnet))) for spelling in spellings}
    attested = {options[0] for options in forms.values() if len(options) == 1}
    normal = {
        spelling: next((form for form in options if form in attested), options[0])
        for spelling, options in forms.items()
    }
    in_text = {form for spelling, form in normal.items() if spelling not in of_schema}
    schema_names = defaultdict(set)
    for spelling in of_schema:
        schema_names[normal[spelling]].add(plain_words(spelling))

    def name(spelling: str, form: str) -> str:
        stands_apart = spelling in of_schema and (
            len(schema_names[form]) > 1 or form not in in_text
        )
        return plain_words(spelling) if stands_apart else form

    return {spelling: Predicate(name(spelling, form), form) for spelling, form in normal.items()}


def attach_preposition(predicate: str, object_: str, wordnet: WordNet) -> tuple[str, str]:
    """Move a preposition or an infinitive that opens the object to the end of the predicate.

    >>> from kb.language.wordnet import load_wordnet
    >>> attach_preposition("live", "L:in the sea", load_wordnet())
    ('live in', 'the sea')
    """
    if is_identifier(predicate):
        return predicate, object_
    object_ = _ROLE_MARK.sub("", object_)
    opening = object_.split(" ", 2)
    if len(opening) == 3 and (
        " ".join(opening[:2]) in words.COMPOUND_PREPOSITIONS
        or (opening[0] == "to" and wordnet.is_mostly(opening[1], "v"))
    ):
        return f"{predicate} {opening[0]} {opening[1]}", opening[2]
    first, _, rest = object_.partition(" ")
    is_estimate = first in {"about", "around", "over", "under"} and rest[:1].isdigit()
    if rest and first in _LINKS and not is_estimate:
        return f"{predicate} {first}", rest
    return predicate, object_


def _tokens(spelling: str) -> list[str]:
    text = plain_words(spelling)
    text = _IRREGULAR_NEGATIVES.sub(lambda match: f"{_FULL_AUXILIARIES[match[1]]} not", text)
    tokens = text.replace("n't", " not").split()
    kept = [token for token in tokens if token not in words.IDLE_ADVERBS]
    # A final article is no article: `IS_A`, "contains vitamin a".
    return [token for token in kept[:-1] if token not in words.ARTICLES] + kept[-1:] or tokens


def _is_adverb(word: str, wordnet: WordNet) -> bool:
    return word in words.ADVERBS or (word.endswith("ly") and wordnet.is_mostly(word, "r"))


def _core(auxiliary: str, tokens: list[str], wordnet: WordNet) -> Phrase:
    """The verb, its voice and what follows it, given the last auxiliary before the tokens."""
    word, rest = (tokens[0], tuple(tokens[1:])) if tokens else ("", ())
    verbs = [] if word in _LINKS else wordnet.lemmas(word, "v") or _guess_verb(word, wordnet)
    past = [verb for verb in verbs if _is_past(word, verb, wordnet)]
    transitive = [verb for verb in past if wordnet.usage(verb).transitive]
    if auxiliary in words.BE:
        if transitive:
            return Phrase(transitive[0], rest, participle=word)
        if verbs and word.endswith("ing") and verbs[0] != word:
            return Phrase(verbs[0], rest)
        return Phrase("be", tuple(tokens))
    if auxiliary in words.HAVE:
        return Phrase(past[0], rest) if past else Phrase("have", tuple(tokens))
    if auxiliary:
        return Phrase(word, rest) if word in verbs else Phrase("do", tuple(tokens))
    if transitive and _is_bare_passive(transitive[0], rest, wordnet):
        return Phrase(transitive[0], rest, participle=word)
    if _lacks_copula(tokens, verbs, wordnet):
        return Phrase("be", tuple(tokens))
    if not rest:
        # An object follows, so "lay" is not the past of "lie".
        verbs.sort(key=lambda verb: wordnet.usage(verb).transitive < 0.1)
    return Phrase(verbs[0] if verbs else word, rest)


def _guess_verb(word: str, wordnet: WordNet) -> list[str]:
    """The base form of a regular verb that WordNet lacks: "upregulates", "co-founded"."""
    if wordnet.lemmas(word, "n") or word in wordnet.frequencies("a"):
        return []
    return [pattern.sub(ending, word) for pattern, ending in _ENDINGS if pattern.search(word)][:1]


def _is_past(word: str, verb: str, wordnet: WordNet) -> bool:
    if word == verb:
        return verb in words.UNCHANGED_PARTICIPLES
    irregular = word in wordnet.irregular_forms(verb) and not word.endswith(("ing", "s"))
    return irregular or word.endswith("ed")


def _is_bare_passive(verb: str, rest: tuple[str, ...], wordnet: WordNet) -> bool:
    """Whether a past form with no auxiliary is a passive: "owned by", "located in"."""
    if rest[-1:] == ("by",) and _LINKS.issuperset(rest):
        return wordnet.usage(verb).transitive > 0.1
    return bool(rest) and rest[0] in words.PREPOSITIONS and wordnet.usage(verb).intransitive < 0.3


def _lacks_copula(tokens: list[str], verbs: list[str], wordnet: WordNet) -> bool:
    """Whether the words are a noun or an adjective with its preposition: "part of"."""
    if len(tokens) < 2 or tokens[-1] not in words.PREPOSITIONS:
        return False
    if verbs:
        return tokens[-1] == "of" and tokens[0] in verbs and not wordnet.is_mostly(tokens[0], "v")
    return any(tokens[0] in wordnet.frequencies(pos) for pos in "na") or tokens[-1] == "of"
