"""The stored rules, by method."""

from dataclasses import replace

from kb.language.matching import lookup_keys
from kb.language.wordnet import WordNet
from kb.lookup.names import match_predicates
from kb.model import Method, Rule
from kb.store import Row, Store

_ALL = 2**31
_UNTYPED: Row = dict.fromkeys(("type_x", "type_y", "proven"))


def best_rules(store: Store, method: Method, limit: int | None) -> list[Rule]:
    rows = store.query(f"{method}_rules", limit=_ALL if limit is None else limit)
    return list(map(as_rule, rows))


def rules_about(store: Store, method: Method, predicate: str, wordnet: WordNet) -> list[Rule]:
    """The rules with this premise or hypothesis, the best first."""
    if method == "listed":
        return sorted(_listed_about(store, predicate, wordnet), key=best_first)
    rows = store.query(f"{method}_rules_about", predicate=predicate)
    return sorted(map(as_rule, rows), key=best_first)


def rules_into(store: Store, method: Method, predicate: str, wordnet: WordNet) -> list[Rule]:
    if method == "graph":
        return list(map(as_rule, store.query("what_implies", predicate=predicate)))
    return [r for r in rules_about(store, method, predicate, wordnet) if r.hypothesis == predicate]


def rules_from(store: Store, method: Method, predicate: str, wordnet: WordNet) -> list[Rule]:
    if method == "graph":
        return list(map(as_rule, store.query("what_follows", predicate=predicate)))
    return [r for r in rules_about(store, method, predicate, wordnet) if r.premise == predicate]


def as_rule(row: Row) -> Rule:
    return Rule(**row) if "proven" in row else Rule(**_UNTYPED | row)


def best_first(rule: Rule) -> tuple[object, ...]:
    return -rule.score, rule.premise, rule.hypothesis, rule.swapped, rule.type_x, rule.type_y


def _listed_about(store: Store, predicate: str, wordnet: WordNet) -> list[Rule]:
    """Loaded rules, under the stored names of their predicates. Their types are not ours."""
    listed = list(
        map(as_rule, store.query("listed_rules_about", keys=lookup_keys(predicate, wordnet)))
    )
    names = match_predicates(store, {s for r in listed for s in (r.premise, r.hypothesis)}, wordnet)
    named = {
        replace(
            rule,
            premise=names.get(rule.premise, rule.premise),
            hypothesis=names.get(rule.hypothesis, rule.hypothesis),
            type_x=None,
            type_y=None,
        )
        for rule in listed
    }
    return [rule for rule in named if predicate in (rule.premise, rule.hypothesis)]
