"""The measures that the papers report, and their bootstrap intervals."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from kb.arrays import Flags, Floats, Ints

Groups = Sequence[object] | np.ndarray


class Confusion(NamedTuple):
    """The outcomes of yes-or-no decisions. A share of nothing is 0.

    >>> Confusion(184, 139, 63, 114).accuracy
    0.596
    """

    accepted_true: int
    accepted_false: int
    rejected_true: int
    rejected_false: int

    @classmethod
    def of(cls, accepted: Flags, labels: Flags) -> "Confusion":
        return cls(*np.bincount(2 * ~accepted + ~labels, minlength=4).tolist())

    @property
    def sensitivity(self) -> float:
        """Also known as recall."""
        return _share(self.accepted_true, self.rejected_true)

    @property
    def specificity(self) -> float:
        return _share(self.rejected_false, self.accepted_false)

    @property
    def precision(self) -> float:
        return _share(self.accepted_true, self.accepted_false)

    @property
    def accuracy(self) -> float:
        return _share(self.accepted_true + self.rejected_false, self._errors)

    @property
    def f1(self) -> float:
        return _share(2 * self.accepted_true, self._errors)

    @property
    def _errors(self) -> int:
        return self.accepted_false + self.rejected_true


class Curve(NamedTuple):
    """Recall and precision when every score from each threshold up is accepted, highest first."""

    recall: Floats
    precision: Floats
    thresholds: Floats


def precision_recall(scores: Floats, labels: Flags) -> Curve:
    """A point for each distinct score."""
    order = np.argsort(-scores, kind="stable")
    ranked = scores[order]
    is_last = np.append(ranked[1:] != ranked[:-1], True)[: len(ranked)]
    recall, precision = _down_the_ranking(labels[order])
    return Curve(recall[is_last], precision[is_last], ranked[is_last])


def average_precision(scores: Floats, labels: Flags) -> float:
    """The mean, over the true pairs, of the precision at each one's score."""
    recall, precision, _ = precision_recall(scores, labels)
    return float(np.diff(recall, prepend=0) @ precision)


def auc(scores: Floats, labels: Flags, min_precision: float = 0.5, draws: int = 10) -> float:
    """The area under the precision-recall curve, where precision is at least `min_precision`.

    As in the published results on Levy/Holt, ties are broken at random and the area is that of
    the trapezoids between the points that qualify, from recall 0. This is the mean over `draws`.

    >>> auc(np.array([4.0, 3, 2, 1]), np.array([True, True, False, False]))
    1.0
    """
    _, ranks, counts = np.unique(-scores, return_inverse=True, return_counts=True)
    random, areas = np.random.default_rng(0), []
    for _ in range(draws if counts.max(initial=0) > 1 else 1):
        recall, precision = _down_the_ranking(labels[np.argsort(ranks + random.random(len(ranks)))])
        kept = precision >= min_precision
        areas.append(np.trapezoid(np.append(1, precision[kept]), np.append(0, recall[kept])))
    return float(np.mean(areas))


def spearman(first: Floats, second: Floats) -> float:
    """Rank correlation; 0 where one side is constant."""
    from scipy.stats import spearmanr  # takes half a second to import

    is_constant = min(len(np.unique(first)), len(np.unique(second))) < 2
    return 0.0 if is_constant else float(spearmanr(first, second).statistic)


def intervals(
    statistics: Callable[[Ints], Mapping[str, float]], groups: Groups, samples: int = 1_000
) -> dict[str, tuple[float, float]]:
    """95% bootstrap percentile intervals. `statistics` is given the rows of each resample.

    Rows with equal `groups` are not independent, and are drawn together. For independent rows,
    give `range(len(rows))`.
    """
    group_of = np.unique(np.asarray(groups), return_inverse=True)[1]
    rows, count, random = np.arange(len(group_of)), group_of.max() + 1, np.random.default_rng(0)
    draws = (random.integers(count, size=count) for _ in range(samples))
    found = [statistics(np.repeat(rows, np.bincount(d, minlength=count)[group_of])) for d in draws]
    low, high = np.percentile([list(values.values()) for values in found], [2.5, 97.5], axis=0)
    return dict(zip(found[0], zip(low.tolist(), high.tolist(), strict=True), strict=True))


def bootstrap(
    statistic: Callable[[Ints], float], groups: Groups, samples: int = 1_000
) -> tuple[float, float]:
    """The interval of one statistic."""
    return intervals(lambda rows: {"": statistic(rows)}, groups, samples)[""]


def _down_the_ranking(labels: Flags) -> tuple[Floats, Floats]:
    found = np.cumsum(labels)
    return found / max(labels.sum(), 1), found / np.arange(1, len(labels) + 1)


def _share(part: int, rest: int) -> float:
    return part / max(part + rest, 1)
