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


def calibrated(model: Model, features: dict[str, Floats]) -> Contributions:
    weights = _weights()[model]
    terms = {name: weights[name] * values for name, values in features.items()}
    if "prior" in weights:
        terms["prior"] = np.full_like(next(iter(terms.values())), weights["prior"])
    return terms


@cache
def _weights() -> dict[str, dict[str, float]]:
    return json.loads(FILE.read_bytes())  # type: ignore[no-any-return]
