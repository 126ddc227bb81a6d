"""A tuple file of any size, with the skew of a real one."""

import math
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl


def write_grown(real: pl.DataFrame, size: int, file: Path) -> None:
    """The real tuples as far as they go, and then copies in which rare words are new ones.

    So many are new that terms and predicates keep growing as they do in the real tuples (Heaps'
    law), and hubs keep their share.
    """
    real = real.sample(fraction=1, shuffle=True, seed=0)
    with TemporaryDirectory(dir=file.parent) as folder:
        for copy, start in enumerate(range(0, size, real.height)):
            tuples = _copy(real, copy) if copy else real
            tuples.head(size - start).write_parquet(Path(folder, f"{copy:04}.parquet"))
        pl.scan_parquet(folder).sink_parquet(file)


def _copy(real: pl.DataFrame, copy: int) -> pl.DataFrame:
    terms = _to_renew(real, ["subject", "object"], copy)
    predicates = _to_renew(real, ["predicate"], copy)
    term, predicate = pl.col("subject", "object"), pl.col("predicate")
    return real.with_columns(
        pl.when(term.is_in(terms)).then(f"v{copy} " + term).otherwise(term).name.keep(),
        predicate=pl.when(predicate.is_in(predicates))
        .then(predicate + f" v{copy}")
        .otherwise(predicate),
        sentence=pl.col("sentence") + f" ({copy})",
    )


def _to_renew(real: pl.DataFrame, columns: list[str], copy: int) -> pl.Series:
    """Values chosen at random, each with a chance that falls with its frequency."""
    half, whole = (
        pl.concat([part[column] for column in columns]).alias("value").value_counts().sort("value")
        for part in (real.head(real.height // 2), real)
    )
    exponent = math.log2(whole.height / half.height)
    wanted = round(whole.height * ((copy + 1) ** exponent - copy**exponent))
    lots = whole["count"].to_numpy() * np.random.default_rng(copy).random(whole.height)
    return whole["value"][np.argsort(lots)[:wanted]].implode()
