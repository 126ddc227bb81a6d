"""How long jobs report on themselves without knowing who listens."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

T = TypeVar("T")

Progress = Callable[[str, int, int], None]
"""Called with a stage's name, the steps done and the steps in all."""


def silent(stage: str, done: int, total: int) -> None:
    """Report nothing."""


def track(steps: Sequence[T], stage: str, progress: Progress) -> Iterator[T]:
    """Yield the steps, reporting each one."""
    for done, step in enumerate(steps):
        progress(stage, done, len(steps))
        yield step
    if steps:
        progress(stage, len(steps), len(steps))
