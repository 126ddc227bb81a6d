"""Writing files so that a crash or a full disk leaves the old one or the new one, whole."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import IO

from kb.errors import KbError


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """The old file stays, and lends its permissions, until the new one is whole and on disk."""
    try:
        if path.exists() and not path.is_file():  # /dev/stdout, say, which must not be replaced
            with path.open("wb") as device, TemporaryFile() as stream:
                yield stream
                stream.seek(0)
                shutil.copyfileobj(stream, device)
            return
        target = path.resolve()
        with TemporaryDirectory(dir=target.parent, prefix=".kb-") as folder:
            with (partial := Path(folder, target.name)).open("wb") as stream:
                yield stream
            if target.exists():
                shutil.copymode(target, partial)
            put_in_place(partial, target)
    except OSError as error:
        cause = error.strerror or error
        raise KbError(f"Cannot write {path}: {cause}. Choose another place.") from None


def put_in_place(partial: Path, target: Path) -> None:
    flush(partial)
    partial.replace(target)
    flush(target.parent)


def flush(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
