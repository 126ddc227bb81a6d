"""Sentence embeddings from MiniLM."""

import os
from collections.abc import Sequence
from functools import cache

import numpy as np
from tokenizers import Tokenizer

from kb.arrays import Ints
from kb.neural.runtime import model_file, open_session, run_in_batches

MODEL = "Xenova/all-MiniLM-L6-v2"
WIDTH = 384
_MAX_TOKENS = 64


class Encoder:
    def __init__(self, model: str) -> None:
        self._tokenizer = Tokenizer.from_file(str(model_file(model, "tokenizer.json")))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(_MAX_TOKENS)
        self._session = open_session(model_file(model, "onnx/model.onnx"))

    def embed(self, texts: Sequence[str]) -> np.ndarray:
        """A unit vector for each text."""
        tokens = [encoding.ids for encoding in self._tokenizer.encode_batch_fast(list(texts))]
        vectors = np.empty((len(texts), WIDTH), dtype=np.float32)
        for rows, means in run_in_batches(tokens, self._run):
            vectors[rows] = means / np.linalg.norm(means, axis=1, keepdims=True)
        return vectors

    def _run(self, ids: Ints) -> np.ndarray:
        masks = {"attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        (states,) = self._session.run(None, {"input_ids": ids, **masks})
        return np.asarray(states.mean(axis=1))


_load = cache(Encoder)


def load_encoder() -> Encoder:
    """The copy in the folder that `KB_ENCODER` names, or else the hub's."""
    return _load(os.environ.get("KB_ENCODER") or MODEL)
