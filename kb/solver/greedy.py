"""A transitive answer for a component whose exact solution ran out of budget."""

import numpy as np

from kb.arrays import Pairs, as_pairs, pair_keys
from kb.solver.problem import FORCED, Problem


def greedy_closure(problem: Problem, preferred: Pairs) -> Pairs:
    """Insert each positive edge with all that it implies, if that gains weight.

    Forced edges go first, then the preferred ones, and the heaviest first among those.
    """
    arcs = [(2 * u, 2 * v + swapped) for u, v, swapped in problem.pairs.tolist()]
    weights = dict(zip(arcs, problem.weights.tolist(), strict=True))
    below = [{node} for node in range(2 * problem.size)]
    above = [{node} for node in range(2 * problem.size)]
    is_preferred = np.isin(pair_keys(problem.pairs), pair_keys(preferred))
    for index in np.lexsort((-problem.weights, ~is_preferred, problem.weights != FORCED)):
        tail, head = arcs[index]
        if weights[tail, head] <= 0 or head in above[tail]:
            continue
        sources, targets = below[tail], above[head]
        # A path may use the edge and then its mirror image, or the other way round.
        blocks = [(sources, targets)]
        if tail ^ 1 in targets:
            blocks.append((sources, above[head ^ 1]))
        if head ^ 1 in sources:
            blocks.append((below[tail ^ 1], targets))
        new = {(a & ~1, b ^ (a & 1)) for xs, ys in blocks for a in xs for b in ys - above[a]}
        if weights[tail, head] == FORCED or sum(weights.get(a, problem.unlisted) for a in new) > 0:
            for a, b in new:
                for side in (0, 1):
                    above[a ^ side].add(b ^ side)
                    below[b ^ side].add(a ^ side)
    return as_pairs(
        [(u, b // 2, b % 2) for u in range(problem.size) for b in sorted(above[2 * u] - {2 * u})]
    )
