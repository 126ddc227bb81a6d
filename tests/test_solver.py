import random
import tracemalloc
from itertools import combinations, product

import numpy as np
import pytest
from helpers import closure, run_kb

from kb import KbError, KnowledgeBase, SolverSettings
from kb.arrays import as_pairs
from kb.errors import ContradictionError
from kb.solver import FORBIDDEN, FORCED, Problem, fast, ilp, prepare, solve
from kb.solver.fast.kernel import is_loaded
from kb.solver.fast.search import Search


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


@pytest.mark.parametrize("solver", ["fast", "ilp"])
@pytest.mark.parametrize("seed", range(100))
def test_agrees_with_brute_force(seed, solver):
    rng = random.Random(seed)
    size, unlisted = rng.randint(2, 5), rng.choice([0, -0.5, -2, FORBIDDEN])
    reversed_edges = seed % 3 > 0
    weights = random_weights(rng, size, 13 / (size * size * (1 + reversed_edges)), reversed_edges)
    problem, optimum = problem_of(size, weights, unlisted), brute_force(weights, unlisted)
    if optimum == FORBIDDEN:
        with pytest.raises(ContradictionError):
            solve(problem, SolverSettings(solver))
        return

    solution = solve(problem, SolverSettings(solver))
    assert_sound(solution, weights, unlisted)
    assert solution.objectives.sum() == pytest.approx(optimum)
    assert solution.proven.all()

    hurried = solve(problem, SolverSettings(solver, time_limit=0))
    assert_sound(hurried, weights, unlisted)
    assert hurried.objectives.sum() - 1e-9 <= optimum <= hurried.bounds.sum() + 1e-9


WEIGHTS = {
    "decimals": lambda rng: round(rng.gauss(-0.3, 2), 3),
    "reals": lambda rng: rng.gauss(-0.3, 2),
    "ties": lambda rng: rng.choice([-1.0, 0.0, 1.0]),
    "all scales": lambda rng: rng.choice([-1, 1]) * 10 ** rng.uniform(-3, 4),
}


@pytest.mark.parametrize("kind", WEIGHTS)
@pytest.mark.parametrize("seed", range(12))
def test_every_round_brackets_the_ilps_optimum(seed, kind):
    """A time limit stops the search between two rounds, so this covers every time limit."""
    rng = random.Random(seed)
    size, unlisted = (8, -1.0) if seed % 2 else (11, rng.choice([-0.5, FORBIDDEN]))
    listed = random_weights(rng, size, 0.5, reversed_edges=seed % 2, constraints=0)
    weights = {pair: WEIGHTS[kind](rng) for pair in listed}
    forced, *forbidden = rng.sample(sorted(pair for pair in weights if pair[0] != pair[1]), 4)
    weights |= {forced: FORCED, **dict.fromkeys(forbidden, FORBIDDEN)}
    problem = problem_of(size, weights, unlisted)
    oracle = solve(problem, SolverSettings("ilp", time_limit=120))
    assert oracle.proven.all()
    optimum, search, is_open = oracle.objectives.sum(), Search(problem), True
    while is_open:
        is_open = search.advance(search.work + 1)
        result = search.result()
        edges = set(map(tuple, result.edges.tolist()))
        assert forced in edges
        assert edges == closure(edges)
        assert result.objective == pytest.approx(total(edges, weights, unlisted))
        assert result.objective - 1e-6 <= optimum <= result.bound + 1e-6
    assert result.objective == result.bound == pytest.approx(optimum)


def test_the_work_budget_gives_one_answer_with_any_workers(monkeypatch):
    monkeypatch.setattr(fast, "BUDGET", 3_000_000)
    monkeypatch.setattr(fast, "BUDGET_PER_PAIR", 0)
    weights = {
        (u + 30 * part, v + 30 * part, swapped): weight
        for part in range(3)
        for (u, v, swapped), weight in random_weights(random.Random(part), 30, 1, True, 0).items()
    }
    first, second = (solve(problem_of(90, weights, -1), SolverSettings(workers=n)) for n in (1, 3))
    assert_sound(first, weights, -1)
    assert not first.proven.any()
    assert (first.edges.tolist(), *first.bounds) == (second.edges.tolist(), *second.bounds)


def test_memory_follows_the_listed_pairs():
    size = 30_000
    chain = {(node, node + 1, node % 2): 1.0 + node % 2 for node in range(size - 1)}
    problem = problem_of(size, chain, -5)
    prepare(SolverSettings())
    tracemalloc.start()
    solution = solve(problem, SolverSettings())
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert solution.proven.all()
    assert solution.objectives.sum() == size - 2
    assert peak < size * size / 4


def test_the_first_run_announces_its_compilation(write, tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "cache"))
    first, second = (run_kb("solve", write([("a", "b", 1)])).stderr for _ in range(2))
    assert "Compiling the solver" in first
    assert "Compiling the solver" not in second


def test_preparing_loads_every_kernel():
    prepare(SolverSettings())
    assert is_loaded()


@pytest.mark.parametrize(("limit", "value"), [("MAX_CONSTRAINTS", 10), ("MAX_BRANCHES", 0)])
def test_a_component_over_its_budget_is_transitive_and_unproven(monkeypatch, limit, value):
    monkeypatch.setattr(ilp, limit, value)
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
