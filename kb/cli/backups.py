"""The command that brings back a backup."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

import kb
from kb.cli.options import DEFAULT_DB, Db, Json
from kb.cli.output import json_lines, progress_bars, say

app = Typer()


@app.command()
def restore(
    file: Annotated[Path, Argument(help="A backup that `kb export FILE.zip` wrote.")],
    replace: Annotated[bool, Option("--replace", help="Erase what --db holds now.")] = False,
    db: Db = DEFAULT_DB,
    json: Json = False,
) -> None:
    """Bring back a whole knowledge base from a backup, into either store.

    Example: kb restore backup.zip --db bolt://localhost:7687
    """
    with progress_bars() as progress, kb.KnowledgeBase.open(db, progress) as base:
        count = base.restore(file, replace=replace)
    if json:
        json_lines([{"file": str(file), "rows": count}])
    else:
        say(f"Restored {count:,} rows from {file} to {db}.")
