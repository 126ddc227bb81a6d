"""The linear relaxation, by proximal coordinate ascent on the rows' multipliers.

The values x move against their reduced costs, each at its own `mobility`, while each row in turn
sets its multiplier so that it is just covered. Any multipliers give a valid bound, so the ascent
can stop at any time, and it starts warm after new rows or a branch.
"""

import numpy as np

from kb.arrays import Floats, Ints
from kb.solver.fast.kernel import kernel
from kb.solver.fast.rows import Rows

_SWEEPS_PER_STEP, _SWEEPS_PER_REVIEW = 2, 8
_NEARLY_TIGHT = 0.02


def ascend(rows: Rows, cost: Floats, x: Floats, mobility: Floats, sweeps: int) -> tuple[float, int]:
    """Improve `x` and the multipliers in place. A variable with no mobility is fixed.

    Returns a cost below that of every cover, which is infinite if none exists, and the work done.
    """
    active = np.empty(len(rows.demand), dtype=np.int64)
    step, target = np.empty(len(rows.demand)), np.empty(len(x))
    work = _sweep(rows, cost, x, mobility, sweeps, step, active, target)
    if work < 0:
        return np.inf, len(rows.variable)
    return _bound(rows, cost.copy(), x, mobility), work


@kernel
def _sweep(
    rows: Rows,
    cost: Floats,
    x: Floats,
    mobility: Floats,
    sweeps: int,
    step: Floats,
    active: Ints,
    target: Floats,
) -> int:
    """`target` is x - mobility * reduced cost, kept up to date; clipped, it is the next x."""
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
            return -1
        step[row] = 1 / response if response else 1e30

    work, active_count = 0, 0
    for sweep in range(sweeps):
        is_review = sweep % _SWEEPS_PER_REVIEW == 0
        visits = len(demand) if is_review else active_count
        if is_review:
            active_count = 0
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
    return work + len(x)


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
