"""How results look. Results go to stdout; progress and notes go to stderr."""

import json
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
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
        print(json.dumps(result, default=vars))


@contextmanager
def progress_bars() -> Iterator[Progress]:
    """A bar for each stage. The bars start with the first stage, so an early error stands alone."""
    from rich import progress as rich
    from rich.console import Console

    columns = rich.BarColumn(), rich.MofNCompleteColumn(), rich.TimeElapsedColumn()
    bars = rich.Progress("{task.description}", *columns, console=Console(stderr=True))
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
    places = {_identity(rule): place for place, rule in enumerate(rules)}
    for place, rule in enumerate(rules):
        converse = places.get((rule.hypothesis, rule.premise, rule.swapped, *rule.hypothesis_types))
        if converse is None or converse <= place:
            text = str(rule) if converse is None else str(rule).replace(" ⇒ ", " ⇔ ")
            yield f"{rule.score:.2f}  {text}{'  (unproven)' if rule.proven is False else ''}"


def _identity(rule: Rule) -> tuple[object, ...]:
    return rule.premise, rule.hypothesis, rule.swapped, rule.type_x, rule.type_y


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
