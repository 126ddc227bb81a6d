"""Whether a rule may be applied to a fact."""

from pathlib import Path

from kb.api.opened import File, Opened
from kb.lookup.check import check_applications, check_as_spelled
from kb.model import Application, Verdict
from kb.settings import IspSettings


class Checking(Opened):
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
