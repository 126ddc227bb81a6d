"""How results look. Results go to stdout; progress and notes go to stderr."""

import json
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import is_dataclass
from typing import Any

from kb.model import Answer, Rule, Verdict
from kb.progress import Progress

# Control characters in a user's data could drive the terminal.
_CONTROLS = dict.fromkeys((*range(32), *range(127, 160)), "�")


def say(*lines: str) -> None:
    for line in lines:
        print(line.translate(_CONTROLS))


def note(text: str) -> None:
    print(text.translate(_CONTROLS), file=sys.stderr)


def json_lines(results: Iterable[Any]) -> None:
    for result in results:
        print(as_json(result))


def as_json(result: Any) -> str:
    return json.dumps(result, default=plain)


def plain(value: Any) -> Any:
    """What JSON has no form for: our results, and what an analyst's Cypher may return."""
    if is_dataclass(value):
        return vars(value)
    return f"<{len(value):,} bytes>" if isinstance(value, bytes | bytearray) else str(value)


def table(rows: Sequence[Sequence[str]], indent: str = "") -> Iterator[str]:
    """Lines with the cells in columns."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        yield indent + "  ".join(map(str.ljust, row, widths)).rstrip()


@contextmanager
def progress_bars(transient: bool = False) -> Iterator[Progress]:
    """A bar for each stage. The bars start with the first stage, so an early error stands alone."""
    from rich import progress as rich
    from rich.console import Console

    columns = rich.BarColumn(), rich.MofNCompleteColumn(), rich.TimeElapsedColumn()
    console = Console(stderr=True)
    console.quiet = transient and not console.is_terminal
    bars = rich.Progress("{task.description}", *columns, console=console, transient=transient)
    tasks: dict[str, rich.TaskID] = {}

    def report(stage: str, done: int, total: int) -> None:
        if stage not in tasks:
            bars.start()
            tasks[stage] = bars.add_task(stage)
        is_wait = stage.startswith("Waiting")
        bars.update(tasks[stage], completed=done, total=total, visible=done < total or not is_wait)

    try:
        yield report
    except BaseException:
        for task in tasks.values():
            bars.remove_task(task)
        raise
    finally:
        bars.stop()


def describe_rules(rules: Sequence[Rule]) -> Iterator[str]:
    """A line for each rule. Two that are each other's converse share the line of the weaker."""
    places = {rule.pair: place for place, rule in enumerate(rules)}
    for place, rule in enumerate(rules):
        converse = places.get(rule.converse)
        if converse is None or converse <= place:
            text = str(rule) if converse is None else str(rule).replace(" ⇒ ", " ⇔ ")
            yield f"{rule.score:.2f}  {text}{'  (unproven)' if rule.proven is False else ''}"


def describe_answer(answer: Answer) -> Iterator[str]:
    yield f"{answer.answer}  ({answer.score:.2f})"
    yield f"  fact:     {answer.fact}"
    if answer.rule:
        yield f"  rule:     {answer.rule}"
    if answer.fact.sentence:
        yield f"  sentence: {answer.fact.sentence}"


def describe_verdict(verdict: Verdict) -> str:
    word = {True: "valid", False: "invalid", None: "unknown"}[verdict.valid]
    return f"{word}: {verdict.reason}"
