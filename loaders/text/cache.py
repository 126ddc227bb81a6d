"""Extraction on all cores. Each batch's result is kept on disk, so a stopped run resumes."""

import hashlib
import os
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

from joblib import Parallel, cpu_count, delayed

from kb.cache import cache_folder
from kb.errors import KbError
from kb.progress import Progress
from loaders.text.extract import extract_paragraphs
from loaders.text.parser import parser_version

_BATCH_CHARACTERS = 200_000


def extract_all(paragraphs: Iterable[str], size: int, progress: Progress) -> list[Path]:
    """A file of findings for each batch of about `size` characters of text in all.

    Only a few batches are in memory at a time.
    """
    expected, files = size // _BATCH_CHARACTERS + 1, list[Path]()
    jobs = (delayed(_extract)(batch, _file_for(batch)) for batch in _batches(paragraphs))
    try:
        progress("Parsing", 0, expected)
        for file in Parallel(min(expected, cpu_count()), return_as="generator", batch_size=1)(jobs):
            files.append(file)
            progress("Parsing", len(files), max(expected, len(files) + 1))
    except OSError as error:
        remedy = "Free some space there, or set KB_CACHE to another folder."
        folder = cache_folder("text")
        raise KbError(f"Cannot keep parsed text in {folder}: {error}. {remedy}") from None
    progress("Parsing", len(files), len(files))
    return files


def _batches(paragraphs: Iterable[str]) -> Iterator[list[str]]:
    batch, size = [], 0
    for paragraph in paragraphs:
        batch.append(paragraph)
        size += len(paragraph)
        if size >= _BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _extract(batch: list[str], file: Path) -> Path:
    if not file.exists():
        # It holds the user's sentences, so it is theirs alone to read.
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        partial = file.with_suffix(f".{os.getpid()}")
        with partial.open("wb") as stream:
            extract_paragraphs(batch).write_parquet(stream)
            stream.flush()
            os.fsync(stream.fileno())
        partial.replace(file)
    return file


def _file_for(batch: list[str]) -> Path:
    content = "\n".join([parser_version(), os.environ.get("KB_WORDNET", ""), *batch]).encode()
    digest = hashlib.sha256(_extractor_code() + content).hexdigest()
    return cache_folder("text") / f"{digest}.parquet"


@cache
def _extractor_code() -> bytes:
    """Part of each key, so that a changed extractor never meets old results."""
    modules = ("extract", "nouns", "parser", "relations", "tree")
    return b"".join(Path(__file__).with_stem(name).read_bytes() for name in modules)
