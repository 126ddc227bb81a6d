"""What needs no knowledge base."""

from pathlib import Path
from typing import TYPE_CHECKING

from kb.api.opened import File
from kb.errors import ContradictionError
from kb.model import (
    Solved,
)
from kb.progress import Progress, silent
from kb.settings import SolverSettings

if TYPE_CHECKING:
    pass


class Tools:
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
