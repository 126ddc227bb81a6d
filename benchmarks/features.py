"""Times every feature through the API and the CLI, on a copy of a knowledge base.

usage: python benchmarks/features.py DB [--only FEATURE...]

Look-ups are about the best rule's predicates, and about the commonest predicate and term.
"""

import argparse
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from kb import KnowledgeBase

SMALL_FILE = Path(__file__).parents[1] / "examples" / "facts.tsv"
COMMONEST = """
MATCH (x:KbTerm)-[f:KB_FACT]->(:KbTerm)
RETURN x.name, f.predicate, count(*) AS n ORDER BY n DESC LIMIT 1
"""
Feature = tuple[str, Callable[[], object], list[str]]
"""A name, a call of the API, and the same as a command."""


def features(base: KnowledgeBase, out: Path) -> Iterator[Feature]:
    rule = next(r for r in base.rules(limit=5000) if r.basis != "voice" and not r.swapped)
    p, q = rule.premise, rule.hypothesis
    hub, common, _ = base.query(COMMONEST, timeout=600).rows[0].values()
    yield "status", base.status, ["status"]
    yield "all rules", base.rules, ["rules", "--json"]
    yield "rules", lambda: base.rules(p), ["rules", p]
    yield "why", lambda: base.why(p, q), ["why", p, q]
    yield "why, hub", lambda: base.why(p, common), ["why", p, common]
    yield "ask", lambda: base.ask("?", q, hub), ["ask", "?", q, hub]
    yield "ask, hub", lambda: base.ask(hub, common, "?"), ["ask", hub, common, "?"]
    yield "infer", lambda: base.infer(hub, p, "Paris"), ["infer", hub, p, "Paris"]
    yield "check", lambda: base.check(hub, p, "Paris", q), ["check", hub, p, "Paris", q]
    rules, facts = str(out / "rules.tsv"), str(out / "facts.parquet")
    yield "export rules", lambda: base.export(rules), ["export", rules]
    yield "export facts", lambda: base.export(facts, facts=True), ["export", facts, "--facts"]
    backup = str(out / "backup.zip")
    yield "back up", lambda: base.export(backup), ["export", backup]
    yield "restore", lambda: base.restore(backup, replace=True), ["restore", backup, "--replace"]
    yield "reject", lambda: base.reject(p, q), ["reject", p, q]
    yield "accept", lambda: base.accept(p, q), ["accept", p, q]
    yield "learn graph", lambda: base.learn("graph"), ["learn", "graph"]
    small = str(shutil.copy(SMALL_FILE, out))
    yield "load a small file", lambda: base.load("tuples", small), ["load", "tuples", small]
    yield "unload it", lambda: base.unload(small), ["unload", small]


def seconds(action: Callable[..., object], *arguments: object, **options: object) -> float:
    start = time.perf_counter()
    action(*arguments, **options)
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("db", type=Path)
    parser.add_argument("--only", nargs="+")
    arguments = parser.parse_args()
    with TemporaryDirectory(dir=arguments.db.parent) as folder:
        for_api, for_cli = (shutil.copytree(arguments.db, Path(folder, name)) for name in "ab")
        with KnowledgeBase.open(for_api) as base:
            for name, call, words in features(base, Path(folder)):
                if name in (arguments.only or [name]):
                    command = [sys.executable, "-m", "kb", *words, "--db", str(for_cli)]
                    api = seconds(call)
                    cli = seconds(subprocess.run, command, check=True, capture_output=True)
                    print(f"{name:18} API {api:7.2f} s   CLI {cli:7.2f} s", flush=True)


if __name__ == "__main__":
    main()
