"""The transitive solver: pure functions from weights to edges."""

import time

import numpy as np

from kb.arrays import as_pairs
from kb.errors import KbError
from kb.progress import Progress, silent, track
from kb.settings import SolverSettings
from kb.solver.components import decompose
from kb.solver.constraints import refuse_contradiction
from kb.solver.ilp import solve_ilp
from kb.solver.problem import FORBIDDEN, FORCED, Problem, Solution

__all__ = ["FORBIDDEN", "FORCED", "Problem", "Solution", "solve"]


def solve(problem: Problem, settings: SolverSettings, progress: Progress = silent) -> Solution:
    """The best transitive graph that the budget allows, component by component."""
    if not problem.unlisted <= 0:
        raise KbError(f"The weight of unlisted pairs must be 0 or less, not {problem.unlisted}.")
    deadline = None if settings.time_limit is None else time.monotonic() + settings.time_limit
    refuse_contradiction(problem)
    # Small components go first, so that a time limit cuts only the large ones short.
    components = sorted(decompose(problem), key=lambda component: len(component.problem.pairs))
    edges, objectives, bounds = [], [], []
    component_of = np.full(problem.size, -1)
    for index, component in enumerate(track(components, "Solving", progress)):
        component_of[component.nodes] = index
        result = solve_ilp(component.problem, deadline, settings.backend)
        edges.append(component.restore(result.edges))
        objectives.append(component.problem.objective(result.edges))
        bounds.append(result.bound)
    return Solution(
        np.concatenate([as_pairs([]), *edges]),
        component_of,
        np.array(objectives),
        np.maximum(bounds, objectives),
    )
