"""The transitive solver: pure functions from weights to edges."""

import numpy as np

from kb.arrays import as_pairs
from kb.errors import KbError
from kb.progress import Progress, silent
from kb.settings import SolverSettings
from kb.solver.components import decompose
from kb.solver.constraints import refuse_contradiction
from kb.solver.deadline import Deadline
from kb.solver.problem import FORBIDDEN, FORCED, Problem, Result, Solution

__all__ = ["FORBIDDEN", "FORCED", "Problem", "Solution", "prepare", "solve"]


def prepare(settings: SolverSettings, progress: Progress = silent) -> None:
    """Load the solver, which is no part of any time limit."""
    if settings.solver == "fast" or settings.time_limit is not None:  # `ilp` falls back on it
        from kb.solver import fast

        fast.prepare(progress)


def solve(
    problem: Problem, settings: SolverSettings, progress: Progress = silent, drafting: bool = False
) -> Solution:
    """The best transitive graph that the budget allows, component by component.

    `drafting` says that a component which takes an unlisted pair will be solved again.
    """
    if not problem.unlisted <= 0:
        raise KbError(f"The weight of unlisted pairs must be 0 or less, not {problem.unlisted}.")
    refuse_contradiction(problem)
    prepare(settings, progress)
    deadline = Deadline(settings.time_limit)
    # Small components go first, so that a time limit cuts only the large ones short.
    components = sorted(decompose(problem), key=lambda component: len(component.problem.pairs))
    parts = [component.problem for component in components]
    results = _solve_each(parts, deadline, settings, drafting, progress)
    component_of, edges = np.full(problem.size, -1), [as_pairs([])]
    for index, (component, result) in enumerate(zip(components, results, strict=True)):
        component_of[component.nodes] = index
        edges.append(component.restore(result.edges))
    objectives = np.array([result.objective for result in results])
    bounds = np.maximum([result.bound for result in results], objectives)
    return Solution(np.concatenate(edges), component_of, objectives, bounds)


def _solve_each(
    problems: list[Problem],
    deadline: Deadline,
    settings: SolverSettings,
    drafting: bool,
    progress: Progress,
) -> list[Result]:
    if settings.solver == "ilp":
        from kb.solver import ilp

        return ilp.solve_components(problems, deadline, settings.backend, progress)
    from kb.solver import fast

    return fast.solve_components(problems, deadline, drafting, settings.workers, progress)
