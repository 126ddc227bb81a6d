"""The cross-encoder behind a cache on disk, so that no pair is read twice and a stopped run resumes."""

import hashlib
import sqlite3
from collections.abc import Sequence
from contextlib import closing
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from kb.arrays import Floats
from kb.cache import cache_folder
from kb.errors import KbError
from kb.progress import Progress, silent

if TYPE_CHECKING:
    from kb.neural.cross_encoder import CrossEncoder

Sentences = tuple[str, str]


class Reader:
    def __init__(self, model: str, progress: Progress = silent) -> None:
        self._model, self._progress = model, progress

    def read(self, pairs: Sequence[Sentences]) -> Floats:
        """For each pair, the log-probabilities of entailment, neutrality and contradiction."""
        folder = cache_folder("nli")
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            with closing(sqlite3.connect(folder / "scores.sqlite", timeout=600)) as cache:
                found = self._read_through(cache, list(dict.fromkeys(pairs)))
        except (OSError, sqlite3.Error) as error:
            remedy = "Free some space there, delete that folder, or set KB_CACHE to another."
            raise KbError(f"Cannot keep scores in {folder}: {error}. {remedy}") from None
        rows = np.frombuffer(b"".join(found[pair] for pair in pairs), dtype="<f4")
        return rows.reshape(-1, 3).astype(float)

    def _read_through(
        self, cache: sqlite3.Connection, pairs: list[Sentences]
    ) -> dict[Sentences, bytes]:
        cache.execute("CREATE TABLE IF NOT EXISTS scores (key PRIMARY KEY, value) WITHOUT ROWID")
        found = {
            pair: value
            for pair in pairs
            for (value,) in cache.execute("SELECT value FROM scores WHERE key = ?", [self._key(pair)])
        }
        unread, known = [pair for pair in pairs if pair not in found], len(found)
        for rows, outputs in self._encoder.read(unread) if unread else ():
            batch = {unread[row]: out.astype("<f4").tobytes() for row, out in zip(rows, outputs, strict=True)}
            with cache:
                entries = [(self._key(pair), value) for pair, value in batch.items()]
                cache.executemany("INSERT OR REPLACE INTO scores VALUES (?, ?)", entries)
            found |= batch
            self._progress("Reading pairs", len(found) - known, len(unread))
        return found

    def _key(self, pair: Sentences) -> bytes:
        """A digest, so that the cache holds none of the user's text."""
        return hashlib.sha256(repr((self._model, *pair)).encode()).digest()[:16]

    @cached_property
    def _encoder(self) -> "CrossEncoder":
        try:
            from kb.neural.cross_encoder import CrossEncoder
        except ImportError as error:
            remedy = 'Install the extra in a checkout: pip install ".[nli]"'
            raise KbError(f"The nli scorer needs {error.name}. {remedy}") from None
        return CrossEncoder(self._model)
