"""Turns the models' raw outputs into named contributions to a calibrated log-odds."""

import json
from functools import cache
from pathlib import Path
from typing import Literal

import numpy as np

from kb.arrays import Floats
from kb.learn.scorers.base import Contributions

FILE = Path(__file__).parents[2] / "data" / "calibration.json"
Model = Literal["fast", "arguments", "nli"]

# Pairs that were picked from thousands for their scores are true less often than those scores say.
# The scales of the model and of the arguments, and a shift, fitted on 240 model-labelled candidates:
_AMONG_MANY = {"fast": (2.42, 2.42, -4.07), "nli": (1.65, 4.82, -3.74)}


def among_many(model: Model, terms: Contributions, arguments: Contributions) -> Contributions:
    """Calibrated again, for the candidates of a large corpus."""
    of_model, of_arguments, shift = _AMONG_MANY[model]
    scaled = {name: of_model * values for name, values in terms.items()}
    scaled["prior"] += shift
    return scaled | {name: of_arguments * values for name, values in arguments.items()}


def calibrated(model: Model, features: dict[str, Floats]) -> Contributions:
    weights = _weights()[model]
    terms = {name: weights[name] * values for name, values in features.items()}
    if "prior" in weights:
        terms["prior"] = np.full_like(next(iter(terms.values())), weights["prior"])
    return terms


@cache
def _weights() -> dict[str, dict[str, float]]:
    return json.loads(FILE.read_bytes())  # type: ignore[no-any-return]
