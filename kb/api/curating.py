"""Explaining rules and correcting them."""

from typing import TYPE_CHECKING

from kb.api.opened import Opened

if TYPE_CHECKING:
    pass


class Curating(Opened):
    pass
