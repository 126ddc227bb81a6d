"""Distributional similarity between predicates, from the arguments that they share."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
import polars as pl
from scipy.sparse import hstack
from scipy.special import xlogy

from kb.arrays import Floats, Ints, Matrix, Pairs
from kb.learn.shared_sums import shared_sums
from kb.learn.sparse import count_matrix, nearest_rows, number, row_of_entry, with_values


class Overlap(NamedTuple):
    """For pairs (u, v): each side's weight on the shared features, and its weight in all."""

    shared_u: Floats
    shared_v: Floats
    total_u: Floats
    total_v: Floats
    shared_features: Floats

    @property
    def lin(self) -> Floats:
        """Lin (1998): the share of both sides' weight that lies on shared features."""
        return _ratio(self.shared_u + self.shared_v, self.total_u + self.total_v)

    @property
    def cover(self) -> Floats:
        """Weeds and Weir (2003): the share of u's weight that v covers."""
        return _ratio(self.shared_u, self.total_u)

    @property
    def cover_back(self) -> Floats:
        return _ratio(self.shared_v, self.total_v)

    @property
    def binc(self) -> Floats:
        """Balanced inclusion, Szpektor and Dagan (2008)."""
        return geometric_mean(self.lin, self.cover)


def geometric_mean(first: Floats, second: Floats) -> Floats:
    return np.sqrt(first * second)


def m_estimate(both: Floats, premise: Floats, prior: Floats, m: float = 5) -> Floats:
    """P(v | u), smoothed towards P(v) by m imagined tuples."""
    return (both + m * prior) / (premise + m)


def statistical_relevance(both: Floats, premise: Floats, prior: Floats) -> Floats:
    """log P(v | u) / P(v): how much likelier u makes v. 0 where it makes v no likelier."""
    return np.log(np.maximum(_ratio(m_estimate(both, premise, prior), prior), 1))


def g_test(both: Floats, premise: Floats, hypothesis: Floats, universe: Floats) -> Floats:
    """The G statistic of the two-by-two table; 0 where u and v meet less than chance has it."""

    def entropy_terms(*counts: Floats) -> Floats:
        return np.sum([xlogy(count, count) for count in counts], axis=0)  # type: ignore[no-any-return]

    cells = both, premise - both, hypothesis - both, universe - premise - hypothesis + both
    margins = premise, universe - premise, hypothesis, universe - hypothesis
    g = 2 * (entropy_terms(*cells, universe) - entropy_terms(*margins))
    return np.where(both * universe > premise * hypothesis, np.maximum(g, 0), 0)


def positive_pmi(counts: Matrix) -> Matrix:
    """Each entry's pointwise mutual information. The floor keeps a shared feature countable."""
    expected = counts.sum(axis=1)[row_of_entry(counts)] * counts.sum(axis=0)[counts.indices]
    return with_values(counts, np.maximum(np.log(counts.data * counts.sum() / expected), 1e-9))


class Vectors:
    """PMI vectors, one in each row."""

    def __init__(self, rows: Ints, features: Ints, weights: Floats, height: int) -> None:
        weighted = positive_pmi(count_matrix(rows, features, weights, height))
        self.sizes = np.diff(weighted.indptr).astype(float)
        self._totals = weighted.sum(axis=1)
        # A feature of one row only counts towards that row's total, and nowhere else.
        self.shared = weighted[:, np.flatnonzero(np.bincount(weighted.indices) > 1)]

    def overlap(self, u: Ints, v: Ints) -> Overlap:
        """Looks the shorter row up in the longer, so a huge predicate does not slow its pairs."""
        shared, lengths = self.shared, np.diff(self.shared.indptr)
        u_is_shorter = (lengths[u] < lengths[v]) | ((lengths[u] == lengths[v]) & (u <= v))
        keys = np.where(u_is_shorter, v << 32 | u, u << 32 | v)
        keys, position = np.unique(keys, return_inverse=True)
        rows = shared.indptr, shared.indices, shared.data, shared.shape[1]
        of_short, of_long, count = shared_sums(*rows, keys & 0xFFFFFFFF, keys >> 32)[:, position]
        sums = np.where(u_is_shorter, [of_short, of_long, count], [of_long, of_short, count])
        of_u, of_v, count = np.where(u == v, [self._totals[u]] * 2 + [self.sizes[u]], sums)
        return Overlap(of_u, of_v, self._totals[u], self._totals[v], count)


class Contexts:
    """The argument vectors of predicates, each seen straight (row 2p) and swapped (row 2p + 1).

    Comparing u straight with v swapped scores a reversed rule. `tuples` has the columns `node`,
    `x`, `y` and `weight`. With two `types` for each node, only views of equal types share features.
    """

    def __init__(self, tuples: pl.DataFrame, size: int, types: Ints | None = None) -> None:
        self.size, self._tuples = size, tuples.select("node", "x", "y", "weight")
        self._types = np.zeros(2 * size, np.int64) if types is None else types.ravel()

    def views(self) -> pl.DataFrame:
        """Each tuple both ways round: its `row`, `x`, `y`, `weight`, `type_x` and `type_y`."""
        # A term related to itself would pass for evidence of symmetry.
        tuples = self._tuples.remove(pl.col("x") == pl.col("y"))
        views = pl.concat(
            tuples.select("weight", x=x, y=y, row=2 * pl.col("node") + swapped)
            for swapped, x, y in ((0, "x", "y"), (1, "y", "x"))
        )
        rows, types = views["row"].to_numpy(), self._types.astype(np.int32)
        return views.with_columns(type_x=types[rows], type_y=types[rows ^ 1])

    @cached_property
    def argument_pairs(self) -> Vectors:
        return self._vectors("x", "y")

    @cached_property
    def first_slot(self) -> Vectors:
        """A view's second slot is the first slot of its mirror image."""
        return self._vectors("x")

    def compare_pairs(self, pairs: Pairs) -> Overlap:
        return self.argument_pairs.overlap(*view_rows(pairs))

    def compare_slots(self, pairs: Pairs) -> tuple[Overlap, Overlap]:
        u, v = view_rows(pairs)
        return self.first_slot.overlap(u, v), self.first_slot.overlap(u ^ 1, v ^ 1)

    def dirt(self, pairs: Pairs) -> Floats:
        """Lin and Pantel (2001): the geometric mean of the two slots' Lin similarity."""
        x, y = self.compare_slots(pairs)
        return geometric_mean(x.lin, y.lin)

    def nearest_by_pairs(self, k: int) -> Pairs:
        return self._nearest(self.argument_pairs.shared, k)

    def nearest_by_slots(self, k: int) -> Pairs:
        first = self.first_slot.shared
        return self._nearest(hstack([first, first[np.arange(2 * self.size) ^ 1]]).tocsr(), k)

    def _nearest(self, vectors: Matrix, k: int) -> Pairs:
        u, v = nearest_rows(vectors, k, 2 * np.arange(self.size)).T
        return np.column_stack([u // 2, v // 2, v % 2])

    def _vectors(self, *arguments: str) -> Vectors:
        views = self.views().drop_nulls(arguments)
        features = number(views, "type_x", "type_y", *arguments)
        return Vectors(views["row"].to_numpy(), features, views["weight"].to_numpy(), 2 * self.size)


def view_rows(pairs: Pairs) -> tuple[Ints, Ints]:
    return 2 * pairs[:, 0], 2 * pairs[:, 1] + pairs[:, 2]


def _ratio(numerator: Floats, denominator: Floats) -> Floats:
    return numerator / np.where(denominator > 0, denominator, 1)
