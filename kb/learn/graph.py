"""Berant et al. (2011): the most probable transitive graph for each pair of types."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy.special import expit

from kb.arrays import Floats, Pairs, converse, distinct_pairs, pair_keys
from kb.learn.background import Background
from kb.learn.classifier import train
from kb.learn.features import Features
from kb.learn.typed import TypedCorpus
from kb.progress import Progress, track
from kb.settings import Settings
from kb.solver import FORBIDDEN, FORCED, Problem, Solution, solve

_PAIRS_AT_ONCE = 100_000
# Just below 0, so that a pair which was never scored is not added for its own sake.
_HIGHEST_UNSCORED = -0.1


@dataclass(frozen=True)
class EntailmentGraphs:
    """`edges` has `premise` and `hypothesis` as nodes, `swapped`, `score`, `basis` and `proven`."""

    edges: pl.DataFrame
    figures: dict[str, object]


def learn_graphs(typed: TypedCorpus, settings: Settings, progress: Progress) -> EntailmentGraphs:
    progress("Training the classifier", 0, 1)
    features = Features(typed)
    classifier, examples = train(typed, features)
    background = Background(typed.corpus)
    progress("Training the classifier", 1, 1)

    def weigh(pairs: Pairs) -> Floats:
        """f(u, v) = log P / (1 - P) + log η, and then the background knowledge."""
        weights = classifier.log_odds(features(pairs)) + settings.graph.log_eta
        known = background.weigh(typed.untyped(pairs)) if settings.background else 0
        return (weights + known).round(6)

    pairs = _candidates(typed, background.forced, settings.graph.neighbours, progress)
    blocks = np.split(pairs, range(_PAIRS_AT_ONCE, len(pairs), _PAIRS_AT_ONCE))
    weights = np.concatenate([weigh(block) for block in track(blocks, "Scoring pairs", progress)])
    # A pair that was never scored is as likely as the prior says.
    unscored = min(settings.graph.log_eta, _HIGHEST_UNSCORED)
    problem, solution = solve_with_scoring(
        Problem(typed.nodes.height, pairs, weights, unscored),
        weigh,
        settings.graph.rounds,
        lambda part: solve(part, settings.solver, progress),
    )
    gaps = (solution.bounds - solution.objectives) / np.maximum(np.abs(solution.bounds), 1e-9)
    figures: dict[str, object] = {
        "training_examples": examples,
        "scored_pairs": len(problem.pairs),
        "positive_pairs": int((problem.weights > 0).sum()),
        "components": len(solution.proven),
        "components_proven": int(solution.proven.sum()),
        "worst_gap": round(float(gaps[~solution.proven].max(initial=0)), 6),
        "classifier": {"intercept": classifier.intercept, **classifier.weights},
    }
    return EntailmentGraphs(_edges(problem, solution), figures)


def solve_with_scoring(
    problem: Problem,
    weigh: Callable[[Pairs], Floats],
    rounds: int,
    solve_part: Callable[[Problem], Solution],
) -> tuple[Problem, Solution]:
    """Solve so that every edge of the answer has been scored.

    Pairs that transitivity adds are scored, and their components solved again. After `rounds`
    rounds, pairs that are still unscored are forbidden. Returns all scored pairs, and the answer.
    """
    pairs, weights = problem.pairs, problem.weights
    is_open, settled = np.ones(problem.size, dtype=bool), []
    for remaining in range(rounds, -1, -1):
        rows = is_open[pairs[:, 0]] & is_open[pairs[:, 1]]
        unlisted = problem.unlisted if remaining else FORBIDDEN
        solution = solve_part(Problem.of(problem.size, pairs[rows], weights[rows], unlisted))
        is_unscored = ~np.isin(pair_keys(solution.edges), pair_keys(pairs[rows]))
        unsettled = np.zeros(len(solution.objectives), dtype=bool)
        unsettled[solution.component_of[solution.edges[is_unscored, 0]]] = True
        settled.append(solution.only(~unsettled))
        if not unsettled.any():
            break
        is_open = np.isin(solution.component_of, np.flatnonzero(unsettled))
        wanted = solution.edges[is_unscored]
        pairs, weights = np.concatenate([pairs, wanted]), np.concatenate([weights, weigh(wanted)])
    return Problem.of(problem.size, pairs, weights), Solution.joined(settled)


def _candidates(typed: TypedCorpus, forced: Pairs, k: int, progress: Progress) -> Pairs:
    """Pairs worth scoring, both ways round: near by their arguments, or related by their words."""
    untyped, lexicon = typed.corpus.contexts, typed.corpus.lexicon
    sources: list[Callable[[], Pairs]] = [
        lambda: typed.contexts.nearest_by_pairs(k),
        lambda: typed.contexts.nearest_by_slots(k),
        lambda: typed.instances(untyped.nearest_by_pairs(k)),
        lambda: typed.instances(untyped.nearest_by_slots(k)),
        lambda: typed.instances(distinct_pairs(lexicon.entailments(), forced)),
    ]
    pairs = np.concatenate([find() for find in track(sources, "Finding candidates", progress)])
    return distinct_pairs(pairs, converse(pairs))


def _edges(problem: Problem, solution: Solution) -> pl.DataFrame:
    weights = problem.weigh(solution.edges)
    premise, hypothesis, swapped = solution.edges.T
    basis = np.select([weights == FORCED, weights > 0], ["voice", "evidence"], "transitivity")
    return pl.DataFrame(
        {
            "premise": premise,
            "hypothesis": hypothesis,
            "swapped": swapped == 1,
            "score": expit(weights).round(6),
            "basis": basis,
            "proven": solution.proven[solution.component_of[premise]],
        }
    )
