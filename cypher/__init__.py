"""The read queries that both stores share, one commented file each."""

import re
from functools import cache
from importlib.resources import files


def names() -> list[str]:
    entries = (entry.name for entry in files(__name__).iterdir())
    return sorted(name.removesuffix(".cypher") for name in entries if name.endswith(".cypher"))


@cache
def load(name: str) -> str:
    return files(__name__).joinpath(f"{name}.cypher").read_text(encoding="utf-8")


def parameters(statement: str) -> set[str]:
    """The names of the parameters that a library query uses."""
    return set(re.findall(r"\$(\w+)", re.sub(r"(?m)^//.*$", "", statement)))
