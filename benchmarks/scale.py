"""Times `kb build` stage by stage, on a real tuple file cut or grown to several sizes.

usage: python benchmarks/scale.py TUPLES.parquet FOLDER [--sizes N...] [--hubs]
"""

import argparse
import multiprocessing
import os
import shutil
import time
from concurrent.futures import ProcessPoolExecutor
from itertools import pairwise
from pathlib import Path
from typing import get_args

import polars as pl
from grown import write_grown

from kb import KnowledgeBase
from kb.model import Step

HUBS = "it", "people", "United States"
STAGES = "Reading", "Adding", "Normalising", *map(str.title, get_args(Step)), "Publishing"
Costs = dict[str, tuple[float, float]]
"""Seconds and peak gigabytes, by stage."""


def with_hubs(tuples: pl.DataFrame) -> pl.DataFrame:
    """Each hub takes a sixth of the subjects and a sixth of the objects."""
    lots = pl.int_range(pl.len()).shuffle(seed=0)
    hubs = dict(enumerate(HUBS))
    return tuples.with_columns(
        subject=(lots % 6).replace_strict(hubs, default=pl.col("subject")),
        object=(lots // 6 % 6).replace_strict(hubs, default=pl.col("object")),
    )


def peak_since_last_call() -> float:
    status = Path("/proc/self/status").read_text()
    Path("/proc/self/clear_refs").write_text("5")
    return int(status.partition("VmHWM:")[2].split()[0]) / 2**20


def build(file: Path, db: Path) -> Costs:
    marks = {"Reading": (time.perf_counter(), 0.0)}

    def mark(stage: str, done: int, total: int) -> None:
        if stage == "Learning":
            stage = STAGES[STAGES.index("Classes") + done]
        if stage in STAGES and stage not in marks:
            marks[stage] = time.perf_counter(), peak_since_last_call()

    with KnowledgeBase.open(db, mark) as base:
        base.build(file)
    moments = [*marks.values(), (time.perf_counter(), peak_since_last_call())]
    spans = [(end - start, peak) for (start, _), (end, peak) in pairwise(moments)]
    whole = moments[-1][0] - moments[0][0], max(peak for _, peak in spans)
    return dict(zip(marks, spans, strict=True)) | {"All": whole}


def make_input(real: Path, size: int, hubs: bool, file: Path) -> None:
    tuples = pl.read_parquet(real)
    write_grown(with_hubs(tuples) if hubs else tuples, size, file)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tuples", type=Path, help="from `kb export FILE.parquet --facts`")
    parser.add_argument("folder", type=Path, help="keeps the inputs and the knowledge bases")
    parser.add_argument("--sizes", type=int, nargs="+", default=[10**5, 10**6, 10**7])
    parser.add_argument("--hubs", action="store_true", help=with_hubs.__doc__)
    arguments = parser.parse_args()
    arguments.folder.mkdir(exist_ok=True)
    os.environ["KB_CACHE"] = str(cache := arguments.folder / "cache")
    fresh = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1)
    for size in arguments.sizes:
        file = arguments.folder / f"{size}{'-hubs' * arguments.hubs}.parquet"
        if not file.exists():
            fresh.submit(make_input, arguments.tuples, size, arguments.hubs, file).result()
        for old in (cache, db := file.with_suffix(".db")):
            shutil.rmtree(old, ignore_errors=True)
        print(f"{size:,} tuples")
        for stage, (seconds, gigabytes) in fresh.submit(build, file, db).result().items():
            print(f"  {stage:12} {seconds:7.1f} s {gigabytes:5.1f} GB", flush=True)


if __name__ == "__main__":
    main()
