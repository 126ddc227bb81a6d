"""The read queries that both stores share, one commented file each."""

import ast
import re
from functools import cache
from importlib.resources import files
from typing import Any

_EXAMPLE = re.compile(r"(\w+)(?::| =>) (\[.*?\]|'.*?'|[\w.]+)")


def names() -> list[str]:
    entries = (entry.name for entry in files(__name__).iterdir())
    return sorted(name.removesuffix(".cypher") for name in entries if name.endswith(".cypher"))


@cache
def load(name: str) -> str:
    return files(__name__).joinpath(f"{name}.cypher").read_text(encoding="utf-8")


@cache
def parameters(statement: str) -> set[str]:
    """The names of the parameters that a library query uses."""
    return set(re.findall(r"\$(\w+)", re.sub(r"(?m)^//.*$", "", statement)))


@cache
def header(name: str) -> tuple[str, dict[str, Any]]:
    """What a query's comments say it does, and the values in its `:param` lines."""
    comments = re.findall(r"(?m)^// (.*)$", load(name))
    examples = _EXAMPLE.findall(" ".join(line for line in comments if line.startswith(":param")))
    flags = {"true": "True", "false": "False"}
    values = {key: ast.literal_eval(flags.get(text, text)) for key, text in examples}
    return " ".join(line for line in comments if not line.startswith(":param")), values


def style() -> str:
    """The style sheet for Neo4j Browser."""
    return files(__name__).joinpath("kb.grass").read_text(encoding="utf-8")
