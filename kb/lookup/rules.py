"""Predicates by any spelling, and their rules."""

import difflib
from collections.abc import Collection
from dataclasses import replace

from kb.errors import UnknownPredicateError
from kb.language.matching import PredicateMatcher, lookup_keys
from kb.language.wordnet import WordNet
from kb.model import Method, Rule
from kb.store import Row, Store

_ALL = 2**31
_SUGGEST_AMONG = 20_000


def match_predicates(store: Store, spellings: Collection[str], wordnet: WordNet) -> dict[str, str]:
    """The stored name for each spelling that has one."""
    keys = {key for spelling in spellings for key in lookup_keys(spelling, wordnet)}
    matcher = PredicateMatcher(store.query("find_predicates", keys=sorted(keys)), wordnet)
    return {spelling: name for spelling in spellings if (name := matcher.match(spelling))}


def find_predicate(store: Store, spelling: str, wordnet: WordNet) -> str:
    """The stored name, or an error with the nearest ones."""
    if name := match_predicates(store, [spelling], wordnet).get(spelling):
        return name
    names = [row["name"] for row in store.query("predicates", limit=_SUGGEST_AMONG)]
    nearest = difflib.get_close_matches(lookup_keys(spelling, wordnet)[1], names, n=5, cutoff=0.5)
    hint = f"The {'nearest' if nearest else 'commonest'} are: {', '.join(nearest or names[:5])}."
    raise UnknownPredicateError(f"There is no predicate {spelling!r}. {hint if names else ''}")


def best_rules(store: Store, method: Method, limit: int | None) -> list[Rule]:
    rows = store.query(f"{method}_rules", limit=_ALL if limit is None else limit)
    return list(map(_rule, rows))


def rules_about(store: Store, method: Method, predicate: str, wordnet: WordNet) -> list[Rule]:
    """The rules with this premise or hypothesis, the best first."""
    if method == "listed":
        rules = _listed_about(store, predicate, wordnet)
    else:
        rules = list(map(_rule, store.query(f"{method}_rules_about", predicate=predicate)))
    return sorted(rules, key=lambda rule: (-rule.score, str(rule)))


def _listed_about(store: Store, predicate: str, wordnet: WordNet) -> list[Rule]:
    """Loaded rules, under the stored names of their predicates. Their types are not ours."""
    listed = list(
        map(_rule, store.query("listed_rules_about", keys=lookup_keys(predicate, wordnet)))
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


def _rule(row: Row) -> Rule:
    untyped: Row = dict.fromkeys(("type_x", "type_y", "proven"))
    return Rule(**untyped | row)
