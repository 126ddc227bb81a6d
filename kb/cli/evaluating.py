"""Commands that measure and tune the methods."""

from typer import Typer

app = Typer()
