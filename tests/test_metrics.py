import numpy as np
import pytest
from sklearn import metrics as oracle

from kb.evaluation.metrics import (
    Confusion,
    auc,
    average_precision,
    bootstrap,
    precision_recall,
    spearman,
)


@pytest.mark.parametrize(
    ("cells", "published"),
    [((184, 139, 63, 114), (0.74, 0.45, 0.60)), ((42, 28, 205, 225), (0.17, 0.89, 0.53))],
)
def test_the_confusion_matrices_of_the_isp_slides(cells, published):
    """The slides' table of results has 0.73, 0.59 and 0.88, a point below their own matrices."""
    accepted, labels = np.repeat([[1, 1, 0, 0], [1, 0, 1, 0]], cells, axis=1).astype(bool)
    found = Confusion.of(accepted, labels)
    assert found == cells
    assert (found.sensitivity, found.specificity, found.accuracy) == pytest.approx(
        published, abs=0.005
    )


@pytest.mark.parametrize("seed", range(10))
def test_against_scikit_learn(seed):
    random = np.random.default_rng(seed)
    labels = random.random(200) < 0.3
    scores = random.normal(labels.astype(float))
    tied = scores.round(1)
    assert average_precision(tied, labels) == pytest.approx(
        oracle.average_precision_score(labels, tied)
    )
    precision, recall, _ = oracle.precision_recall_curve(labels, scores)
    kept = precision >= 0.5
    assert auc(scores, labels) == pytest.approx(oracle.auc(recall[kept], precision[kept]))
    found = Confusion.of(scores > 0.5, labels)
    assert (found.precision, found.sensitivity, found.f1) == pytest.approx(
        oracle.precision_recall_fscore_support(labels, scores > 0.5, average="binary")[:3]
    )


def test_a_curve_by_hand():
    scores, labels = np.array([np.inf, 2, 2, -np.inf, -np.inf]), np.array([1, 0, 1, 1, 0], bool)
    curve = precision_recall(scores, labels)
    assert curve.recall == pytest.approx([1 / 3, 2 / 3, 1])
    assert curve.precision == pytest.approx([1, 2 / 3, 3 / 5])


def test_ties_gain_nothing_from_the_order_of_the_file():
    labels = np.arange(2_000) < 400
    assert auc(np.zeros(2_000), labels) < 0.01
    assert auc(np.zeros(2_000), labels, min_precision=0) == pytest.approx(0.2, abs=0.02)


def test_the_interval_of_a_share_is_the_binomial_one():
    right = np.arange(400) < 200
    interval = bootstrap(lambda rows: right[rows].mean(), range(400))
    assert interval == pytest.approx((0.5 - 1.96 * 0.025, 0.5 + 1.96 * 0.025), abs=0.007)
    in_fours = bootstrap(lambda rows: right[rows].mean(), np.arange(400) // 4)
    assert in_fours == pytest.approx((0.5 - 1.96 * 0.05, 0.5 + 1.96 * 0.05), abs=0.015)


def test_rank_correlation():
    assert spearman(np.array([1.0, 2, 3, 4]), np.array([1.0, 30, 20, 400])) == pytest.approx(0.8)
    assert spearman(np.zeros(3), np.arange(3.0)) == 0
