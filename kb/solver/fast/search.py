"""Branch and cut for one component, in rounds that can stop and resume."""

import math
import time
from dataclasses import dataclass

import numpy as np

from kb.arrays import Floats
from kb.solver.deadline import NO_DEADLINE, Deadline
from kb.solver.fast.closure import Closure, greedy_closure
from kb.solver.fast.cuts import is_fractional
from kb.solver.fast.graph import flatten, on_heavier_sides
from kb.solver.fast.relaxation import Relaxation
from kb.solver.problem import Problem, Result

# An edge that is dropped less than this, and lies on no unbroken conflict, is kept on trust.
_TRUSTED = 0.45
_HOPELESS = 0.95
_MOST_ROUNDS_UNSETTLED = 4
# A round stalls if it closes less than this share of the gap. Branching cannot close a wide gap,
# so there the cuts get longer to work.
_STALL, _STALL_IF_WIDE, _WIDE_GAP, _STALLS_TO_BRANCH = 0.1, 0.002, 0.002, 2
_LOCAL_SEARCH_SHARE = 0.3
_WORK_OF_PYTHON = 50_000


@dataclass
class Branch:
    """Variables fixed as dropped (1) or kept (0), and a weight that no graph with them exceeds."""

    fixed: dict[int, int]
    bound: float
    rounds: int = 0
    stalls: int = 0


class Search:
    """Depth first, on one relaxation that stays warm. Its course depends only on the problem."""

    def __init__(
        self, problem: Problem, budget: float = math.inf, deadline: Deadline = NO_DEADLINE
    ) -> None:
        self.problem, self._budget, self._deadline = problem, budget, deadline
        self._graph, drop_costs = flatten(problem)
        self._relaxation = Relaxation(self._graph, drop_costs)
        self._all_kept = float(drop_costs.sum())
        self._tolerance = 1e-7 * min(self._relaxation.typical_cost, 10) + 1e-13 * self._all_kept
        self._open = [Branch({}, self._all_kept)]
        self._best: Closure | None = None
        self._random: np.random.Generator | None = None
        self._own_work, self._round_seconds = 0, 0.0

    @property
    def work(self) -> int:
        return self._own_work + self._relaxation.work

    def advance(self, work: float) -> bool:
        """Run rounds until the total work is reached. True if another call could go on."""
        while self._open and self.work < self._budget:
            if self._round_seconds >= self._deadline.seconds_left:
                break
            if self.work >= work:
                return True
            start = time.monotonic()
            self._round(self._open[-1])
            self._round_seconds = time.monotonic() - start
        return False

    def result(self) -> Result:
        graph, found = self._graph, [self._best] if self._best else []
        if self._open:
            # The search may have stopped before it had a good graph, or any.
            choices = self._relaxation.dropped < _TRUSTED, on_heavier_sides(graph)
            found += [greedy_closure(graph, is_preferred) for is_preferred in choices]
        best = max(found, key=lambda closure: closure.objective)
        bound = max([best.objective, *(branch.bound for branch in self._open)])
        return Result(best.edges(), best.objective, bound)

    def _may_go_on(self, work: int) -> bool:
        return self.work + work < self._budget and not self._deadline.has_passed

    def _round(self, branch: Branch) -> None:
        relaxation = self._relaxation
        self._own_work += _WORK_OF_PYTHON
        branch.rounds += 1
        if relaxation.separate(self._may_go_on) or branch.rounds > _MOST_ROUNDS_UNSETTLED:
            best = self._round_off()
            if self._prune() or self._deadline.has_passed:
                return
            self._random = self._random or np.random.default_rng(0)
            self._improve(best, self._random)
            relaxation.cut(self._random)
        if self._deadline.has_passed:
            return
        bound = min(branch.bound, self._all_kept - relaxation.ascend(branch.fixed, self._may_go_on))
        progress, branch.bound = branch.bound - bound, bound
        if self._best is None or self._prune():
            return
        gap = branch.bound - self._best.objective
        wanted = _STALL_IF_WIDE if gap > _WIDE_GAP * abs(branch.bound) else _STALL
        branch.stalls = branch.stalls + 1 if progress < wanted * gap else 0
        if branch.stalls >= _STALLS_TO_BRANCH and (
            choice := relaxation.choose_branch(branch.fixed)
        ):
            variable, likelier = choice
            self._open[-1:] = [
                Branch(branch.fixed | {variable: value}, branch.bound)
                for value in (1 - likelier, likelier)
            ]

    def _prune(self) -> bool:
        """Close the branches that cannot beat the best graph. True if the current one is closed."""
        assert self._best is not None
        current, enough = self._open[-1], self._best.objective + self._tolerance
        self._open = [branch for branch in self._open if branch.bound > enough]
        return current.bound <= enough

    def _priority(self) -> Floats:
        """The order to insert edges in: the least dropped, then the heaviest."""
        typical, graph = self._relaxation.typical_cost, self._graph
        return self._relaxation.dropped + 0.04 * typical / (typical + graph.edge_weight)

    def _round_off(self) -> Closure:
        """Make a transitive graph from the fractional values, and return the best one so far."""
        priority = self._priority() + _TRUSTED * self._relaxation.in_conflict
        priority[self._relaxation.dropped > _HOPELESS] = np.inf
        closure = Closure(self._graph, priority, _TRUSTED, self._may_go_on)
        self._own_work += closure.work
        if self._best is None or closure.objective > self._best.objective:
            self._best = closure
        return self._best

    def _improve(self, best: Closure, random: np.random.Generator) -> None:
        """Search locally around the edges that the relaxation is unsure of."""
        graph, is_unsure = self._graph, is_fractional(self._relaxation.dropped)
        ends = np.concatenate([graph.edge_tail[is_unsure], graph.edge_head[is_unsure] >> 1])
        if len(ends):
            seeds, noise = ends[random.integers(len(ends), size=4 * len(ends))], random.random(4099)
            budget = int(_LOCAL_SEARCH_SHARE * self._relaxation.round_work)
            self._own_work += best.improve(seeds, self._priority(), noise, budget)
