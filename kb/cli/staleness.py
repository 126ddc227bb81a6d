"""Keeps old rules from passing for fresh ones."""

from collections.abc import Iterator
from contextlib import contextmanager

import kb
from kb.cli.output import note
from kb.cli.summaries import describe_stale


@contextmanager
def using(step: str, db: str) -> Iterator["kb.KnowledgeBase"]:
    """Opens a knowledge base for one learner's results, and says if those are stale."""
    with kb.KnowledgeBase.open(db) as base:
        yield base
        note_if_stale(base, step)


def note_if_stale(base: "kb.KnowledgeBase", step: str) -> None:
    if step in base.stale():
        note(describe_stale([step]))
