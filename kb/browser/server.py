"""Serves the page and its calls.

Any site that is open in the same browser can send requests here. So a request must name this
machine as its host, which defeats DNS rebinding, and a call must carry a header that a browser
lets only our own page set.
"""

import json
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cache
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.resources import files
from inspect import signature
from threading import Lock
from typing import Any, Literal, get_origin
from urllib.parse import urlencode

from kb import limits
from kb.errors import KbError

DEFAULT_PORT = 8765
_MEDIA = {"html": "text/html", "css": "text/css", "js": "text/javascript", "svg": "image/svg+xml"}
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
}

Calls = Mapping[str, Callable[..., Any]]


class BrowserServer(ThreadingHTTPServer):
    """`serve_forever` runs it, and `shutdown` from another thread stops it."""

    def __init__(self, calls: Calls, port: int, predicate: str | None) -> None:
        super().__init__(("127.0.0.1", port), _Handler)
        self.calls, self.turn = calls, Lock()
        self.page = {
            f"/{file.name}": file for file in files(__package__).joinpath("page").iterdir()
        }
        start = f"?{urlencode({'p': predicate})}" if predicate else ""
        self.url = f"http://127.0.0.1:{self.server_port}/{start}"


def listen(calls: Calls, port: int | None, predicate: str | None) -> BrowserServer:
    if port is None:
        with suppress(OSError):
            return BrowserServer(calls, DEFAULT_PORT, predicate)
    try:
        return BrowserServer(calls, port or 0, predicate)
    except OSError as error:
        raise KbError(
            f"Cannot listen on port {port}: {error.strerror}. Give another --port."
        ) from None


class _Handler(BaseHTTPRequestHandler):
    server: BrowserServer
    protocol_version, timeout, disable_nagle_algorithm = "HTTP/1.1", 60, True
    wbufsize = -1

    def do_GET(self) -> None:
        path = self.path.partition("?")[0]
        if not self._is_local():
            self._refuse(HTTPStatus.FORBIDDEN, "Open this page at 127.0.0.1 or localhost.")
        elif file := self.server.page.get("/index.html" if path == "/" else path):
            self._send(HTTPStatus.OK, _MEDIA[file.name.rpartition(".")[2]], file.read_bytes())
        else:
            self._refuse(HTTPStatus.NOT_FOUND, "There is no such page.")

    def do_POST(self) -> None:
        own = f"http://{self.headers['Host']}"
        is_ours = self.headers["X-Kb-Call"] and self.headers.get("Origin", own) == own
        length = self.headers.get("Content-Length", "")
        if not (self._is_local() and is_ours):
            self._refuse(HTTPStatus.FORBIDDEN, "Only this server's own page may call it.")
        elif not (call := self.server.calls.get(self.path.removeprefix("/api/"))):
            self._refuse(HTTPStatus.NOT_FOUND, "This server does not offer that call.")
        elif not (length.isdecimal() and float(length) <= limits.CALL.most):
            self._refuse(
                HTTPStatus.BAD_REQUEST, f"The call has no length, or is over {limits.CALL}."
            )
        else:
            try:
                arguments = _arguments(call, self.rfile.read(int(float(length))))
                with self.server.turn:
                    result = call(**arguments)
            except KbError as error:
                self._refuse(HTTPStatus.BAD_REQUEST, str(error))
            else:
                self._send(
                    HTTPStatus.OK, "application/json", json.dumps(result, default=vars).encode()
                )

    def handle(self) -> None:
        with suppress(ConnectionError):
            super().handle()

    def log_message(self, format: str, *args: Any) -> None:
        """The terminal stays quiet."""

    def _is_local(self) -> bool:
        """Any port will do, so that the page works through an SSH tunnel."""
        return self.headers.get("Host", "").partition(":")[0] in ("127.0.0.1", "localhost")

    def _refuse(self, status: HTTPStatus, message: str) -> None:
        # An unread body must not be taken for the next request.
        self.close_connection = True
        self._send(status, "application/json", json.dumps({"error": message}).encode())

    def _send(self, status: HTTPStatus, media: str, body: bytes) -> None:
        self.send_response(status)
        own = {"Content-Type": f"{media}; charset=utf-8", "Content-Length": str(len(body))}
        closing = {"Connection": "close"} if self.close_connection else {}
        for name, value in (own | closing | _HEADERS).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)


def _arguments(call: Callable[..., Any], body: bytes) -> dict[str, Any]:
    """The call's arguments, checked against its signature."""
    try:
        arguments: dict[str, Any] = json.loads(body)
        json.dumps(arguments, ensure_ascii=False).encode()  # raises on half a character
        _signature(call).bind(**arguments)
    except (ValueError, TypeError, RecursionError) as error:
        raise KbError(f"The call is malformed: {error}.") from None
    for name, value in arguments.items():
        hint = _signature(call).parameters[name].annotation
        kind = str if get_origin(hint) is Literal else int | float if hint is float else hint
        if not isinstance(value, kind) or (
            isinstance(value, int | float) and not abs(value) < 2**31
        ):
            raise KbError(f"The call is malformed: {name} cannot be {value!r:.40}.")
        if name != "note" and len(str(value).encode()) > limits.PREDICATE.most:
            raise KbError(f"The {name} is over {limits.PREDICATE}. Shorten it.")
    return arguments


_signature = cache(signature)
