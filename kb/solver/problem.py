"""The problem: choose the transitive set of edges with the greatest total weight.

An edge (u, v, swapped) says that u implies v, with the arguments swapped or not. Orientation
composes as XOR: (u, v, s) and (v, w, t) require (u, w, s ^ t). (u, u, 0) always holds, and
(u, u, 1) says that u is symmetric.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import coo_array

from kb.arrays import Flags, Floats, Ints, Matrix, Pairs, look_up, pair_keys

FORCED, FORBIDDEN = np.inf, -np.inf


@dataclass(frozen=True)
class Problem:
    """Sorted, distinct pairs with their weights, and one weight of at most 0 for the rest."""

    size: int
    pairs: Pairs
    weights: Floats
    unlisted: float = FORBIDDEN
    names: Sequence[str] | None = None

    @staticmethod
    def of(
        size: int,
        pairs: Pairs,
        weights: Floats,
        unlisted: float = FORBIDDEN,
        names: Sequence[str] | None = None,
    ) -> "Problem":
        """The problem for pairs in any order."""
        order = np.argsort(pair_keys(pairs))
        return Problem(size, pairs[order], weights[order].astype(float), unlisted, names)

    def weigh(self, edges: Pairs) -> Floats:
        return look_up(edges, self.pairs, self.weights, self.unlisted)

    def objective(self, edges: Pairs) -> float:
        """The edges' total weight, to which forced edges add nothing."""
        weights = self.weigh(edges)
        return float(weights[weights != FORCED].sum())


@dataclass(frozen=True)
class Result:
    """A transitive graph for one component, and a weight that no such graph exceeds."""

    edges: Pairs
    objective: float
    bound: float


@dataclass(frozen=True)
class Solution:
    """A transitive graph, with each component's objective and bound.

    `component_of` gives each node's component, or -1 for a node that no positive pair touches.
    """

    edges: Pairs
    component_of: Ints
    objectives: Floats
    bounds: Floats

    @property
    def proven(self) -> Flags:
        """Whether each component is known to be optimal."""
        return self.bounds - self.objectives <= 1e-12 * np.abs(self.objectives)

    @property
    def proven_nodes(self) -> Flags:
        return np.append(self.proven, True)[self.component_of]

    def only(self, kept: Flags) -> "Solution":
        """The solution of these components alone."""
        component_of = np.append(np.where(kept, np.cumsum(kept) - 1, -1), -1)[self.component_of]
        edges = self.edges[component_of[self.edges[:, 0]] >= 0]
        return Solution(edges, component_of, self.objectives[kept], self.bounds[kept])

    @staticmethod
    def joined(parts: "Sequence[Solution]") -> "Solution":
        """One solution from several that share no node."""
        component_of, count = np.full_like(parts[0].component_of, -1), 0
        for part in parts:
            component_of = np.where(part.component_of >= 0, part.component_of + count, component_of)
            count += len(part.objectives)
        return Solution(
            np.concatenate([part.edges for part in parts]),
            component_of,
            np.concatenate([part.objectives for part in parts]),
            np.concatenate([part.bounds for part in parts]),
        )


def doubled_graph(size: int, edges: Pairs) -> Matrix:
    """The graph in which node 2u is u, and node 2u + 1 is u with its arguments swapped.

    Each edge appears there twice, as mirror images, and transitivity is the ordinary kind.
    """
    tails, heads = 2 * edges[:, 0], 2 * edges[:, 1] + edges[:, 2]
    ends = np.concatenate([tails, tails ^ 1]), np.concatenate([heads, heads ^ 1])
    return coo_array((np.ones(2 * len(edges)), ends), shape=(2 * size, 2 * size)).tocsr()
