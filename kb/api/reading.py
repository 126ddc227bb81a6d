"""Looking up rules and answers."""

from pathlib import Path
from typing import TYPE_CHECKING

from kb.api.opened import File, Opened
from kb.lookup.ask import ask
from kb.lookup.rules import best_rules, rules_about
from kb.lookup.status import status
from kb.model import (
    Answer,
    ExportFormat,
    Method,
    Rule,
    Status,
)
from kb.settings import IspSettings, require_choice

if TYPE_CHECKING:
    pass


class Reading(Opened):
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
