"""A model for natural language inference, which reads a premise and a hypothesis together."""

import json
from collections.abc import Iterator, Sequence

import numpy as np
from safetensors import safe_open
from scipy.special import log_softmax
from tokenizers import Tokenizer

from kb.arrays import Floats, Ints
from kb.errors import ModelError
from kb.neural.deberta import MAX_TOKENS, Deberta, position_inputs
from kb.neural.runtime import model_file, open_session, run_in_batches

LABELS = ("entailment", "neutral", "contradiction")
FILES = ("config.json", "tokenizer.json", "model.safetensors")


class CrossEncoder:
    def __init__(self, model: str) -> None:
        self._config = config = json.loads(model_file(model, "config.json").read_bytes())
        labels = {name.lower(): int(place) for place, name in config.get("id2label", {}).items()}
        if config.get("position_buckets") != 2 * MAX_TOKENS or labels.keys() != set(LABELS):
            raise ModelError(model, f"it is no DeBERTa-v3 with the labels {', '.join(LABELS)}")
        self._columns = [labels[label] for label in LABELS]
        self._tokenizer = Tokenizer.from_file(str(model_file(model, "tokenizer.json")))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(MAX_TOKENS)
        with safe_open(model_file(model, "model.safetensors"), "numpy") as file:
            self._embeddings = file.get_tensor("deberta.embeddings.word_embeddings.weight")
            graph = Deberta(lambda name: file.get_tensor(name).astype(np.float32), config)
            self._session = open_session(graph.serialised())

    def read(self, pairs: Sequence[tuple[str, str]]) -> Iterator[tuple[Ints, Floats]]:
        """Positions of pairs of sentences, with the log-probabilities of `LABELS`, as they come."""
        texts = [encoding.ids for encoding in self._tokenizer.encode_batch_fast(list(pairs))]
        return run_in_batches(texts, self._run)

    def _run(self, ids: Ints) -> Floats:
        inputs = position_inputs(ids.shape[1], self._config)
        tokens = self._embeddings[ids].astype(np.float32)
        (logits,) = self._session.run(None, {"tokens": tokens, **inputs})
        return np.asarray(log_softmax(logits[:, self._columns].astype(float), axis=1))
