"""The fast exact solver. Importing it loads numba.

It reads the problem as covering: every conflict must be broken, at the least cost, and the answer
is the closure of the edges kept. See docs/solver.md.
"""

import math
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from kb.arrays import as_pairs
from kb.progress import Progress
from kb.solver.fast.kernel import is_loaded, on_compilation
from kb.solver.fast.search import Search
from kb.solver.problem import Problem, Result

# Work is counted in entries visited, of which one core does about 200 million a second.
BUDGET, BUDGET_PER_PAIR = 500_000_000, 3_000
_TURN = 40_000_000
_COMPILING = "Compiling the solver (first run only)"


def prepare(progress: Progress) -> None:
    """Load every kernel, or compile it and say so, by solving a problem that needs them all."""
    if is_loaded():
        return
    cycle = as_pairs([(node, (node + 1) % 5, 0) for node in range(5)])
    with on_compilation(lambda: progress(_COMPILING, 0, 1)) as compiled:
        Search(Problem(5, cycle, np.ones(5))).advance(math.inf, math.inf)
    if compiled:
        progress(_COMPILING, 1, 1)


def solve_components(
    problems: Sequence[Problem], deadline: float | None, workers: int, progress: Progress
) -> list[Result]:
    """The components take turns, so that under a time limit a hard one starves no other."""
    searches: dict[int, Search] = {}
    results: dict[int, Result] = {}

    def take_turn(index: int) -> None:
        problem = problems[index]
        search = searches.pop(index, None) or Search(problem)
        budget = BUDGET + BUDGET_PER_PAIR * len(problem.pairs) if deadline is None else math.inf
        can_go_on = search.advance(min(search.work + _TURN, budget), deadline or math.inf)
        if can_go_on and search.work < budget:
            searches[index] = search
        else:
            results[index] = search.result()

    with ThreadPoolExecutor(workers) as pool:
        waiting = list(range(len(problems)))
        while waiting:
            for _ in (pool.map if min(workers, len(waiting)) > 1 else map)(take_turn, waiting):
                progress("Solving", len(results), len(problems))
            waiting = sorted(searches)
    return [results[index] for index in range(len(problems))]
