"""The cross-encoder behind a cache on disk: no pair is read twice, and a stopped run resumes."""

import hashlib
import os
import sqlite3
from collections.abc import Sequence
from contextlib import closing
from functools import lru_cache

import numpy as np

from kb.arrays import Floats
from kb.cache import cache_folder
from kb.errors import KbError
from kb.neural.cross_encoder import FILES, CrossEncoder
from kb.neural.runtime import model_file
from kb.progress import Progress, silent

Sentences = tuple[str, str]
MODEL = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
_load = lru_cache(1)(CrossEncoder)


def nli_model() -> str:
    """The copy in the folder that `KB_NLI_MODEL` names, or else the hub's."""
    return os.environ.get("KB_NLI_MODEL") or MODEL


class Reader:
    def __init__(self, model: str, progress: Progress = silent) -> None:
        self._model, self._progress = model, progress

    def download(self) -> None:
        """Fetch the model now, so that a long job which will need it fails at its start."""
        for name in FILES:
            model_file(self._model, name)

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
            for (value,) in cache.execute(
                "SELECT value FROM scores WHERE key = ?", [self._key(pair)]
            )
        }
        unread, known = [pair for pair in pairs if pair not in found], len(found)
        for rows, outputs in _load(self._model).read(unread) if unread else ():
            batch = {
                unread[row]: out.astype("<f4").tobytes()
                for row, out in zip(rows, outputs, strict=True)
            }
            with cache:
                entries = [(self._key(pair), value) for pair, value in batch.items()]
                cache.executemany("INSERT OR REPLACE INTO scores VALUES (?, ?)", entries)
            found |= batch
            self._progress("Reading pairs", len(found) - known, len(unread))
        return found

    def _key(self, pair: Sentences) -> bytes:
        """A digest, so that the cache holds none of the user's text."""
        return hashlib.sha256(repr((self._model, *pair)).encode()).digest()[:16]
