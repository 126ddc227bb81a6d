"""Semantic classes from the tuples themselves: terms that fill the same slots belong together."""

import numpy as np
import polars as pl

from kb.learn.cbc import cluster_by_committee
from kb.learn.corpus import Corpus
from kb.learn.labels import FROM_CBC
from kb.learn.sparse import count_matrix
from kb.progress import Progress

MIN_CONTEXTS = 2
"""A word seen in one slot alone would only repeat what that slot says."""
_NAMED_BY, _LONGEST_WORD = 3, 40


def clustered_classes(corpus: Corpus, terms: pl.DataFrame, progress: Progress) -> pl.DataFrame:
    """Rows of term (`start`) and class (`end`). A class is named by its committee: {a, b, c}."""
    # "The old city" and "cities" are one word. A name is a word of its own.
    word = pl.when(pl.col("is_name").not_()).then("head").otherwise("key")
    words = terms.select(start="name", word=word)
    uses = pl.concat(
        corpus.tuples.drop_nulls(slot).select(start=end, context=2 * pl.col("node") + side)
        for side, (end, slot) in enumerate((("start", "x"), ("end", "y")))
    ).join(words, on="start")
    uses = uses.filter(pl.col("context").n_unique().over("word") >= MIN_CONTEXTS)
    vocabulary = uses["word"].value_counts().sort("word")
    rows = uses["word"].rank("dense").cast(pl.Int64).to_numpy() - 1
    counts = count_matrix(rows, uses["context"].to_numpy(), np.ones(len(rows)), vocabulary.height)
    clustering = cluster_by_committee(counts, progress)

    names = pl.Series([_name(vocabulary[rows]) for rows in clustering.committees], dtype=pl.String)
    members, committees = clustering.memberships.T
    classes = pl.DataFrame({"word": vocabulary["word"][members], "end": names[committees]})
    return words.join(classes.unique(), on="word").select("start", "end", source=pl.lit(FROM_CBC))


def _name(committee: pl.DataFrame) -> str:
    commonest = committee.sort("count", "word", descending=[True, False]).head(_NAMED_BY)
    return f"{{{', '.join(commonest['word'].str.head(_LONGEST_WORD))}}}"
