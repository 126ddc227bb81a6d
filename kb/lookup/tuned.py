"""The values that `kb tune` stored."""

import json
from typing import Any

import polars as pl


def tuned_values(stored: pl.DataFrame) -> dict[str, Any]:
    """The rows of `KbTuned`, by the name of the setting."""
    return {name: json.loads(value) for name, value in stored.select("name", "value").rows()}
