"""Keeps out other users of the computer, and other sites that are open in the browser."""

from __future__ import annotations

import secrets
from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment
from wsgiref.util import shift_path_info

HOST = "127.0.0.1"
_HOST_NAMES = (HOST, "localhost")
_HEADERS = [
    (
        "Content-Security-Policy",
        "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    ),
    ("Cross-Origin-Resource-Policy", "same-origin"),
    ("Referrer-Policy", "same-origin"),
    ("X-Content-Type-Options", "nosniff"),
]


class Gate:
    """Serves an application under `/TOKEN/`, and nothing anywhere else.

    The token is in the path and not in a cookie, which browsers would share with every other
    port of the same host.
    """

    def __init__(self, application: WSGIApplication) -> None:
        self.token = secrets.token_urlsafe(24)
        self._application = application

    def __call__(self, environ: WSGIEnvironment, start: StartResponse) -> Iterable[bytes]:
        if refusal := self._refusal(environ):
            start("403 Forbidden", [("Content-Type", "text/plain; charset=utf-8"), *_HEADERS])
            return [refusal.encode()]
        return self._application(
            environ, lambda status, headers, *rest: start(status, [*headers, *_HEADERS], *rest)
        )

    def _refusal(self, environ: WSGIEnvironment) -> str | None:
        host = environ.get("HTTP_HOST", "")
        # Any port will do, so that an SSH tunnel may end on another one.
        if host.partition(":")[0] not in _HOST_NAMES:
            return "This page answers only at its own address."
        if environ.get("HTTP_ORIGIN", f"http://{host}") != f"http://{host}":
            return "Other sites may not use this page."
        given = shift_path_info(environ) or ""
        if not secrets.compare_digest(given.encode(), self.token.encode()):
            return "Open the address that digitize printed when it started."
        return None
