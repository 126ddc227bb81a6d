"""The Python API. Each command of the CLI is a thin call to the method of the same name.

Loaders and learners are imported where they are used, so that a look-up starts quickly.
"""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Self, get_args

from kb.errors import ContradictionError
from kb.language.wordnet import load_wordnet
from kb.lookup.ask import ask
from kb.lookup.check import check_applications, check_as_spelled
from kb.lookup.rules import best_rules, find_predicate, rules_about
from kb.lookup.status import status
from kb.model import (
    Answer,
    Application,
    ExportFormat,
    Loaded,
    Method,
    Report,
    Rule,
    Solved,
    Source,
    SourceKind,
    Status,
    Step,
    Summary,
    Verdict,
)
from kb.progress import Progress, silent, track
from kb.settings import GraphLayout, IspSettings, Settings, SolverSettings, require_choice
from kb.store import Store, open_store

if TYPE_CHECKING:
    from kb.pipeline.draft import Draft

File = str | os.PathLike[str]
Files = File | Iterable[File]


class KnowledgeBase:
    """Facts, and the rules learned from them. Each method that writes does so all at once."""

    def __init__(self, store: Store, progress: Progress = silent) -> None:
        self._store, self._progress, self._wordnet = store, progress, load_wordnet()

    @classmethod
    def open(cls, db: File | None = None, progress: Progress = silent) -> Self:
        """Open a folder or a Neo4j address; by default `KB_DB`, or else `./kb.db`."""
        return cls(open_store(os.fspath(db or os.environ.get("KB_DB") or "kb.db")), progress)

    def close(self) -> None:
        self._store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def build(
        self,
        files: Files = (),
        *,
        graph: Files = (),
        types: Files = (),
        classes: Files = (),
        rules: Files = (),
        columns: Sequence[str] | None = None,
        layout: GraphLayout = GraphLayout(),
        settings: Settings = Settings(),
    ) -> Summary:
        """Load these inputs, run every learner on all that is stored, and publish.

        `files` are tuples or documents, and `graph` is the address of a Neo4j graph.
        """
        inputs: dict[SourceKind | None, Files] = {"tuples" if columns else None: files}
        inputs |= {"graph": graph, "types": types, "classes": classes, "rules": rules}
        return self._update(self._read(inputs, columns, layout), get_args(Step), settings)

    def load(
        self,
        kind: SourceKind,
        files: Files,
        *,
        columns: Sequence[str] | None = None,
        layout: GraphLayout = GraphLayout(),
    ) -> list[Loaded]:
        """Add input without learning. A source that was loaded before replaces what it gave."""
        require_choice("kind", kind, SourceKind)
        return self._update(self._read({kind: files}, columns, layout), (), Settings()).loaded

    def unload(self, source: File) -> str:
        """Remove what a file gave, and return its full name. The file need not exist any more."""
        from kb.pipeline.inputs import remove_source

        with self._draft(must_exist=True) as draft:
            return remove_source(draft, os.fspath(source), self._wordnet, self._progress)

    def learn(self, step: Step, settings: Settings = Settings()) -> list[Report]:
        """Run one learner, after the classes if it needs them and they are stale."""
        require_choice("step", step, Step)
        return self._update([], [step], settings).reports

    def rules(
        self, predicate: str | None = None, *, method: Method = "graph", limit: int | None = None
    ) -> list[Rule]:
        """All rules, or those with this premise or hypothesis; the best first."""
        require_choice("method", method, Method)
        if predicate is None:
            return self._store.consistently(lambda: best_rules(self._store, method, limit))
        return self._store.consistently(
            lambda: rules_about(self._store, method, self._find(predicate), self._wordnet)[:limit]
        )

    def check(
        self,
        x: str,
        premise: str,
        y: str,
        hypothesis: str,
        *,
        swapped: bool = False,
        settings: IspSettings = IspSettings(),
    ) -> Verdict:
        """May the rule premise ⇒ hypothesis be applied to the fact premise(x, y)?"""

        def read() -> Verdict:
            application = Application(x, self._find(premise), y, self._find(hypothesis), swapped)
            return check_applications(self._store, [application], settings, self._wordnet)[0]

        return self._store.consistently(read)

    def check_file(
        self, file: File, settings: IspSettings = IspSettings()
    ) -> list[tuple[Application, Verdict]]:
        """`check` for each row of a file. An unknown predicate gives that row no verdict."""
        from loaders.applications import read_applications

        rows = read_applications(Path(file))
        verdicts = self._store.consistently(
            lambda: check_as_spelled(self._store, rows, settings, self._wordnet)
        )
        return list(zip(rows, verdicts, strict=True))

    def ask(
        self,
        x: str,
        predicate: str,
        y: str,
        *,
        method: Method = "graph",
        settings: IspSettings = IspSettings(),
    ) -> list[Answer]:
        """What can stand for the `?`, the surest first. With no `?`, "yes" or no answer."""
        require_choice("method", method, Method)
        return self._store.consistently(
            lambda: ask(self._store, (x, self._find(predicate), y), method, settings, self._wordnet)
        )

    def export(
        self,
        file: File,
        *,
        format: ExportFormat | None = None,
        method: Method = "graph",
        facts: bool = False,
    ) -> int:
        """Write the rules, or else the facts, and return how many. The ending gives the format."""
        from kb.export import choose_format, export_facts, export_rules

        require_choice("method", method, Method)
        path, store = Path(file), self._store
        format = choose_format(path, format)
        if facts:
            return export_facts(store, path, format)
        return export_rules(store, method, path, format)

    def status(self) -> Status:
        """What is stored, how it was learned, and whether it is stale."""
        return self._store.consistently(lambda: status(self._store))

    @staticmethod
    def solve(
        file: File,
        *,
        unlisted: float = -float("inf"),
        settings: SolverSettings = SolverSettings(),
        progress: Progress = silent,
    ) -> Solved:
        """The heaviest transitive graph for a file of weights. Needs no knowledge base."""
        from kb.solver.named import solve_named
        from loaders.weights import read_weights

        try:
            return solve_named(read_weights(Path(file)), unlisted, settings, progress)
        except ContradictionError as error:
            raise ContradictionError(f"{file}: {error}") from None

    def _find(self, spelling: str) -> str:
        return find_predicate(self._store, spelling, self._wordnet)

    def _read(
        self,
        inputs: dict[SourceKind | None, Files],
        columns: Sequence[str] | None,
        layout: GraphLayout,
    ) -> list[Source]:
        from loaders.formats import read_file
        from loaders.graph import graph_source

        def read(kind: SourceKind | None, name: str) -> Source:
            if kind == "graph":
                from kb.store.user_graph import read_user_graph

                return graph_source(*read_user_graph(name, layout))
            return read_file(Path(name), kind, columns, self._progress)

        names = [
            (kind, os.fspath(file))
            for kind, files in inputs.items()
            for file in ([files] if isinstance(files, str | os.PathLike) else files)
        ]
        return [read(kind, name) for kind, name in track(names, "Reading", self._progress)]

    def _update(self, sources: list[Source], steps: Sequence[Step], settings: Settings) -> Summary:
        from kb.pipeline.inputs import add_sources
        from kb.pipeline.steps import Learning

        with self._draft(must_exist=not sources) as draft:
            loaded = add_sources(draft, sources, self._wordnet, self._progress)
            learning = Learning(draft, settings, self._wordnet, self._progress)
            return Summary(loaded, learning.run(steps) if steps else [])

    @contextmanager
    def _draft(self, must_exist: bool) -> Iterator["Draft"]:
        from kb.pipeline.draft import Draft

        if must_exist:
            self._store.require_generation()
        self._progress("Waiting for other writers", 0, 1)
        with self._store.writing():
            self._progress("Waiting for other writers", 1, 1)
            draft = Draft(self._store)
            yield draft
            draft.publish(self._progress)
