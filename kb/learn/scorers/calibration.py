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
# The model's scale, the arguments' scale and a shift, fitted on 240 model-labelled candidates:
_AMONG_MANY = {"fast": (2.42, 2.42, -4.07), "nli": (1.65, 4.82, -3.74)}
# A schema's names are cleaner than a gold set's phrases. The shift, from the development schema:
_AMONG_FEW = {"fast": 0.0, "nli": 0.7}


def among_few(model: Model, terms: Contributions, arguments: Contributions) -> Contributions:
    """For a small input, where any two predicates of one graph take similar arguments by chance."""
    shifted = terms | {"prior": terms["prior"] + _AMONG_FEW[model]}
    return shifted | {"shared arguments": arguments["shared arguments"]}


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
