"""Names for the array types that the learners and the solver pass around."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
Matrix = csr_array

Pairs = NDArray[np.int64]
"""One row for each ordered pair of predicates: premise, hypothesis, and 1 if swapped."""


def as_pairs(rows: object) -> Pairs:
    return np.asarray(rows, dtype=np.int64).reshape(-1, 3)


def pair_keys(pairs: Pairs) -> Ints:
    """One integer for each pair, in the pairs' own sort order."""
    return np.asarray(pairs[:, 0] << 32 | pairs[:, 1] << 1 | pairs[:, 2])


def distinct_pairs(*groups: Pairs) -> Pairs:
    """The pairs of all groups, sorted, without repeats and without "p implies p"."""
    pairs = np.concatenate(groups)
    pairs = pairs[(pairs[:, 0] != pairs[:, 1]) | (pairs[:, 2] == 1)]
    return as_pairs(pairs[np.unique(pair_keys(pairs), return_index=True)[1]])


def converse(pairs: Pairs) -> Pairs:
    return pairs[:, [1, 0, 2]]


def among(pairs: Pairs, others: Pairs) -> Flags:
    return np.isin(pair_keys(pairs), pair_keys(others))


def places_in_sorted(keys: Ints, known: Ints) -> Ints:
    """Where each key first stands among sorted ones, or -1.

    >>> places_in_sorted(np.array([7, 4, 2, 9]), np.array([2, 7]))
    array([ 1, -1,  0, -1])
    """
    if not len(known):
        return np.full(keys.shape, -1)
    places = known.searchsorted(keys)
    return np.where(known.take(places, mode="clip") == keys, places, -1)


def places_among(keys: Ints, known: Ints) -> Ints:
    """The same, among keys in any order."""
    order = np.argsort(known, kind="stable")
    return np.append(order, -1)[places_in_sorted(keys, known[order])]


def look_up(pairs: Pairs, known: Pairs, values: Floats, default: float) -> Floats:
    """Each pair's value, given those of some sorted pairs."""
    return np.append(values, default)[places_in_sorted(pair_keys(pairs), pair_keys(known))]
