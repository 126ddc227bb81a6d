"""Predicates by any spelling, and their rules."""

import difflib
from collections.abc import Collection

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


def rules_about(store: Store, method: Method, predicate: str) -> list[Rule]:
    """The rules with this premise or hypothesis, the best first."""
    rules = map(_rule, store.query(f"{method}_rules_about", predicate=predicate))
    return sorted(rules, key=lambda rule: (-rule.score, str(rule)))


def _rule(row: Row) -> Rule:
    untyped: Row = dict.fromkeys(("type_x", "type_y", "proven"))
    return Rule(**untyped | row)
