"""What an analyst gets back, and what a curator decides."""

from dataclasses import dataclass, field
from typing import Any, Literal

from kb.errors import KbError
from kb.model import Fact, Pair, Rule
from kb.settings import require_choice

Ruling = Literal["accept", "reject"]
Standing = Literal[
    "evidence",
    "voice",
    "transitivity",
    "accepted",
    "rejected",
    "forbidden",
    "dropped",
    "scored low",
    "never a candidate",
    "no graph",
]


@dataclass(frozen=True)
class Inference:
    """A fact that follows from another, by this rule."""

    subject: str
    predicate: str
    object: str
    score: float
    rule: Rule


@dataclass(frozen=True)
class Match:
    """A predicate that a search found. `support` counts its distinct pairs of arguments."""

    name: str
    support: int


@dataclass(frozen=True)
class Link:
    """Another predicate, with its best score and the first one's types wherever they are linked."""

    predicate: str
    swapped: bool
    score: float
    types: list[tuple[str, str]]


@dataclass(frozen=True)
class Related:
    """A predicate's rules, by what they mean. A symmetric predicate is its own inverse."""

    predicate: str
    synonyms: list[Link]
    inverses: list[Link]
    implies: list[Link]
    implied_by: list[Link]


@dataclass(frozen=True)
class Widened:
    """Cypher that binds `x`, `r` and `y` wherever a user's graph implies predicate(x, y)."""

    predicate: str
    cypher: str
    rules: list[Rule]


@dataclass(frozen=True)
class Decision(Pair):
    """A curator's word on a rule. Without types it holds in every graph with both predicates."""

    swapped: bool = False
    type_x: str | None = None
    type_y: str | None = None
    verdict: Ruling = "accept"
    note: str | None = None
    decided: str | None = None
    """When it was made, in UTC."""

    def __post_init__(self) -> None:
        require_choice("verdict", self.verdict, Ruling)
        require_both_types(self.type_x, self.type_y)

    def __str__(self) -> str:
        return f"{self.verdict} {super().__str__()}"


@dataclass(frozen=True)
class Outcome:
    """The decisions made and withdrawn, and all rules that came and went through them."""

    made: list[Decision]
    withdrawn: list[Decision]
    dormant: list[Decision]
    """Those made that hold nowhere yet, since no graph has both of their predicates."""
    added: list[Rule]
    removed: list[Rule]


@dataclass(frozen=True)
class Shared:
    """Two facts with the same arguments: one of the premise, and one of the hypothesis."""

    premise: Fact
    hypothesis: Fact


@dataclass(frozen=True)
class Conflict:
    """With the rules `kept`, the dropped rule would imply `missing`, which `reason` is against."""

    kept: list[Rule]
    missing: Pair
    reason: str


@dataclass(frozen=True)
class LedirVerdict:
    """`verdict` reads from premise to hypothesis. The sizes are those of the preference sets."""

    verdict: str
    overlap: float
    premise_size: int
    hypothesis_size: int
    similarity: float


@dataclass(frozen=True, kw_only=True)
class Explanation(Pair):
    """Why one graph holds a rule, or why it does not."""

    holds: bool = False
    standing: Standing
    reason: str
    score: float | None = None
    """The probability that the contributions stand for; None if the pair was not scored."""
    threshold: float | None = None
    """The score above which a pair is wanted for its own sake."""
    contributions: dict[str, float] = field(default_factory=dict)
    """They add up to the log-odds of `score`, the largest first."""
    shared_count: int = 0
    shared: list[Shared] = field(default_factory=list)
    examples: list[Fact] = field(default_factory=list)
    """A fact of each predicate, where they share no arguments."""
    path: list[Rule] = field(default_factory=list)
    conflicts: list[Conflict] = field(default_factory=list)
    decision: Decision | None = None
    ledir: LedirVerdict | None = None
    instead: list[Rule] = field(default_factory=list)
    """For an absent rule, those that do join the two predicates."""


@dataclass(frozen=True)
class LibraryQuery:
    """A query of the library, with an example of each parameter."""

    name: str
    description: str
    parameters: dict[str, Any]
    cypher: str


@dataclass(frozen=True)
class QueryResult:
    """`capped` says that there were more rows."""

    columns: list[str]
    rows: list[dict[str, Any]]
    capped: bool


@dataclass(frozen=True)
class Member:
    """`swapped` says that it reads Y to X where the predicate in focus reads X to Y."""

    predicate: str
    swapped: bool
    symmetric: bool
    rules: list[Rule]
    """Those between it and the predicate in focus."""


@dataclass(frozen=True)
class Cluster:
    """Predicates that all imply each other."""

    members: list[Member]
    side: Literal["focus", "general", "specific"]


@dataclass(frozen=True)
class Arrow:
    """The best rule from one cluster to another, by their places."""

    start: int
    end: int
    rule: Rule


@dataclass(frozen=True)
class Graph:
    """A pair of types that the predicate in focus has."""

    type_x: str
    type_y: str
    support: int
    rules: int


@dataclass(frozen=True)
class View:
    """The focus's cluster comes first. `hidden` counts the predicates beyond the limit."""

    predicate: str
    type_x: str | None
    type_y: str | None
    graphs: list[Graph]
    clusters: list[Cluster]
    arrows: list[Arrow]
    hidden: int


def require_both_types(type_x: str | None, type_y: str | None) -> None:
    if (type_x is None) != (type_y is None):
        raise KbError("A graph is named by two types. Give both --type-x and --type-y, or neither.")
