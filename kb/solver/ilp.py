"""Berant, Dagan and Goldberger's (2011) incremental integer linear program, in PuLP."""

import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

import pulp

from kb.arrays import as_pairs
from kb.errors import KbError
from kb.solver.problem import FORBIDDEN, FORCED, Problem, Result

Edge = tuple[int, int, int]

# The budget for one component when no time limit is given.
MAX_CONSTRAINTS, MAX_ROUNDS, MAX_BRANCHES = 5_000, 20, 100


def solve_ilp(problem: Problem, deadline: float | None, backend: str) -> Result:
    """Solve with no transitivity constraints, add those that are violated, and repeat.

    Each round solves a relaxation, so its optimum is a bound even if the budget runs out.
    """
    weights = dict(zip(map(tuple, problem.pairs.tolist()), problem.weights.tolist(), strict=True))
    chosen = {edge for edge, weight in weights.items() if weight > 0}
    bound = problem.objective(as_pairs(sorted(chosen)))
    model = pulp.LpProblem("entailment_graph", pulp.LpMaximize)
    variables: dict[Edge, Any] = {}

    def indicator(edge: Edge) -> Any:
        weight = weights.get(edge, problem.unlisted)
        if weight in (FORCED, FORBIDDEN):
            return int(weight == FORCED)
        if edge not in variables:
            variables[edge] = model.add_variable("x_{}_{}_{}".format(*edge), cat=pulp.LpBinary)
        return variables[edge]

    rounds = constraints = 0
    while violated := list(islice(violations(chosen), None if deadline else MAX_CONSTRAINTS + 1)):
        rounds, constraints = rounds + 1, constraints + len(violated)
        if deadline is None and (rounds > MAX_ROUNDS or constraints > MAX_CONSTRAINTS):
            break
        for first, second, implied in violated:
            model += indicator(first) + indicator(second) - indicator(implied) <= 1
        model.setObjective(
            pulp.LpAffineExpression(
                (x, weights.get(edge, problem.unlisted)) for edge, x in variables.items()
            )
        )
        if not _optimise(model, deadline, backend):
            break
        chosen -= variables.keys()
        chosen |= {edge for edge, x in variables.items() if (x.value() or 0) > 0.5}
        bound = problem.objective(as_pairs(sorted(chosen)))
    edges = as_pairs(sorted(chosen))
    if not violated:
        return Result(edges, bound, bound)
    from kb.solver.fast.closure import greedy_closure  # loads numba

    edges = greedy_closure(problem, preferred=edges)
    return Result(edges, problem.objective(edges), bound)


def violations(edges: Iterable[Edge]) -> Iterator[tuple[Edge, Edge, Edge]]:
    """Each two edges in a row whose composition is missing, and that missing edge.

    With direct edges X and reversed edges Y, these are the paper's four constraints:
    XX ⇒ X, XY ⇒ Y, YX ⇒ Y and YY ⇒ X.

    >>> list(violations({(0, 1, 0), (1, 1, 1)}))
    [((0, 1, 0), (1, 1, 1), (0, 1, 1))]
    """
    present = set(edges)
    leaving = defaultdict(list)
    for edge in sorted(present):
        leaving[edge[0]].append(edge)
    for first in sorted(present):
        for second in leaving[first[1]]:
            u, w, swapped = implied = first[0], second[1], first[2] ^ second[2]
            if implied not in present and (u != w or swapped):
                yield first, second, implied


def _optimise(model: Any, deadline: float | None, backend: str) -> bool:
    """Whether the backend proved an optimum within the budget."""
    options: dict[str, Any] = {"msg": False, "gapRel": 0}
    if deadline is not None:
        options["timeLimit"] = deadline - time.monotonic()
        if options["timeLimit"] <= 0:
            return False
    elif backend == "HiGHS":
        options["mip_max_nodes"] = MAX_BRANCHES
    try:
        model.solve(pulp.getSolver(backend, **options))
    except pulp.PulpSolverError:
        available = ", ".join(pulp.listSolvers(onlyAvailable=True))
        raise KbError(f"PuLP cannot run {backend}. Give --backend one of: {available}.") from None
    return bool(model.sol_status == pulp.LpSolutionOptimal)
