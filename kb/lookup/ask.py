"""Answers a question from stored facts, directly or through one rule."""

from collections import defaultdict
from collections.abc import Iterator

from kb.errors import KbError
from kb.language.terms import term_key
from kb.language.wordnet import WordNet
from kb.lookup.check import check_applications
from kb.lookup.rules import rules_about
from kb.model import Answer, Application, Fact, Method, Rule
from kb.settings import IspSettings
from kb.store import Row, Store

UNKNOWN = "?"


def ask(
    store: Store,
    question: tuple[str, str, str],
    method: Method,
    settings: IspSettings,
    wordnet: WordNet,
) -> list[Answer]:
    """Each answer once, with its best support. The graphs are transitive, so one rule is enough."""
    x, predicate, y = question
    if x == y == UNKNOWN:
        raise KbError(f'Name one of the two terms, as in: kb ask "?" "{predicate}" TERM')
    rules = [
        rule
        for rule in rules_about(store, method, predicate, wordnet)
        if rule.hypothesis == predicate
    ]
    premises = sorted({predicate, *(rule.premise for rule in rules)})
    facts = store.query("facts_about", key=term_key(y if x == UNKNOWN else x), predicates=premises)

    direct = [(fact, None) for fact in facts if fact["predicate"] == predicate]
    answers = [
        answer
        for fact, rule in [*direct, *_applicable(store, facts, rules)]
        if (answer := _answer(x, y, fact, rule))
    ]
    inferred = {
        answer: Application(
            answer.fact.subject, rule.premise, answer.fact.object, predicate, rule.swapped
        )
        for answer in answers
        if (rule := answer.rule)
    }
    verdicts = (
        check_applications(store, list(inferred.values()), settings, wordnet) if inferred else []
    )
    rejected = {a for a, verdict in zip(inferred, verdicts, strict=True) if verdict.valid is False}

    best: dict[str, Answer] = {}
    for answer in sorted(set(answers) - rejected, key=_rank):
        best.setdefault(term_key(answer.answer), answer)
    return list(best.values())


def _applicable(store: Store, facts: list[Row], rules: list[Rule]) -> Iterator[tuple[Row, Rule]]:
    """Each fact with each rule for its predicate and its types."""
    if not (facts and rules):
        return
    types, by_premise = defaultdict(set), defaultdict(list)
    terms = {fact[end] for fact in facts for end in ("subject", "object")}
    for row in store.query("term_types", names=sorted(terms)):
        types[row["term"]].add(row["type"])
    for rule in rules:
        by_premise[rule.premise].append(rule)
    for fact in facts:
        of_x, of_y = (
            {fact[f"{end}_type"]} - {None} or types[fact[end]] for end in ("subject", "object")
        )
        for rule in by_premise[fact["predicate"]]:
            if rule.type_x is None or (rule.type_x in of_x and rule.type_y in of_y):
                yield fact, rule


def _answer(x: str, y: str, row: Row, rule: Rule | None) -> Answer | None:
    first, second = row["subject"], row["object"]
    if rule and rule.swapped:
        first, second = second, first
    if any(a != UNKNOWN and term_key(a) != term_key(b) for a, b in ((x, first), (y, second))):
        return None
    fact = Fact(row["subject"], row["spelling"], row["object"], row["sentence"])
    answer = first if x == UNKNOWN else second if y == UNKNOWN else "yes"
    return Answer(answer, fact, rule, rule.score if rule else 1.0)


def _rank(answer: Answer) -> tuple[object, ...]:
    lacks_sentence = answer.fact.sentence is None
    return -answer.score, answer.rule is not None, answer.answer, lacks_sentence, repr(answer)
