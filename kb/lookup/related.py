"""A predicate's rules as a person reads them: synonyms, inverses, and the two directions."""

from collections import defaultdict

from kb.findings import Link, Related
from kb.model import Rule


def relate(predicate: str, rules: list[Rule]) -> Related:
    """Two rules that are each other's converse count as one, with the lower score."""
    scores = {rule.pair: rule.score for rule in rules}
    links: dict[tuple[str, str, bool], list[tuple[float, tuple[str | None, ...]]]] = defaultdict(
        list
    )
    for rule in rules:
        back = scores.get(rule.converse)
        if rule.premise == predicate:
            kind = "implies" if back is None else "inverses" if rule.swapped else "synonyms"
            score = rule.score if back is None else min(rule.score, back)
            links[kind, rule.hypothesis, rule.swapped].append((score, rule.types))
        elif back is None:
            links["implied_by", rule.premise, rule.swapped].append(
                (rule.score, rule.hypothesis_types)
            )
    kinds: dict[str, list[Link]] = {
        k: [] for k in ("synonyms", "inverses", "implies", "implied_by")
    }
    for (kind, other, swapped), found in links.items():
        found.sort(key=lambda each: (-each[0], each[1]))
        types = [(x, y) for _, (x, y) in found if x and y]
        kinds[kind].append(Link(other, swapped, found[0][0], types))
    for each in kinds.values():
        each.sort(key=lambda link: (-link.score, link.predicate, link.swapped))
    return Related(predicate, **kinds)
