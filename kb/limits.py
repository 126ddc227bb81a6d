"""The most that kb accepts of any input. Each limit is well above real use."""

from collections.abc import Iterable
from itertools import accumulate
from typing import NamedTuple


class Limit(NamedTuple):
    most: int
    unit: str

    def __str__(self) -> str:
        return f"{self.most:,} {self.unit}"


# Neo4j indexes keys of up to about 8,000 bytes, and a key may join a predicate and two types.
TERM = Limit(7_000, "bytes")
PREDICATE = Limit(2_000, "bytes")
TYPE = Limit(500, "bytes")

FIELD = Limit(131_072, "bytes")
ROW = Limit(1_000_000, "bytes")
COLUMNS = Limit(1_000, "columns")
LINE = Limit(50_000_000, "bytes")
JSON_DOCUMENT = Limit(200_000_000, "bytes")
NESTING = Limit(100, "levels")
SHEET = Limit(20_000_000, "cells")
SENTENCE = Limit(500, "words")

UNPACKED = Limit(50_000_000, "bytes")
PACKING = Limit(200, "times its size")
# Parquet is compressed already, so even a backup that was zipped again hardly grows.
BACKUP_PACKING = Limit(20, "times its size")

STATEMENT = Limit(10_000, "characters")
# Ladybug's parser takes exponential time in the depth of CASE, and heeds no timeout.
STATEMENT_NESTING = Limit(20, "levels")
CALL = Limit(100_000, "bytes")

_OPENING, _CLOSING = ("(", "[", "{", "<<", "CASE"), (")", "]", "}", ">>", "END")
_STEPS = dict.fromkeys(_OPENING, 1) | dict.fromkeys(_CLOSING, -1)


def depth(tokens: Iterable[str]) -> int:
    """How deeply the brackets among these tokens of JSON, Turtle or Cypher nest."""
    return max(accumulate(_STEPS.get(token, 0) for token in tokens), default=0)
