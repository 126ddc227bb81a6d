"""Measuring the methods on gold sets, and tuning them."""

from typing import TYPE_CHECKING

from kb.api.opened import Opened

if TYPE_CHECKING:
    pass


class Evaluating(Opened):
    pass
