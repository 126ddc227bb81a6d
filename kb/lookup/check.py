"""ISP on stored preferences. However many rows there are, it takes three queries."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from functools import cache

from kb import isp
from kb.isp import ANY, Argument, Preference, RuleFilter
from kb.language.terms import guess_head, term_key
from kb.language.wordnet import WordNet, is_synset_name
from kb.lookup.rules import match_predicates
from kb.model import Application, Verdict
from kb.settings import IspSettings
from kb.store import Store


def check_as_spelled(
    store: Store, rows: Sequence[Application], settings: IspSettings, wordnet: WordNet
) -> list[Verdict]:
    """A verdict for each row, whose predicates may be in any spelling, or unknown."""
    names = match_predicates(store, {s for r in rows for s in (r.premise, r.hypothesis)}, wordnet)
    known = {
        row: Application(row.x, names[row.premise], row.y, names[row.hypothesis], row.swapped)
        for row in rows
        if row.premise in names and row.hypothesis in names
    }
    found = check_applications(store, list(known.values()), settings, wordnet)
    verdicts = dict(zip(known, found, strict=True))

    def unknown(row: Application) -> Verdict:
        spelling = row.hypothesis if row.premise in names else row.premise
        return Verdict(None, f"there is no predicate {spelling!r}")

    return [verdicts.get(row) or unknown(row) for row in rows]


def check_applications(
    store: Store, applications: Sequence[Application], settings: IspSettings, wordnet: WordNet
) -> list[Verdict]:
    """A verdict for each application, whose predicates go by their stored names."""
    names = sorted({name for a in applications for name in (a.premise, a.hypothesis)})
    scores, evidence = _preferences(store, names, joint=settings.filter == "jim")
    classes = _classes(store, {term for a in applications for term in (a.x, a.y)})

    @cache
    def rule_filter(premise: str, hypothesis: str, swapped: bool) -> RuleFilter:
        shared = isp.intersect(scores[premise], scores[hypothesis], swapped)
        admitted = isp.top(isp.rank(shared, settings.ranking), settings.tau)
        return RuleFilter(admitted, min(evidence[premise], evidence[hypothesis]), settings)

    @cache
    def prefers_synsets(predicate: str) -> bool:
        return any(is_synset_name(name) for pair in scores[predicate] for name in pair)

    @cache
    def argument(term: str, may_guess: bool) -> Argument:
        """WordNet classes an unseen term, unless the preferences are in other classes."""
        if term not in classes and may_guess and (head := guess_head(term, wordnet)):
            return Argument(term, head.classes(wordnet) | head.types(wordnet))
        return Argument(term, classes.get(term, ()))

    return [
        rule_filter(premise, hypothesis, swapped).check(
            argument(x, prefers_synsets(premise)), argument(y, prefers_synsets(premise))
        )
        for x, premise, y, hypothesis, swapped in applications
    ]


def _preferences(
    store: Store, names: list[str], joint: bool
) -> tuple[dict[str, dict[Preference, float]], dict[str, int]]:
    """Each predicate's scores, and how many of its tuples have a class in the emptier slot."""
    scores: dict[str, dict[Preference, float]] = {name: {} for name in names}
    classed: Counter[tuple[str, str]] = Counter()
    for row in store.query("preferences", predicates=names):
        classed[row["predicate"], row["slot"]] += row["score"] * row["predicate_support"]
        if not joint:
            preference = (row["class"], ANY) if row["slot"] == "x" else (ANY, row["class"])
            scores[row["predicate"]][preference] = row["score"]
    for row in store.query("joint_preferences", predicates=names) if joint else ():
        scores[row["predicate"]][row["class_x"], row["class_y"]] = row["score"]
    return scores, {name: round(min(classed[name, "x"], classed[name, "y"])) for name in names}


def _classes(store: Store, terms: Collection[str]) -> dict[str, set[str]]:
    """The classes of each stored term; one spelled otherwise has those of all its spellings."""
    keys = {term: term_key(term) for term in terms}
    by_name: dict[str, set[str]] = defaultdict(set)
    by_key: dict[str, set[str]] = defaultdict(set)
    for row in store.query("term_classes", keys=sorted(set(keys.values()))):
        found = {row["class"]} - {None}
        by_name[row["term"]] |= found
        by_key[row["key"]] |= found
    return {term: by_name.get(term, by_key[key]) for term, key in keys.items() if key in by_key}
