"""Fetching a model's files, and running it over many short texts."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import numpy as np
import onnxruntime

from kb.arrays import Ints
from kb.errors import ModelError

_BATCH_TOKENS = 512


def model_file(model: str, name: str) -> Path:
    """A file of a model in a folder or on the hub. What is cached is used without asking."""
    if Path(model).is_dir():
        if not (path := Path(model, name)).is_file():
            raise ModelError(model, f"the folder has no {name}")
        return path
    from huggingface_hub import hf_hub_download

    with suppress(OSError, ValueError):
        return Path(hf_hub_download(model, name, local_files_only=True))
    try:
        return Path(hf_hub_download(model, name))
    except Exception as error:  # the hub's client lets its HTTP library's errors through
        raise ModelError(model, str(error).strip().splitlines()[0].rstrip(".")) from error


def open_session(model: bytes | Path) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # short texts gain more from a batch on each core
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])


def run_in_batches(
    texts: Sequence[Sequence[int]], run: Callable[[Ints], np.ndarray]
) -> Iterator[tuple[Ints, np.ndarray]]:
    """Positions of tokenised texts, and their outputs. A batch has one length, so no padding."""
    lengths = np.array([len(text) for text in texts])
    batches = [
        batch
        for length in np.unique(lengths)
        for rows in [np.flatnonzero(lengths == length)]
        for batch in np.array_split(rows, min(len(rows), len(rows) * length // _BATCH_TOKENS + 1))
    ]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        outputs = pool.map(lambda rows: run(np.array([texts[row] for row in rows])), batches)
        yield from zip(batches, outputs, strict=True)
