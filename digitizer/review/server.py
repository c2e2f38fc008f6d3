"""Runs the page on a free port of the loopback interface."""

from __future__ import annotations

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from werkzeug.serving import WSGIRequestHandler, make_server

from digitizer.review.access import HOST, Gate
from digitizer.review.app import create_app
from digitizer.review.desk import Desk

_SECONDS_TO_STOP = 0.1


class _QuietHandler(WSGIRequestHandler):
    def log(self, type: str, message: str, *args: object) -> None:
        """A log of requests would hold the token."""


@contextmanager
def serving(desk: Desk) -> Iterator[str]:
    """Gives the page's address, with its token."""
    gate = Gate(create_app(desk))
    server = make_server(HOST, 0, gate, threaded=True, request_handler=_QuietHandler)
    threading.Thread(target=server.serve_forever, args=(_SECONDS_TO_STOP,), daemon=True).start()
    try:
        yield f"http://{HOST}:{server.server_port}/{gate.token}/"
    finally:
        server.shutdown()
        with desk.lock:  # an edit that is under way reaches the disk
            server.server_close()
