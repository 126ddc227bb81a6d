"""Gives freed memory back to the system."""

import ctypes
import sys
from contextlib import suppress

import pyarrow as pa


def return_freed_memory() -> None:
    """Arrow and glibc each keep over a gigabyte of what was freed after a large table."""
    pa.default_memory_pool().release_unused()
    if sys.platform == "linux":
        with suppress(AttributeError):
            ctypes.CDLL(None).malloc_trim(0)
