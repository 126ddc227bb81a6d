"""The command line."""

import io
import sys

from typer import Typer

from kb.cli import checking, curating, evaluating, exploring, reading, tools, writing
from kb.cli.output import note
from kb.errors import KbError

app = Typer(
    help="Learn which relations imply which, and keep the rules in a graph database.",
    no_args_is_help=True,
    add_completion=False,
    # A traceback with local variables could show a password.
    pretty_exceptions_enable=False,
)
for commands in (writing, reading, checking, curating, exploring, evaluating, tools):
    app.add_typer(commands.app)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app(prog_name="kb")
    except KbError as error:
        note(f"Error: {error}")
        sys.exit(1)
