"""The linear relaxation, by proximal coordinate ascent on the rows' multipliers.

The values x move against their reduced costs, each at its own `mobility`, while each row in turn
sets its multiplier so that it is just covered. Any multipliers give a valid bound, so the ascent
can stop at any time, and it starts warm after new rows or a branch.
"""

import numpy as np

from kb.arrays import Floats, Ints
from kb.solver.fast.kernel import SLICE, MayGoOn, kernel
from kb.solver.fast.rows import Rows

_SWEEPS_PER_STEP, _SWEEPS_PER_REVIEW = 2, 8
_NEARLY_TIGHT = 0.02


def ascend(
    rows: Rows, cost: Floats, x: Floats, mobility: Floats, sweeps: int, may_go_on: MayGoOn
) -> tuple[float, int]:
    """Improve `x` and the multipliers in place. A variable with no mobility is fixed.

    Returns a cost below that of every cover, which is infinite if none exists, and the work done.
    """
    active = np.empty(len(rows.demand), dtype=np.int64)
    step, target = np.empty(len(rows.demand)), np.empty(len(x))
    if not _aim(rows, cost, x, mobility, step, target):
        return np.inf, len(rows.variable)
    work = len(x)
    for _ in range(sweeps // _SWEEPS_PER_REVIEW):
        work += _sweep(rows, x, mobility, step, active, target)
        if work > SLICE and not may_go_on(work):
            break
    return _bound(rows, cost.copy(), x, mobility), work


@kernel
def _aim(
    rows: Rows, cost: Floats, x: Floats, mobility: Floats, step: Floats, target: Floats
) -> bool:
    """`target` is x - mobility * reduced cost, kept up to date; clipped, it is the next x.

    False if some row cannot be covered.
    """
    start, variable, coefficient, demand, multiplier = rows
    for j in range(len(x)):
        target[j] = x[j] - mobility[j] * cost[j]
    for row in range(len(demand)):
        response, reach = 0.0, 0.0
        for entry in range(start[row], start[row + 1]):
            j = variable[entry]
            target[j] += mobility[j] * coefficient[entry] * multiplier[row]
            response += mobility[j] * coefficient[entry] * coefficient[entry]
            reach += coefficient[entry] * (1.0 if mobility[j] else x[j])
        if reach < demand[row]:
            return False
        step[row] = 1 / response if response else 1e30
    return True


@kernel
def _sweep(
    rows: Rows, x: Floats, mobility: Floats, step: Floats, active: Ints, target: Floats
) -> int:
    """One sweep reviews all rows, and the next few visit those that it found active."""
    start, variable, coefficient, demand, multiplier = rows
    work, active_count = 0, 0
    for sweep in range(_SWEEPS_PER_REVIEW):
        is_review = sweep == 0
        visits = len(demand) if is_review else active_count
        for visit in range(visits):
            row = visit if is_review else active[visit]
            # Unsigned indexes spare numba's check for negative ones.
            first, last = np.uint64(start[row]), np.uint64(start[row + 1])
            shortfall = demand[row]
            for entry in range(first, last):
                value = target[np.uint64(variable[entry])]
                shortfall -= coefficient[entry] * min(max(value, 0.0), 1.0)
            change = max(shortfall * step[row], -multiplier[row])
            if change:
                multiplier[row] += change
                for entry in range(first, last):
                    moved = np.uint64(variable[entry])
                    target[moved] += change * coefficient[entry] * mobility[moved]
            if is_review and (multiplier[row] > 0 or shortfall > -_NEARLY_TIGHT):
                active[active_count] = visit
                active_count += 1
        work += visits * len(variable) // max(len(demand), 1)
        if (sweep + 1) % _SWEEPS_PER_STEP == 0:
            for j in range(len(x)):
                value = min(max(target[j], 0.0), 1.0)
                target[j] += value - x[j]
                x[j] = value
    return work


@kernel
def _bound(rows: Rows, reduced: Floats, x: Floats, mobility: Floats) -> float:
    """The Lagrangian bound, computed afresh so that no rounding piles up in it."""
    bound = 0.0
    for row in range(len(rows.demand)):
        bound += rows.multiplier[row] * rows.demand[row]
        for entry in range(rows.start[row], rows.start[row + 1]):
            reduced[rows.variable[entry]] -= rows.coefficient[entry] * rows.multiplier[row]
    for j in range(len(x)):
        bound += min(reduced[j], 0.0) if mobility[j] else reduced[j] * x[j]
    return bound
