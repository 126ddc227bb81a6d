"""The inner loop of every similarity measure."""

import numba
import numpy as np

from kb.arrays import Floats, Ints


@numba.njit(cache=True, nogil=True)  # type: ignore[untyped-decorator]
def shared_sums(
    starts: np.ndarray, features: np.ndarray, weights: Floats, width: int, short: Ints, long: Ints
) -> Floats:
    """For pairs of sparse rows: each one's weight on the features they share, and their number.

    The pairs are sorted by their long row, which is spread out once for all its partners.
    """
    sums, spread = np.zeros((3, len(short))), np.zeros(width)
    for pair in range(len(short)):
        row = long[pair]
        if pair == 0 or row != long[pair - 1]:
            for entry in range(starts[row], starts[row + 1]):
                spread[features[entry]] = weights[entry]
        of_short = of_long = count = 0.0
        for entry in range(starts[short[pair]], starts[short[pair] + 1]):
            other = spread[features[entry]]
            of_short += weights[entry] * (other > 0)
            of_long += other
            count += other > 0
        sums[0, pair], sums[1, pair], sums[2, pair] = of_short, of_long, count
        if pair == len(short) - 1 or row != long[pair + 1]:
            for entry in range(starts[row], starts[row + 1]):
                spread[features[entry]] = 0
    return sums
