"""The sparse algebra that the learners share."""

import numpy as np
import polars as pl
from scipy.sparse import coo_array

from kb.arrays import Floats, Ints, Matrix

_BLOCK_ROWS = 500


def number(frame: pl.DataFrame, *columns: str) -> Ints:
    """An id from 0 for each row's whole numbers in these columns, in their sort order."""
    ids = np.zeros(frame.height, dtype=np.int64)
    for column in columns:
        values = frame[column].to_numpy()
        # Renumbering is slow, so it waits until the next column would not fit.
        width = int(values.max(initial=0)) + 1
        ids = (ids if int(ids.max(initial=0)) < 2**62 // width else _dense(ids)) * width + values
    return _dense(ids)


def _dense(keys: Ints) -> Ints:
    return pl.Series(keys).rank("dense").to_numpy().astype(np.int64) - 1


def count_matrix(rows: Ints, columns: Ints, weights: Floats, height: int, width: int = 0) -> Matrix:
    """A matrix that sums the weights at each position."""
    shape = height, max(width, int(columns.max(initial=-1)) + 1)
    return coo_array((weights, (rows, columns)), shape=shape).tocsr()


def row_of_entry(matrix: Matrix) -> Ints:
    return np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))


def with_values(matrix: Matrix, values: np.ndarray) -> Matrix:
    """The matrix with other values at its entries; zeros are dropped."""
    result = Matrix((values.astype(float), matrix.indices, matrix.indptr), matrix.shape, copy=True)
    result.eliminate_zeros()
    return result


def unit_rows(matrix: Matrix) -> Matrix:
    """Rows of length 1, whose products are cosines."""
    norms = np.sqrt(matrix.power(2).sum(axis=1))
    return with_values(matrix, matrix.data / norms[row_of_entry(matrix)])


def rank_in_row(matrix: Matrix) -> Ints:
    """Each entry's place in its row, from 0 for the largest. Ties go to the lower column."""
    rows = row_of_entry(matrix)
    order = np.lexsort((matrix.indices, -matrix.data.round(9), rows))
    ranks = np.empty(matrix.nnz, dtype=np.int64)
    ranks[order] = np.arange(matrix.nnz) - matrix.indptr[rows]
    return ranks


def top_of_rows(matrix: Matrix, k: int) -> Matrix:
    """The k largest entries of each row. Ties go to the lower column."""
    kept = np.ones(matrix.nnz, dtype=bool)
    for row in np.flatnonzero(np.diff(matrix.indptr) > k).tolist():
        entries = slice(matrix.indptr[row], matrix.indptr[row + 1])
        values = matrix.data[entries].round(9)
        near = np.flatnonzero(values >= np.partition(values, -k)[-k])
        best = near[np.lexsort((matrix.indices[entries][near], -values[near]))[:k]]
        kept[entries] = False
        kept[entries][best] = True
    return with_values(matrix, matrix.data * kept)


def nearest_rows(vectors: Matrix, k: int, queries: Ints, per_feature: int = 100) -> Ints:
    """Rows (query, neighbour): for each query, the k other rows nearest by cosine.

    Only the heaviest `per_feature` rows of each feature can be found through it. So a hub term,
    which every predicate takes, costs linear time and not quadratic.
    """
    unit = unit_rows(vectors)
    index = top_of_rows(unit.T.tocsr(), per_feature)
    found = [np.empty((0, 2), dtype=np.int64)]
    for start in range(0, len(queries), _BLOCK_ROWS):
        block = queries[start : start + _BLOCK_ROWS]
        cosines = unit[block] @ index
        others = with_values(
            cosines, cosines.data * (cosines.indices != block[row_of_entry(cosines)])
        )
        best = top_of_rows(others, k)
        found.append(np.column_stack([block[row_of_entry(best)], best.indices]))
    return np.concatenate(found)
