"""A component as the flat arrays that the kernels walk."""

from typing import NamedTuple

import numpy as np

from kb.arrays import Floats, Ints
from kb.solver.problem import FORCED, Problem

NEVER = 0
"""The variable that stays 0: a forced edge is never dropped, a forbidden pair never accepted."""


class Graph(NamedTuple):
    """Node 2u is predicate u, and 2u + 1 is u with its arguments swapped.

    Each `*_start` array says where a predicate's run begins in the arrays after it. An edge is a
    listed pair of positive weight; the edges of a swapped node mirror those of its predicate.
    """

    listed_start: Ints
    listed_head: Ints
    listed_weight: Floats
    unlisted: float
    edge_start: Ints
    edge_tail: Ints
    edge_head: Ints
    edge_weight: Floats
    edge_variable: Ints


def flatten(problem: Problem) -> tuple[Graph, Floats]:
    """The graph, and the cost of each variable that drops an edge."""
    tails, heads = problem.pairs[:, 0], 2 * problem.pairs[:, 1] + problem.pairs[:, 2]
    listed_start = tails.searchsorted(np.arange(problem.size + 1))
    edges = np.flatnonzero(problem.weights > 0)
    weights = problem.weights[edges]
    is_free = weights != FORCED
    graph = Graph(
        listed_start,
        heads,
        problem.weights,
        float(problem.unlisted),
        edges.searchsorted(listed_start),
        tails[edges],
        heads[edges],
        weights,
        is_free.cumsum() * is_free,
    )
    return graph, np.concatenate([[0.0], weights[is_free]])
