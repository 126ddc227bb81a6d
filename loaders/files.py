"""Opening a user's file: bytes, lines and JSON, with errors that name the place."""

import gzip
import io
import json
import re
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from kb.errors import InputError

_UNDECODED = re.compile("[\0\udc80-\udcff]")


def suffix(path: Path) -> str:
    """The file's ending in lower case, before any `.gz`."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


@contextmanager
def open_bytes(path: Path) -> Iterator[io.BufferedReader]:
    try:
        # The opening of a file is read more than once, which a pipe does not allow.
        if path.is_fifo() or path.is_char_device():
            raise InputError(path, "it is a pipe", "Save it to a file first")
        opener: Any = gzip.open if path.suffix.lower() == ".gz" else open
        with opener(path, "rb") as stream:
            yield stream
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(path, f"it is not a whole gzip file ({error})", "Copy it again") from None
    except OSError as error:
        raise InputError(path, str(error.strerror).lower(), "Give a file to read") from None


def read_lines(path: Path) -> Iterator[str]:
    with open_bytes(path) as stream:
        text = io.TextIOWrapper(stream, encoding="utf-8-sig", errors="surrogateescape", newline="")
        for number, line in enumerate(text, start=1):
            if _UNDECODED.search(line):
                raise InputError(
                    path, "this is not UTF-8 text", "Save it as UTF-8", f"line {number}"
                )
            yield line


def opening_line(path: Path) -> str:
    """The first line that is not blank, trimmed; empty if there is none."""
    return next(filter(None, map(str.strip, read_lines(path))), "")


def parse_json(path: Path, text: str, first_line: int = 1) -> Any:
    """Numbers stay as they were written."""
    try:
        return json.loads(text, parse_int=str, parse_float=str, parse_constant=str)
    except json.JSONDecodeError as error:
        cause, line = f"this is not JSON ({error.msg})", first_line + error.lineno - 1
    except RecursionError:
        cause, line = "this JSON is nested too deeply", first_line
    raise InputError(
        path, cause, "Correct it, or write it again with a JSON library", f"line {line}"
    )


def json_objects(path: Path) -> Iterator[tuple[int, dict[str, Any]]]:
    """The objects of JSON Lines, or of one JSON document, numbered in `json_unit`s."""
    unit = json_unit(path)
    if unit == "line":
        lines = ((n, line.strip()) for n, line in enumerate(read_lines(path), start=1))
        values: Iterable[tuple[int, Any]] = ((n, parse_json(path, s, n)) for n, s in lines if s)
    else:
        document = parse_json(path, "".join(read_lines(path)))
        values = enumerate(document if isinstance(document, list) else [document], start=1)
    for number, value in values:
        if not isinstance(value, dict):
            remedy = "Write one object for each row"
            raise InputError(path, "this is not a JSON object", remedy, f"{unit} {number}")
        yield number, value


def json_unit(path: Path) -> str:
    opening = opening_line(path)
    is_document = opening[:1] == "[" or opening == "{" or opening.endswith((",", "["))
    return "item" if is_document else "line"


def is_json(path: Path) -> bool:
    looks_like = re.match(r'\[?\s*(\{\s*("|$)|$)', opening_line(path))
    return suffix(path) in {".json", ".jsonl", ".ndjson"} or bool(looks_like and looks_like[0])


def is_binary(path: Path) -> bool:
    """Whether the file opens as Parquet and Excel files do."""
    with open_bytes(path) as stream:
        return stream.read(4) in {b"PAR1", b"PK\x03\x04", b"\xd0\xcf\x11\xe0"}
