"""What proposes pairs of typed predicates, and says how likely each is to be a rule."""

from kb.learn.scorers.base import Scorer
from kb.learn.scorers.corpus import CorpusScorer
from kb.learn.typed import TypedCorpus
from kb.progress import Progress
from kb.settings import Settings

__all__ = ["Scorer", "make_scorer"]


def make_scorer(typed: TypedCorpus, settings: Settings, progress: Progress) -> Scorer:
    return CorpusScorer(typed, settings, progress)
