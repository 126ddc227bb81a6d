"""Gives terms their types, which are coarse and few, and their semantic classes."""

from collections.abc import Mapping

import polars as pl

from kb.language.terms import Head
from kb.language.wordnet import WordNet
from kb.schema import HAS_TYPE, MEMBER_OF, UNTYPED

# The `source` of labels that no file gave. A file's source is an absolute path.
FROM_FACTS, FROM_SPELLING, FROM_WORDNET, FROM_TYPES, BY_DEFAULT = DERIVED = (
    "facts",
    "spelling",
    "wordnet",
    "types",
    "default",
)


def assign_types(
    terms: pl.DataFrame,
    facts: pl.DataFrame,
    given: pl.DataFrame,
    heads: Mapping[str, Head],
    wordnet: WordNet,
) -> pl.DataFrame:
    """The input's own types; failing those, the commonest sense's supersense; or else `thing`."""
    in_facts = pl.concat(
        facts.select(start=term, end=label, source=pl.lit(FROM_FACTS)).drop_nulls()
        for term, label in (("start", "subject_type"), ("end", "object_type"))
    )
    own = _spread_over_spellings(pl.concat([given, in_facts.unique()]), terms)
    supersenses = HAS_TYPE.frame(
        [(term, wordnet.supersense(head.senses[0]), FROM_WORDNET) for term, head in heads.items()]
    )
    untyped = terms.select(start="name", end=pl.lit(UNTYPED), source=pl.lit(BY_DEFAULT))
    return _first_that_has(own, supersenses.drop_nulls(), untyped)


def assign_classes(
    terms: pl.DataFrame,
    types: pl.DataFrame,
    given: pl.DataFrame,
    heads: Mapping[str, Head],
    wordnet: WordNet,
) -> pl.DataFrame:
    """The user's classes if there are any, or else WordNet's. A term with none gets its types."""
    types = types.filter(pl.col("end") != UNTYPED)
    from_types = types.with_columns(source=pl.lit(FROM_TYPES)).unique()
    if given.height:
        return _first_that_has(_spread_over_spellings(given, terms), from_types)
    # A user who typed the name "Jordan" knows better than WordNet what it stands for.
    typed = set(types.filter(pl.col("source") != FROM_WORDNET)["start"])
    from_wordnet = MEMBER_OF.frame(
        [
            (term, name, FROM_WORDNET)
            for term, head in heads.items()
            if not (head.is_name and term in typed)
            for name in head.classes(wordnet)
        ]
    )
    return _first_that_has(from_wordnet, from_types)


def _spread_over_spellings(labels: pl.DataFrame, terms: pl.DataFrame) -> pl.DataFrame:
    """The labels of "sun" hold for "The Sun" too, unless that has its own."""
    keys = terms.select(start="name", key="key")
    by_key = labels.join(keys, on="start").select("key", "end").unique()
    spread = keys.join(by_key, on="key").select("start", "end", source=pl.lit(FROM_SPELLING))
    return _first_that_has(labels, spread)


def _first_that_has(labels: pl.DataFrame, *fallbacks: pl.DataFrame) -> pl.DataFrame:
    for fallback in fallbacks:
        labels = pl.concat([labels, fallback.join(labels, on="start", how="anti")])
    return labels
