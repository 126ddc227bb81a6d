"""Answers a question from stored facts, directly or through one rule."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import compress

from kb.errors import KbError
from kb.language.terms import term_key
from kb.language.wordnet import WordNet
from kb.lookup.applying import admitted, voice_rule, voices
from kb.lookup.rules import rules_into
from kb.model import Answer, Fact, Method, Rule
from kb.settings import IspSettings
from kb.store import Row, Store

UNKNOWN = "?"
Support = tuple[Row, Rule | None]
"""A fact, and the rule that it needs."""


def ask(
    store: Store,
    question: tuple[str, str, str],
    method: Method,
    settings: IspSettings,
    wordnet: WordNet,
) -> list[Answer]:
    """Each answer once, with its best support. The graphs are transitive, so one rule is enough."""
    x, spelling, y = question
    if x == y == UNKNOWN:
        raise KbError(f'Name one of the two terms, as in: kb ask "?" "{spelling}" TERM')
    asked, stored = voices(store, spelling, wordnet)
    rules = {name: rules_into(store, method, name, wordnet) for name, _ in stored}
    premises = sorted({*rules, *(rule.premise for each in rules.values() for rule in each)})
    facts = store.query("facts_about", key=term_key(y if x == UNKNOWN else x), predicates=premises)
    supports = [
        (fact, rule, is_turned)
        for name, is_turned in stored
        for fact, rule in _supports(facts, name, rules[name], (y, x) if is_turned else (x, y))
    ]
    types = _types(store, [fact for fact, rule, _ in supports if rule and rule.type_x])
    supports = [(f, rule, t) for f, rule, t in supports if not rule or _has_types(f, rule, types)]
    # The other voice only adds the facts that the first did not reach.
    reached = {id(fact) for fact, _, is_turned in supports if not is_turned}
    supports = [(f, rule, t) for f, rule, t in supports if not (t and id(f) in reached)]
    uses = [(fact["subject"], rule, fact["object"]) for fact, rule, _ in supports]
    answers = []
    for row, rule, is_turned in compress(supports, admitted(store, uses, settings, wordnet)):
        if is_turned and rule:
            rule = replace(rule, hypothesis=asked, swapped=not rule.swapped)
        elif is_turned:
            rule = voice_rule(row["predicate"], asked, method)
        answers.append(_answer(x, y, row, rule))
    best: dict[str, Answer] = {}
    for answer in sorted(answers, key=_rank):
        best.setdefault(term_key(answer.answer), answer)
    return list(best.values())


def _supports(
    facts: list[Row], predicate: str, rules: list[Rule], terms: tuple[str, str]
) -> Iterator[Support]:
    """Each fact that has the terms in the right places for the predicate or one of its rules."""
    known = [(place, term_key(term)) for place, term in enumerate(terms) if term != UNKNOWN]
    by_premise: dict[str, list[Rule | None]] = defaultdict(list, {predicate: [None]})
    for each in rules:
        by_premise[each.premise].append(each)
    for fact in facts:
        keys = fact["subject_key"], fact["object_key"]
        fits = [all(keys[place ^ swapped] == key for place, key in known) for swapped in (0, 1)]
        for rule in by_premise[fact["predicate"]]:
            if fits[bool(rule and rule.swapped)]:
                yield fact, rule


def _types(store: Store, facts: list[Row]) -> dict[str, set[str]]:
    """The types of the terms that their own fact gives none."""
    terms = {f[end] for f in facts for end in ("subject", "object") if f[f"{end}_type"] is None}
    types = defaultdict(set)
    for row in store.query("term_types", names=sorted(terms)) if terms else ():
        types[row["term"]].add(row["type"])
    return types


def _has_types(fact: Row, rule: Rule, types: dict[str, set[str]]) -> bool:
    def has(end: str, own: str | None, wanted: str | None) -> bool:
        return wanted == own if own else wanted in types[fact[end]]

    return rule.type_x is None or (
        has("subject", fact["subject_type"], rule.type_x)
        and has("object", fact["object_type"], rule.type_y)
    )


def _answer(x: str, y: str, row: Row, rule: Rule | None) -> Answer:
    first, second = row["subject"], row["object"]
    if rule and rule.swapped:
        first, second = second, first
    fact = Fact(row["subject"], row["spelling"], row["object"], row["sentence"])
    answer = first if x == UNKNOWN else second if y == UNKNOWN else "yes"
    return Answer(answer, fact, rule, rule.score if rule else 1.0)


def _rank(answer: Answer) -> tuple[object, ...]:
    """The surest first, and a fact with a sentence before one without. Ties break by name."""
    fact, rule = answer.fact, answer.rule
    return (
        *(-answer.score, rule is not None, answer.answer, fact.sentence is None),
        *(str(fact), fact.sentence or "", str(rule)),
    )
