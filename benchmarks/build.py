"""Builds each tuple file twice and checks its rules.

usage: python benchmarks/build.py FILE... [OPTIONS OF kb build]
"""

import argparse
import os
import subprocess
import sys
import time
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

from kb import KnowledgeBase
from kb.model import Rule

Node = tuple[str, str | None, str | None]


def timed_build(file: Path, db: Path, options: list[str]) -> tuple[float, float]:
    """Seconds and peak gigabytes of the whole command."""
    command = [sys.executable, "-m", "kb", "build", str(file), "--db", str(db), *options]
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"kb build failed on {file}")
    return time.perf_counter() - start, usage.ru_maxrss / 2**20


def is_transitive(rules: Iterable[Rule]) -> bool:
    implied: dict[Node, set[tuple[Node, bool]]] = {}
    for r in rules:
        x, y = r.hypothesis_types
        implied.setdefault((r.premise, r.type_x, r.type_y), set()).add(
            ((r.hypothesis, x, y), r.swapped)
        )
    return all(
        (w, s != t) in edges or (w, s) == (u, t)
        for u, edges in implied.items()
        for v, s in edges
        for w, t in implied.get(v, ())
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+")
    arguments, options = parser.parse_known_args()
    for file in arguments.files:
        costs, runs = [], []
        for _ in range(2):
            with TemporaryDirectory() as folder:
                costs.append(timed_build(file, Path(folder), options))
                with KnowledgeBase.open(folder) as base:
                    runs.append((base.rules(), base.rules(method="ledir")))
                    figures = base.status().runs[-1]["figures"]
        (seconds, gigabytes), (rules, ledir) = map(max, zip(*costs, strict=True)), runs[0]
        print(
            f"{file.name}: {seconds:.0f} s, {gigabytes:.1f} GB, {len(rules):,} graph rules, "
            f"{len(ledir):,} LEDIR rules, {figures['components_proven']:,} of "
            f"{figures['components']:,} components proved; same twice: {runs[0] == runs[1]}; "
            f"transitive: {is_transitive(rules)}"
        )


if __name__ == "__main__":
    main()
