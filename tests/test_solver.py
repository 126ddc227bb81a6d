import random
from itertools import combinations, product

import numpy as np
import pytest
from helpers import closure

from kb import KbError, KnowledgeBase, SolverSettings
from kb.arrays import as_pairs
from kb.errors import ContradictionError
from kb.solver import FORBIDDEN, FORCED, Problem, ilp, solve


def random_weights(rng, size, density, reversed_edges=True, constraints=0.15):
    def weight():
        if rng.random() < constraints:
            return rng.choice([FORCED, FORBIDDEN, FORBIDDEN])
        return round(rng.gauss(0, 2), 2)

    pairs = product(range(size), range(size), (0, 1) if reversed_edges else (0,))
    return {(u, v, s): weight() for u, v, s in pairs if (u != v or s) and rng.random() < density}


def problem_of(size, weights, unlisted):
    return Problem.of(size, as_pairs(list(weights)), np.array(list(weights.values())), unlisted)


def total(edges, weights, unlisted):
    return sum(w for edge in edges if (w := weights.get(edge, unlisted)) != FORCED)


def brute_force(weights, unlisted):
    """The best closure of any set of positive edges; -inf if the constraints contradict."""
    forced = [edge for edge, weight in weights.items() if weight == FORCED]
    free = [edge for edge, weight in weights.items() if 0 < weight < FORCED]
    subsets = (subset for k in range(len(free) + 1) for subset in combinations(free, k))
    return max(total(closure([*forced, *subset]), weights, unlisted) for subset in subsets)


def assert_sound(solution, weights, unlisted):
    edges = set(map(tuple, solution.edges.tolist()))
    assert len(edges) == len(solution.edges)
    assert edges == closure(edges)
    assert edges >= {edge for edge, weight in weights.items() if weight == FORCED}
    assert solution.objectives.sum() == pytest.approx(total(edges, weights, unlisted))
    assert solution.objectives.sum() > FORBIDDEN


@pytest.mark.parametrize("seed", range(120))
def test_agrees_with_brute_force(seed):
    rng = random.Random(seed)
    size, unlisted = rng.randint(2, 5), rng.choice([0, -0.5, -2, FORBIDDEN])
    reversed_edges = seed % 3 > 0
    weights = random_weights(rng, size, 13 / (size * size * (1 + reversed_edges)), reversed_edges)
    problem, optimum = problem_of(size, weights, unlisted), brute_force(weights, unlisted)
    if optimum == FORBIDDEN:
        with pytest.raises(ContradictionError):
            solve(problem, SolverSettings())
        return

    solution = solve(problem, SolverSettings())
    assert_sound(solution, weights, unlisted)
    assert solution.objectives.sum() == pytest.approx(optimum)
    assert solution.proven.all()

    hurried = solve(problem, SolverSettings(time_limit=0))
    assert_sound(hurried, weights, unlisted)
    assert hurried.objectives.sum() - 1e-9 <= optimum <= hurried.bounds.sum() + 1e-9


def test_a_component_over_its_budget_is_transitive_and_unproven(monkeypatch):
    monkeypatch.setattr(ilp, "MAX_CONSTRAINTS", 10)
    weights = random_weights(random.Random(0), 12, 0.8, constraints=0)
    solution = solve(problem_of(12, weights, -1), SolverSettings("ilp"))
    assert_sound(solution, weights, -1)
    assert solution.objectives.sum() > 0
    assert not solution.proven.any()


def test_transitivity_holds_through_a_symmetry_loop(write):
    rows = [("premise", "hypothesis", "weight", "swapped"), ("wed", "marry", 3, 0)]
    solved = KnowledgeBase.solve(write([*rows, ("marry", "marry", 2, 1)]), unlisted=-1)
    assert solved.edges == [("marry", "marry", True), ("wed", "marry"), ("wed", "marry", True)]
    assert (solved.objective, solved.bound, solved.optimal) == (4, 4, True)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([("a", "b", "nan")], "line 1: the weight 'nan' is not a number"),
        ([("a", "b", 1), ("a", "b", 2)], "line 2: the premise 'a' has this hypothesis twice"),
        ([("a", "b", "inf"), ("b", "c", "inf"), ("a", "c", "-inf")], "a ⇒ b ⇒ c imply a ⇒ c"),
    ],
)
def test_bad_weights_get_clear_errors(write, rows, message):
    with pytest.raises(KbError, match=message):
        KnowledgeBase.solve(write(rows), unlisted=-1)


def test_another_pulp_backend(write):
    path = write([("a", "b", 2), ("b", "c", 3)])
    settings = SolverSettings("ilp", backend="PULP_CBC_CMD")
    assert KnowledgeBase.solve(path, unlisted=-4, settings=settings).edges == [("b", "c")]
    with pytest.raises(KbError, match=r"--backend one of: .*HiGHS"):
        KnowledgeBase.solve(path, settings=SolverSettings("ilp", backend="nonesuch"))
