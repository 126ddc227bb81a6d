"""What goes into a knowledge base and what comes out of it."""

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

if TYPE_CHECKING:
    import polars as pl

SourceKind = Literal["tuples", "text", "graph", "rules", "types", "classes"]
Method = Literal["graph", "ledir", "listed"]
ExportFormat = Literal["tsv", "jsonl", "parquet", "graphml", "berant", "solr", "zip"]
Step = Literal["classes", "preferences", "ledir", "graph"]

SPREADSHEET_WOULD_CHANGE = r"[=+@-]|0\d"
"""How text starts that a spreadsheet takes for a formula or a number, unless a ' precedes it."""


@dataclass(frozen=True)
class Source:
    """One input, read and checked. `rows_read` counts its usable rows before repeats merge."""

    kind: SourceKind
    name: str
    rows: "pl.DataFrame"
    rows_read: int
    skipped: Mapping[str, int]
    types: "pl.DataFrame | None" = None
    """The types that a source of facts gives to its terms."""
    relationships: "pl.DataFrame | None" = None
    """How a Neo4j graph writes each of its predicates."""


@dataclass(frozen=True)
class Loaded:
    """What loading a source did. `skipped` counts the rows left out, by reason."""

    kind: SourceKind
    name: str
    rows: int
    skipped: Mapping[str, int]
    changed: bool


@dataclass(frozen=True)
class Report:
    """What a learner did. `advice` says which step ran dry, when it learned nothing."""

    step: Step
    figures: Mapping[str, Any]
    advice: str | None = None


@dataclass(frozen=True)
class Summary:
    """What a build did."""

    loaded: list[Loaded] = field(default_factory=list)
    reports: list[Report] = field(default_factory=list)


@dataclass(frozen=True)
class Pair:
    """premise(x, y) implies hypothesis(x, y), or hypothesis(y, x) if `swapped`.

    The types are the premise's.
    """

    premise: str
    hypothesis: str
    swapped: bool
    type_x: str | None
    type_y: str | None

    @property
    def types(self) -> tuple[str | None, str | None]:
        return self.type_x, self.type_y

    @property
    def hypothesis_types(self) -> tuple[str | None, str | None]:
        return (self.type_y, self.type_x) if self.swapped else self.types

    @property
    def pair(self) -> "Pair":
        """These five fields alone."""
        return Pair(self.premise, self.hypothesis, self.swapped, self.type_x, self.type_y)

    @property
    def converse(self) -> "Pair":
        return Pair(self.hypothesis, self.premise, self.swapped, *self.hypothesis_types)

    def covers(self, types: tuple[str | None, str | None]) -> bool:
        """Whether it is meant for a premise of these types."""
        return self.type_x is None or self.types == types

    def __str__(self) -> str:
        x, y = (f"X:{self.type_x}", f"Y:{self.type_y}") if self.type_x else ("X", "Y")
        first, second = "YX" if self.swapped else "XY"
        return f"{x} {self.premise} {y} ⇒ {first} {self.hypothesis} {second}"


@dataclass(frozen=True)
class Rule(Pair):
    """A pair that holds. LEDIR's rules have no types.

    `basis` is what put the rule there, and `proven` says whether its part of the graph is known to
    be the best possible.
    """

    score: float
    method: Method
    basis: str
    proven: bool | None
    premise_size: int | None = None
    hypothesis_size: int | None = None
    """The sizes of the two preference sets that LEDIR compared. `score` is their overlap."""


@dataclass(frozen=True)
class Fact:
    """A stored tuple, with its predicate as it was spelled."""

    subject: str
    predicate: str
    object: str
    sentence: str | None

    def __str__(self) -> str:
        return f"{self.subject} {self.predicate} {self.object}"


@dataclass(frozen=True)
class Answer:
    """An answer, the fact that it rests on, and the rule between them if one was needed."""

    answer: str
    fact: Fact
    rule: Rule | None
    score: float


class Application(NamedTuple):
    """The rule premise ⇒ hypothesis, applied to the fact premise(x, y)."""

    x: str
    premise: str
    y: str
    hypothesis: str
    swapped: bool = False


@dataclass(frozen=True)
class Verdict:
    """Whether a rule applies to a fact; `valid` is None when there is too little evidence."""

    valid: bool | None
    reason: str


@dataclass(frozen=True)
class Status:
    """What is stored, how it was learned, and which steps predate the newest input."""

    location: str
    format_version: int
    counts: Mapping[str, int]
    sources: list[dict[str, Any]]
    runs: list[dict[str, Any]]
    stale: list[Step]
    tuned: list[dict[str, Any]] = field(default_factory=list)
    """What `kb tune` chose: each value's `name`, `value` and `basis`."""


@dataclass(frozen=True)
class Solved:
    """The best transitive graph found for a file of weights. No graph weighs more than `bound`."""

    objective: float
    bound: float
    optimal: bool
    seconds: float
    edges: list[tuple[str, str] | tuple[str, str, bool]]


def inputs_digest(sources: Iterable[Mapping[str, Any]]) -> str:
    """Stands for the content of all sources. A run made under another digest is stale."""
    digests = sorted(f"{source['kind']}:{source['digest']}" for source in sources)
    return hashlib.sha256(" ".join(digests).encode()).hexdigest()
