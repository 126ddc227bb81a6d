"""How results look. Results go to stdout; progress and notes go to stderr."""

import json
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from kb.model import Answer, Loaded, Report, Rule, Status, Verdict
from kb.progress import Progress

# Control characters in a user's data could drive the terminal.
_CONTROLS = dict.fromkeys((*range(32), *range(127, 160)), "�")
_REPORTS = {
    "classes": "Classes: {classes:,} ({inventory}), for {terms_with_a_class:,} of {terms:,} terms.",
    "preferences": "Preferences: {independent:,} independent, {joint:,} joint.",
    "ledir": "LEDIR: {rules:,} rules from {candidates:,} candidates "
    "({implausible:,} implausible, {opposed:,} opposed, {unknown:,} with too little evidence).",
    "graph": "Graphs: {rules:,} rules among {typed_predicates:,} typed predicates in {graphs:,} "
    "graphs; {components_proven:,} of {components:,} components proved optimal, "
    "worst gap {worst_gap:.2%}.",
}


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


def describe_loaded(loaded: Loaded) -> str:
    if not loaded.changed:
        return f"{loaded.name} is already loaded, and has not changed."
    skipped = "".join(f"; skipped {count:,} ({why})" for why, count in loaded.skipped.items())
    return f"Loaded {loaded.rows:,} rows of {loaded.kind} from {loaded.name}{skipped}."


def describe_report(report: Report) -> Iterator[str]:
    figures = report.figures
    yield _REPORTS[report.step].format_map(figures)
    if count := figures.get("listed_unmatched"):
        yield f"  Left out {count:,} listed rules, each for an unknown or left-out predicate."
    for kind in ("predicates", "typed_predicates"):
        if count := figures.get(f"{kind}_left_out"):
            yield (
                f"  Left out the {count:,} least supported {kind.replace('_', ' ')} "
                f"(--max-{kind.replace('_', '-')}); their facts are stored."
            )
    if report.advice:
        yield f"  {report.advice}"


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


def describe_status(status: Status) -> Iterator[str]:
    yield f"{status.location} (format {status.format_version})"
    yield ", ".join(f"{count:,} {name.replace('_', ' ')}" for name, count in status.counts.items())
    for source in status.sources:
        yield "{kind}: {name} ({rows:,} rows, {skipped:,} skipped)".format_map(source)
    for run in status.runs:
        yield from describe_report(Report(run["step"], run["figures"]))
        if run["parameters"]:
            yield f"  {_assignments(run['parameters'])}"
    if status.stale:
        yield f"Stale: {', '.join(status.stale)}. Run `kb build` to learn from what is stored."


def _assignments(parameters: Mapping[str, Any]) -> str:
    return " ".join(f"{name}={value}" for name, value in parameters.items() if value is not None)
