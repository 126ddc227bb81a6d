"""The inventories of semantic classes that preferences can be learned over."""

from dataclasses import dataclass
from functools import cached_property

import polars as pl

from kb.learn.cbc_classes import clustered_classes
from kb.learn.corpus import Corpus
from kb.learn.labels import or_types, own_classes, wordnet_classes
from kb.progress import Progress


@dataclass(frozen=True)
class Inventories:
    """`types` and `stored` are the terms' types and classes, as they are in a knowledge base."""

    corpus: Corpus
    terms: pl.DataFrame
    types: pl.DataFrame
    stored: pl.DataFrame
    progress: Progress

    def members(self, inventory: str) -> pl.DataFrame:
        """Each term's classes in `wordnet`, `cbc`, `combined` or the `user`'s own."""
        if inventory == "user":
            parts = [own_classes(self.terms, self.stored)]
        elif inventory == "combined":
            parts = [self._wordnet, self._clustered]
        else:
            parts = [self._clustered if inventory == "cbc" else self._wordnet]
        return or_types(pl.concat(parts), self.types)

    @cached_property
    def _wordnet(self) -> pl.DataFrame:
        return wordnet_classes(self.terms, self.types, self.corpus.wordnet)

    @cached_property
    def _clustered(self) -> pl.DataFrame:
        return clustered_classes(self.corpus, self.terms, self.progress)
