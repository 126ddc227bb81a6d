"""A pair of predicates to score without a knowledge base, and its score."""

from typing import NamedTuple


class Question(NamedTuple):
    """Whether premise(x, y) implies hypothesis(x, y), or hypothesis(y, x) if `swapped`."""

    premise: str
    hypothesis: str
    swapped: bool = False
    type_x: str | None = None
    type_y: str | None = None
    x: str | None = None
    y: str | None = None


class Score(NamedTuple):
    """`score` is a probability. `accepted` says that the pair's edge weight is positive."""

    question: Question
    score: float
    accepted: bool
