"""Hubs, budgets and time limits. Work is counted, never timed."""

import pickle
import random

import numpy as np
import pytest
from helpers import closure
from test_solver import assert_sound, problem_of, random_weights, total

from kb import SolverSettings
from kb.learn import graph
from kb.solver import FORBIDDEN, fast, solve
from kb.solver.deadline import Deadline
from kb.solver.fast.closure import Closure
from kb.solver.fast.graph import flatten
from kb.solver.fast.kernel import SLICE
from kb.solver.fast.links import HUB
from kb.solver.fast.search import Search


def star(premises, hypotheses, unlisted):
    """Those imply predicate 0, which implies these."""
    rng, size = random.Random(0), 1 + premises + hypotheses
    edges = [(u, 0, 0) if u <= premises else (0, u, 0) for u in range(1, size)]
    return problem_of(size, {edge: rng.uniform(1, 2) for edge in edges}, unlisted)


@pytest.mark.parametrize("shape", [(1, 1), (0, 1), (1, 0)])
def test_the_work_at_a_hub_follows_its_edges(shape):
    def work(degree):
        flat = flatten(star(shape[0] * degree, shape[1] * degree, -2))[0]
        return Closure(flat, -flat.edge_weight, 0.0, lambda work: True).work

    assert work(20_000) < 12 * work(2_000)


@pytest.mark.parametrize("solver", ["fast", "ilp"])
@pytest.mark.parametrize("unlisted", [-2, FORBIDDEN])
def test_with_no_time_a_hub_keeps_one_side(solver, unlisted):
    solution = solve(star(3_000, 3_000, unlisted), SolverSettings(solver, time_limit=0))
    assert len(solution.edges) == 3_000
    assert 0 < solution.objectives.sum() < solution.bounds.sum()


def test_a_hub_cannot_keep_the_search_past_its_deadline():
    class PassesAtOnce:
        seconds_left, has_passed = 600, True

    # Every conflict is cheap to accept, so the first steps alone would do quadratic work.
    search = Search(star(10_000, 10_000, 0), deadline=PassesAtOnce())
    search.advance(1)
    assert search.work < 3 * SLICE
    stopped = Closure(flatten(search.problem)[0], np.tile([0.0, 1.0], 10_000), 2.0, lambda _: False)
    assert SLICE <= stopped.work < 2 * SLICE


@pytest.mark.parametrize("seed", range(6))
def test_insertion_at_hubs_agrees_with_a_plain_greedy_closure(seed):
    rng, size = random.Random(seed), 2 * HUB
    spokes = [(0, u, u % 2) if seed % 2 else (u, 0, u % 2) for u in range(1, size - 20)]
    others = {
        (*rng.sample([0, 0, 0, 1, 2, *range(size - 30, size)], 2), rng.randrange(2))
        for _ in range(40)
    }
    weights = {pair: rng.uniform(-3, 9) for pair in sorted(others) if pair[0] != pair[1]}
    weights |= {pair: rng.uniform(10, 11) for pair in spokes}
    unlisted, expected = [-0.01, -0.05, FORBIDDEN][seed % 3], set(spokes)
    for edge in sorted(weights, key=weights.get, reverse=True)[len(spokes) :]:
        grown = closure([*expected, edge])
        if weights[edge] > 0 and total(grown - expected, weights, unlisted) > 0:
            expected = grown
    flat = flatten(problem_of(size, weights, unlisted))[0]
    found = Closure(flat, -flat.edge_weight, -np.inf, lambda work: True)
    assert set(map(tuple, found.edges().tolist())) == expected
    assert found.objective == pytest.approx(total(expected, weights, unlisted))


def test_a_deadline_travels():
    never, soon, over = (pickle.loads(pickle.dumps(Deadline(s))) for s in (None, 600, -1))
    assert (never.is_set, soon.is_set, soon.has_passed, over.has_passed) == (
        False,
        True,
        False,
        True,
    )


def test_the_rounds_of_a_build_share_one_time_limit(monkeypatch):
    clock = [0.0]

    def use_it_all(problem, settings, *_):
        clock[0] += settings.time_limit

    monkeypatch.setattr(graph, "solve", use_it_all)
    monkeypatch.setattr(graph, "monotonic", lambda: clock[0])
    solve_round = graph.round_solver(SolverSettings(time_limit=8))
    ends = [solve_round(star(1, 1, unlisted)) or clock[0] for unlisted in (-1, -1, FORBIDDEN)]
    assert ends == [4, 6, 8]


@pytest.mark.parametrize(("unlisted", "is_cut_short"), [(-0.01, True), (FORBIDDEN, False)])
def test_only_a_draft_that_takes_unlisted_pairs_is_cut_short(monkeypatch, unlisted, is_cut_short):
    monkeypatch.setattr(fast, "BUDGET", 10_000_000)
    monkeypatch.setattr(fast, "BUDGET_PER_PAIR", 0)
    monkeypatch.setattr(fast, "_FIRST_TURN", 2_000_000)
    weights = random_weights(random.Random(0), 40, 0.9, False, 0)
    draft, full = (
        solve(problem_of(40, weights, unlisted), SolverSettings(), drafting=d)
        for d in (True, False)
    )
    assert_sound(draft, weights, unlisted)
    assert (draft.bounds.sum() > full.bounds.sum()) == is_cut_short
