"""The small model that was distilled from an NLI model. `scripts/distil` remakes its weights."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

from kb.arrays import Floats, Ints, Pairs, as_pairs, distinct_pairs, pair_keys
from kb.language.sentences import Wording
from kb.language.wordnet import WordNet
from kb.neural.inputs import Inputs
from kb.neural.runtime import open_session
from kb.neural.search import best_in_groups, search

WEIGHTS = Path(__file__).parents[1] / "data" / "student"
SEARCH_WIDTH = 128
_PAIRS_AT_ONCE, _SHORT_LIST = 1_024, 4
_SAME_WORDING = 6.0


class Student:
    """Embeds some predicates once, and then judges any pairs of them."""

    def __init__(
        self, wordings: Sequence[Wording], wordnet: WordNet, weights: Path = WEIGHTS
    ) -> None:
        distinct = {words.text: words for words in reversed(wordings)}
        places = {text: place for place, text in enumerate(distinct)}
        self._place = np.array([places[words.text] for words in wordings], dtype=np.int64)
        self._flipped = np.array([words.flipped for words in wordings], dtype=np.int64)
        self._inputs = Inputs(list(distinct.values()), wordnet)
        tower, self._head = (open_session(weights / f"{part}.onnx") for part in ("tower", "head"))
        (self._states,) = tower.run(None, {"predicates": self._inputs.of_predicates()})

    def log_odds(self, pairs: Pairs) -> Floats:
        """Uncalibrated."""
        pairs = self.reworded(pairs)
        _, first, position = np.unique(pair_keys(pairs), return_index=True, return_inverse=True)
        blocks = np.array_split(pairs[first], len(first) // _PAIRS_AT_ONCE + 1)
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            return np.concatenate(list(pool.map(self._judge, blocks)), dtype=float)[position]

    def likeliest(self, predicates: Ints, types: Ints, k: int) -> Pairs:
        """For each of some typed predicates, the k among them that it most likely implies.

        `types` has two ids for each. A search by dot product makes a short list for the head.
        """
        flipped = self._flipped[predicates]
        types = np.where(flipped[:, None], types[:, ::-1], types)
        vectors = self._states[self._place[predicates], :, :SEARCH_WIDTH]
        # Row 2p of the keys is p as it stands, and row 2p + 1 is p swapped.
        keys = vectors[:, 1:].reshape(-1, SEARCH_WIDTH)
        signatures = (types << 32 | types[:, ::-1]).ravel()
        order, found = np.argsort(signatures, kind="stable"), [as_pairs([])]
        for rows in np.split(order, np.flatnonzero(np.diff(signatures[order])) + 1):
            if len(premises := rows[rows % 2 == 0] // 2):
                query, key = search(vectors[premises, 0], keys[rows], _SHORT_LIST * k).T
                u, (v, swapped) = premises[query], np.divmod(rows[key], 2)
                found.append(np.column_stack([u, v, swapped ^ flipped[u] ^ flipped[v]]))
        pairs = distinct_pairs(*found)
        scores = self.log_odds(np.column_stack([predicates[pairs[:, :2]], pairs[:, 2]]))
        return pairs[best_in_groups(pairs[:, 0], scores, k)]

    def reworded(self, pairs: Pairs) -> Pairs:
        """The pairs among distinct wordings, where a passive is its active."""
        u, v, swapped = pairs.T
        swapped = swapped ^ self._flipped[u] ^ self._flipped[v]
        return as_pairs(np.column_stack([self._place[u], self._place[v], swapped]))

    def _judge(self, pairs: Pairs) -> np.ndarray:
        u, v, swapped = pairs.T
        states = {"premise": self._states[u, 0], "hypothesis": self._states[v, 1 + swapped]}
        (log_odds,) = self._head.run(None, states | self._inputs.of_pairs(pairs))
        return np.where((u == v) & (swapped == 0), _SAME_WORDING, log_odds[:, 0])
