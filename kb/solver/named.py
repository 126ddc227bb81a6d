"""The solver for predicates that go by name."""

import time

import numpy as np
import polars as pl

from kb.model import Solved
from kb.progress import Progress
from kb.settings import SolverSettings
from kb.solver import Problem, prepare, solve


def named_problem(weights: pl.DataFrame, unlisted: float) -> Problem:
    """The problem in a frame of `premise`, `hypothesis`, `swapped` and `weight`."""
    weights = weights.filter((pl.col("premise") != pl.col("hypothesis")) | pl.col("swapped"))
    ends = pl.concat([weights["premise"], weights["hypothesis"]])
    names = ends.unique().sort()
    nodes = ends.cast(pl.Enum(names)).to_physical().to_numpy().reshape(2, -1).T
    pairs = np.column_stack([nodes, weights["swapped"]]).astype(np.int64)
    return Problem.of(len(names), pairs, weights["weight"].to_numpy(), unlisted, names.to_list())


def solve_named(
    weights: pl.DataFrame, unlisted: float, settings: SolverSettings, progress: Progress
) -> Solved:
    problem = named_problem(weights, unlisted)
    prepare(settings, progress)
    start = time.perf_counter()
    solution = solve(problem, settings, progress)
    seconds = time.perf_counter() - start
    names = problem.names or ()
    return Solved(
        objective=round(float(solution.objectives.sum()), 6),
        bound=round(float(solution.bounds.sum()), 6),
        optimal=bool(solution.proven.all()),
        seconds=round(seconds, 4),
        edges=[
            (names[u], names[v], True) if swapped else (names[u], names[v])
            for u, v, swapped in sorted(solution.edges.tolist())
        ],
    )
