"""Fetches a URL for the command, within a time and a size."""

import http.client
import io
import threading
import time
import urllib.error
import urllib.parse
import urllib.request
from concurrent.futures import Future

from digitizer.errors import DigitizerError, DownloadError, LimitError, as_digitizer_error
from digitizer.limits import MAX_DOWNLOAD_BYTES, MAX_DOWNLOAD_SECONDS, MEGABYTE
from digitizer.version import __version__

_LEGAL_IN_URL = "%/:?#[]@!$&'()*+,;=~"


class Download:
    """Starts at once, on a thread that cannot keep the command from exiting."""

    def __init__(self, url: str, timeout: float | None = None) -> None:
        self._seconds = min(timeout or MAX_DOWNLOAD_SECONDS, MAX_DOWNLOAD_SECONDS)
        self._deadline = time.monotonic() + self._seconds
        self._future: Future[bytes] = Future()
        threading.Thread(target=self._run, args=(url,), daemon=True).start()

    def content(self) -> bytes:
        try:
            return self._future.result(max(self._deadline - time.monotonic(), 0))
        except TimeoutError:
            raise self._too_slow() from None

    def _run(self, url: str) -> None:
        try:
            self._future.set_result(self._fetch(url))
        except Exception as error:
            self._future.set_exception(self._explained(error))

    def _fetch(self, url: str) -> bytes:
        request = urllib.request.Request(
            _encoded(url), headers={"User-Agent": f"chart-digitizer/{__version__}"}
        )
        content = io.BytesIO()
        with _web_opener().open(request, timeout=self._seconds) as response:
            _check_size(response.length or 0)
            while piece := response.read1(MEGABYTE):
                content.write(piece)
                _check_size(content.tell())
                if time.monotonic() > self._deadline:
                    raise TimeoutError
            if response.length:
                raise DownloadError("the download failed: the server stopped before the end")
        return content.getvalue()

    def _explained(self, error: Exception) -> DigitizerError:
        if isinstance(error, urllib.error.HTTPError):
            error.close()
            return DownloadError(f"the download failed: HTTP {error.code} {error.reason}")
        cause = error.reason if isinstance(error, urllib.error.URLError) else error
        if isinstance(cause, TimeoutError):
            return self._too_slow()
        if isinstance(error, OSError | ValueError | http.client.HTTPException):
            return DownloadError(f"the download failed: {getattr(cause, 'strerror', 0) or cause}")
        return as_digitizer_error(error)

    def _too_slow(self) -> DownloadError:
        return DownloadError(f"the download failed: it took over {self._seconds:g} s")


def _encoded(url: str) -> str:
    """People paste URLs as the browser shows them, with spaces and accents."""
    parts = urllib.parse.urlsplit(url)
    path, query = (urllib.parse.quote(part, _LEGAL_IN_URL) for part in (parts.path, parts.query))
    return parts._replace(path=path, query=query, fragment="").geturl()


def _web_opener() -> urllib.request.OpenerDirector:
    """Unlike the default opener, this one follows no redirect to FTP."""
    opener = urllib.request.OpenerDirector()
    for handler in (
        urllib.request.ProxyHandler,
        urllib.request.UnknownHandler,
        urllib.request.HTTPHandler,
        urllib.request.HTTPSHandler,
        urllib.request.HTTPCookieProcessor,
        urllib.request.HTTPRedirectHandler,
        urllib.request.HTTPDefaultErrorHandler,
        urllib.request.HTTPErrorProcessor,
    ):
        opener.add_handler(handler())
    return opener


def _check_size(size: int) -> None:
    if size > MAX_DOWNLOAD_BYTES:
        raise LimitError(f"the download is over the limit of {MAX_DOWNLOAD_BYTES // MEGABYTE} MB")
