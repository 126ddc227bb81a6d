"""LEDIR against its baselines: four tags where both directions are labelled, or else yes or no."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from typing import get_args

import numpy as np
import polars as pl

from kb.arrays import Ints
from kb.evaluation.bench import Bench
from kb.evaluation.items import learned, node_pairs
from kb.evaluation.trial import Answers, Coverage, System, Trial, filter_rates, guesses
from kb.learn.ledir import Direction, Judgement, direction, judge, within_background
from kb.settings import LedirSettings, RelationalModel

TAGS = ("none", "forward", "backward", "both")
GRID = {
    "alpha": [round(0.05 * step, 2) for step in range(20)],
    "beta": [1.0, 1.25, 1.5, 2.0, 3.0, 4.0, 6.0, 10.0],
}
_FORWARD, _BACKWARD, _BOTH = 1, 2, 3
_ANSWERS = {tag: TAGS.index(tag) if tag in TAGS else 0 for tag in Direction}
_RULE = ("premise", "hypothesis", "swapped", "is_dev")


def ledir_trial(bench: Bench, items: pl.DataFrame, inventories: Sequence[str]) -> Trial:
    """As in the paper, on rules between predicates of the corpus. To abstain is to say `none`."""
    candidates = tagged(items)
    has_tags = not candidates.is_empty()
    candidates = candidates if has_tags else items.with_columns(truth="label")
    known = learned(candidates)
    pairs, tags = node_pairs(known), TAGS if has_tags else ("no", "yes")
    asked = len(tags) - 1
    possible = within_background([Direction.BOTH] * len(pairs), pairs, bench.background)
    allowed = {False: asked, True: asked & _answers(possible)}

    development = known.filter("is_dev") if known["is_dev"].any() else known
    commonest = np.bincount(development["truth"].cast(pl.Int64), minlength=1).argmax()
    support = bench.corpus.predicates["support"].to_numpy()[pairs[:, :2]]
    systems = [
        System.fixed("random", guesses(len(pairs), len(tags))),
        System.fixed("most frequent", np.full(len(pairs), commonest)),
        System.fixed("DIRT", np.full(len(pairs), asked)),
        System.fixed("rarer implies more frequent", asked & _by_size(*support.T)),
    ]
    for inventory in inventories if len(pairs) else ():
        preferences = bench.preferences(inventory, set(pairs[:, :2].ravel().tolist()))
        for model, background in product(get_args(RelationalModel), allowed):
            settings = replace(bench.settings.ledir, model=model)
            system = _system(judge(pairs, preferences, settings), settings, allowed[background])
            systems.append(replace(system, inventory=inventory, background=background))
    rates = tag_rates if has_tags else filter_rates
    return Trial("ledir", known, systems, Coverage(known, candidates), rates, tags)


def tagged(items: pl.DataFrame) -> pl.DataFrame:
    """One row for each rule with its converse, or none unless most rules have their converse.

    Which of the two is `forward` goes by the alphabet, as a file's order may give the tag away.
    """
    holds = pl.col("label").mean() > 0.5
    rules = items.group_by(_RULE, maintain_order=True).agg(pl.exclude("label").first(), holds)
    converses = rules.select(
        "swapped", "is_dev", premise="hypothesis", hypothesis="premise", back="label"
    )
    both = rules.join(converses, on=_RULE, maintain_order="left")
    shares = [
        both.filter(is_dev=part).height / rules.filter(is_dev=part).height
        for part in set(rules["is_dev"])
    ]
    both = both.filter(pl.col("premise") < pl.col("hypothesis"), min(shares) >= 0.5)
    return both.with_columns(truth=_FORWARD * pl.col("label") + _BACKWARD * pl.col("back"))


def tag_rates(answers: Answers, truth: Ints) -> dict[str, float]:
    """Accuracy of the tag; of plausible or not; and of the direction, where both say plausible."""
    is_right, are_plausible = answers == truth, (answers > 0) & (truth > 0)
    return {
        "accuracy": float(is_right.mean()),
        "plausibility": float(((answers > 0) == (truth > 0)).mean()),
        "direction": float(is_right[are_plausible].sum() / max(are_plausible.sum(), 1)),
    }


def _system(judgement: Judgement, settings: LedirSettings, allowed: Answers | int) -> System:
    columns = judgement.size_p, judgement.size_q, judgement.overlap
    distinct, position = np.unique(np.column_stack(columns), axis=0, return_inverse=True)
    rows = distinct.tolist()

    def answer(alpha: float, beta: float) -> Answers:
        tried = replace(settings, alpha=alpha, beta=beta)
        tags = [direction(size_p, size_q, overlap, tried) for size_p, size_q, overlap in rows]
        return np.asarray(allowed & _answers(tags)[position])

    return System(settings.model, answer, GRID, {"alpha": settings.alpha, "beta": settings.beta})


def _answers(tags: list[Direction]) -> Answers:
    return np.array([_ANSWERS[tag] for tag in tags], dtype=np.int64)


def _by_size(premise: Ints, hypothesis: Ints) -> Answers:
    return np.select([premise < hypothesis, premise > hypothesis], [_FORWARD, _BACKWARD], _BOTH)
