"""Clustering By Committee (Pantel and Lin 2002): soft classes from the contexts of words."""

from dataclasses import dataclass

import numpy as np
from scipy.cluster.hierarchy import linkage
from scipy.sparse import vstack

from kb.arrays import Floats, Ints, Matrix
from kb.learn.sparse import (
    count_matrix,
    nearest_rows,
    row_of_entry,
    top_of_rows,
    unit_rows,
    with_values,
)
from kb.progress import Progress, silent, track

NEIGHBOURS = 10
MAX_CANDIDATES = 5_000
"""Committees are drawn from this many words, the commonest."""
DISTINCT_BELOW = 0.35
"""θ1: a new committee is less similar than this to every other."""
COVERED_FROM = 0.25
"""θ2: a word that is less similar than this to every committee is left for the next round."""
MEMBER_FROM = 0.1
"""The least similarity of a word, or of what is left of it, to one of its classes."""
MAX_ROUNDS, MAX_SENSES, CENTROID_FEATURES = 3, 3, 200
_BLOCK_ROWS = 1_000


@dataclass(frozen=True)
class Clustering:
    """Each committee's words, and rows of (word, committee) for the classes that words joined."""

    committees: list[Ints]
    memberships: Ints


def cluster_by_committee(counts: Matrix, progress: Progress = silent) -> Clustering:
    """Cluster the rows of a matrix of words by contexts. No step compares all pairs of words."""
    vectors = unit_rows(discounted_pmi(counts))
    residue = np.sort(np.argsort(-np.diff(counts.indptr), kind="stable")[:MAX_CANDIDATES])
    committees: list[Ints] = []
    centroids = Matrix((0, counts.shape[1]))
    for _ in track(range(MAX_ROUNDS), "Finding committees", progress):
        clusters = [residue[cluster] for cluster in _tight_clusters(vectors[residue])]
        kept, centroids = _distinct(clusters, vectors, centroids)
        if kept:
            committees += kept
            residue = residue[_nearest(vectors[residue], centroids)[1] < COVERED_FROM]
        else:
            residue = residue[:0]
    return Clustering(committees, assign_senses(vectors, centroids))


def discounted_pmi(counts: Matrix) -> Matrix:
    """Positive PMI, discounted where the pair, the word or the context is rare."""
    word, context = counts.sum(axis=1)[row_of_entry(counts)], counts.sum(axis=0)[counts.indices]
    pmi, rarer = np.log(counts.data * counts.sum() / (word * context)), np.minimum(word, context)
    discount = counts.data / (counts.data + 1) * rarer / (rarer + 1)
    return with_values(counts, np.maximum(pmi, 0) * discount)


def tightest_cluster(similarity: Floats) -> tuple[float, list[int]]:
    """The average-link cluster with the highest size times mean similarity, and that score."""
    size = len(similarity)
    distances = np.maximum(1 - similarity[np.triu_indices(size, 1)], 0).round(9)
    members, sums = [[index] for index in range(size)], [0.0] * size
    for first, second, distance, _ in linkage(distances, "average").tolist():
        left, right = members[int(first)], members[int(second)]
        members.append(left + right)
        sums.append(sums[int(first)] + sums[int(second)] + (1 - distance) * len(left) * len(right))
    merged = zip(sums[size:], members[size:], strict=True)
    return max((round(2 * total / (len(group) - 1), 9), sorted(group)) for total, group in merged)


def assign_senses(vectors: Matrix, centroids: Matrix) -> Ints:
    """Each word joins its nearest committee, loses that one's features, and tries again."""
    words, found = np.arange(vectors.shape[0]), [np.empty((0, 2), dtype=np.int64)]
    for _ in range(MAX_SENSES if centroids.shape[0] else 0):
        nearest, similarity = _nearest(vectors, centroids)
        joins = similarity >= MEMBER_FROM
        words, vectors, nearest = words[joins], vectors[joins], nearest[joins]
        if not len(words):
            break
        found.append(np.column_stack([words, nearest]))
        is_explained = centroids[nearest[row_of_entry(vectors)], vectors.indices] > 0
        vectors = with_values(vectors, vectors.data * ~is_explained)
    return np.concatenate(found)


def _tight_clusters(vectors: Matrix) -> list[Ints]:
    """The tightest cluster among each word and its neighbours; the best first."""
    if vectors.shape[0] < 2:
        return []
    pairs = nearest_rows(vectors, NEIGHBOURS, np.arange(vectors.shape[0]))
    words, starts = np.unique(pairs[:, 0], return_index=True)
    scores = {}
    for word, neighbours in zip(words, np.split(pairs[:, 1], starts)[1:], strict=True):
        group = np.sort(np.append(neighbours, word))
        rows = vectors[group]
        score, cluster = tightest_cluster((rows @ rows.T).toarray())
        scores[tuple(group[cluster].tolist())] = score
    return [np.array(cluster) for cluster in sorted(scores, key=lambda c: (-scores[c], c))]


def _distinct(
    clusters: list[Ints], vectors: Matrix, centroids: Matrix
) -> tuple[list[Ints], Matrix]:
    """The clusters that are unlike every committee before them, and all committees' centroids."""
    kept = []
    for start in range(0, len(clusters), _BLOCK_ROWS):
        block = clusters[start : start + _BLOCK_ROWS]
        centres = _centroids(block, vectors)
        is_free = _nearest(centres, centroids)[1] < DISTINCT_BELOW
        are_unlike = (centres @ centres.T).toarray() < DISTINCT_BELOW
        for index in range(len(block)):
            if is_free[index]:
                is_free[index + 1 :] &= are_unlike[index, index + 1 :]
        kept += [block[index] for index in np.flatnonzero(is_free)]
        centroids = vstack([centroids, centres[is_free]], format="csr")
    return kept, centroids


def _centroids(clusters: list[Ints], vectors: Matrix) -> Matrix:
    """A feature of one member alone is left out: it may belong to that word's other sense."""
    rows = np.repeat(np.arange(len(clusters)), list(map(len, clusters)))
    words = np.concatenate(clusters)
    members = count_matrix(rows, words, np.ones(len(rows)), len(clusters), vectors.shape[0])
    is_shared = members @ with_values(vectors, vectors.data > 0) > 1
    shared = Matrix((members @ vectors).multiply(is_shared)).sorted_indices()
    return unit_rows(top_of_rows(shared, CENTROID_FEATURES))


def _nearest(vectors: Matrix, centroids: Matrix) -> tuple[Ints, Floats]:
    """For each row, the most similar centroid and that similarity; 0 if there is none."""
    nearest, similarity = np.zeros(vectors.shape[0], dtype=np.int64), np.zeros(vectors.shape[0])
    index = centroids.T.tocsr()
    for start in range(0, vectors.shape[0] if centroids.shape[0] else 0, _BLOCK_ROWS):
        block = slice(start, start + _BLOCK_ROWS)
        cosines = (vectors[block] @ index).toarray().round(9)
        nearest[block], similarity[block] = cosines.argmax(axis=1), cosines.max(axis=1)
    return nearest, similarity
