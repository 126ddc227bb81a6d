"""What `ask` and `infer` share: both voices of a predicate, and ISP's say on a rule."""

from collections.abc import Sequence
from typing import NamedTuple

from kb.language.predicates import parse
from kb.language.voice import other_voice
from kb.language.wordnet import WordNet
from kb.lookup.check import check_applications
from kb.lookup.names import decisions_about, find_predicate, match_predicates
from kb.model import Application, Method, Rule
from kb.settings import IspSettings
from kb.store import Store


class Voice(NamedTuple):
    """A stored predicate that says what was typed, with the arguments swapped or not."""

    name: str
    swapped: bool


def voices(store: Store, spelling: str, wordnet: WordNet) -> tuple[str, list[Voice]]:
    """The name for a spelling, and its stored voices. The one that was typed need not be stored."""

    def read() -> tuple[str, list[Voice]]:
        forms = other_voice(spelling, wordnet)
        names = match_predicates(store, [spelling, *forms], wordnet)
        name = names.get(spelling)
        others = sorted({names[form] for form in forms if form in names} - {name})
        if name is None and others:
            return str(parse(spelling, wordnet)), [Voice(other, True) for other in others]
        name = name or find_predicate(store, spelling, wordnet)
        if others and _only_rules_may_join(store, name, others):
            others = []
        return name, [Voice(name, False), *(Voice(other, True) for other in others)]

    return store.remember(("voices", spelling), read)


def _only_rules_may_join(store: Store, name: str, others: list[str]) -> bool:
    """The other voice would evade a curator's rejection, or lead from OWNS to a schema's OWNED."""
    if any(decision.verdict == "reject" for decision in decisions_about(store, name)):
        return True
    own = [name, *others]
    forms = {row["normal_form"] for row in store.query("find_predicates", keys=own)}
    return any(row["name"] not in own for row in store.query("find_predicates", keys=sorted(forms)))


def voice_rule(premise: str, hypothesis: str, method: Method) -> Rule:
    return Rule(premise, hypothesis, True, None, None, 1.0, method, "voice", None)


def admitted(
    store: Store,
    uses: Sequence[tuple[str, Rule | None, str]],
    settings: IspSettings,
    wordnet: WordNet,
) -> list[bool]:
    """Whether each rule may be applied between its two terms. ISP judges only what was learned."""
    doubtful = {
        place: Application(x, rule.premise, y, rule.hypothesis, rule.swapped)
        for place, (x, rule, y) in enumerate(uses)
        if rule and rule.basis not in ("voice", "curator")
    }
    verdicts = (
        check_applications(store, [*doubtful.values()], settings, wordnet) if doubtful else []
    )
    refused = {place for place, v in zip(doubtful, verdicts, strict=True) if v.valid is False}
    return [place not in refused for place in range(len(uses))]
