"""Lets through an analyst's Cypher only if it is one statement that reads the graph.

Neither engine's read-only mode is enough: both still read files, and Ladybug also writes them.
"""

import re
from itertools import pairwise
from typing import NoReturn

from kb import limits
from kb.errors import KbError

_TOKEN = re.compile(
    r"""(?P<space>[ \t\r\n]+|//[^\r\n]*|/\*.*?\*/)
    |'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|(?:`[^`]*`)+
    |\d+(?:\.\d+)?(?:[eE][+-]?\d+)?(?!\w)|[A-Za-z_]\w*|[-+*%^=<>!~&|?$.,:;(){}\[\]]|/(?!\*)""",
    re.ASCII | re.DOTALL | re.VERBOSE,
)
_OPENERS = ("MATCH", "OPTIONAL", "WITH", "UNWIND", "RETURN", "CALL")
_REFUSED = {
    "changes the graph": "CREATE INSERT MERGE SET REMOVE DELETE DETACH FOREACH DROP ALTER",
    "reaches outside the graph": "LOAD COPY EXPORT IMPORT ATTACH INSTALL USE CHECKPOINT CALL",
}
# Any other dotted name is a plugin's function, and some of those run Cypher or read files.
_NAMESPACES = {"DATE", "DATETIME", "DURATION", "POINT", "TIME"}


def read_statement(text: str, limit: int) -> str:
    """The statement without its comments, and with a LIMIT if it can take one and has none.

    >>> read_statement("MATCH (n) // all of them\\nRETURN n.set;", 5)
    'MATCH (n)  \\nRETURN n.set LIMIT 5'
    """
    if len(text) > limits.STATEMENT.most:
        _refuse(f"it is over {limits.STATEMENT}", "Pass long lists and texts with --param")
    if re.search("[\0\ud800-\udfff]", text):
        _refuse("it is not UTF-8 text", "Type it again")
    pieces = _pieces(text)
    while pieces and pieces[-1].strip() in ("", ";"):
        pieces.pop()
    tokens = [piece.upper() for piece in pieces if not piece.isspace()]
    if not tokens:
        _refuse("it is empty")
    padded = ["", "", "", *tokens, ""]
    for place, token in enumerate(tokens, start=3):
        _check(padded[place - 3 : place], token, padded[place + 1])
    syntax = (
        token for mark, token in pairwise(padded) if not (mark in (".", "$") and token.isalpha())
    )
    if limits.depth(syntax) > limits.STATEMENT_NESTING.most:
        _refuse(f"it is nested over {limits.STATEMENT_NESTING} deep", "Flatten it, using WITH")
    if tokens[0] not in _OPENERS:
        _refuse(f"it starts with {tokens[0][:30]}")
    last = tokens[len(tokens) - tokens[::-1].index("RETURN") :] if "RETURN" in tokens else ["LIMIT"]
    is_open = "UNION" not in tokens and "LIMIT" not in last
    return "".join(pieces) + f" LIMIT {limit}" * is_open


def parameters_of(statement: str) -> set[str]:
    tokens = [piece for piece in _pieces(statement) if not piece.isspace()]
    return {name.strip("`") for mark, name in pairwise(tokens) if mark == "$"}


def _pieces(text: str) -> list[str]:
    # Neo4j replaces these escapes before it looks for quotes.
    if re.search(r"\\[uU]", text):
        _refuse("it has a \\u escape", "Type the character itself, or pass it with --param")
    pieces, place = [], 0
    while place < len(text):
        if not (match := _TOKEN.match(text, place)):
            _refuse(f"it cannot be read from {text[place : place + 20]!r} on", "Check the quotes")
        is_comment = match["space"] and not match[0].isspace()
        pieces.append(" " if is_comment else match[0])
        place = match.end()
    return pieces


def _check(before: list[str], token: str, after: str) -> None:
    if token == ";":
        _refuse("it has several statements")
    is_ours = before[1] in _NAMESPACES and before[0] != "."
    if after == "(" and (token.startswith("`") or (before[2] == "." and not is_ours)):
        _refuse("it calls a plugin's function")
    is_name = before[2] in (".", ":", "$") and not before[1][:1].isdigit()
    is_subquery = token == "CALL" and after in ("{", "(")
    for cause, words in _REFUSED.items():
        if token in words.split() and not (is_name or is_subquery):
            _refuse(f"{token} {cause}", "If that word is a name here, put it in backticks")


def _refuse(cause: str, remedy: str = "Give one that starts with MATCH") -> NoReturn:
    raise KbError(f"kb query runs one read statement, and this is refused: {cause}. {remedy}.")
