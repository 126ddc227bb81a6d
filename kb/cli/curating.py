"""Commands that explain and correct rules."""

from typer import Typer

app = Typer()
