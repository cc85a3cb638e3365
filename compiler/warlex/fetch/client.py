"""Polite HTTP: one request at a time, with pauses, time-outs, retries and messages that say what to do."""

from importlib.metadata import version
from time import sleep
from types import TracebackType

import httpx

from warlex.text.diagnostics import UsageError, WarlexError

TRIES = 4
LARGEST_FILE = 64 << 20
_LONGEST_WAIT = 60
_PASSING_FAULTS = (408, 429, 500, 502, 503, 504)
_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_BY_HAND = "save the files with a browser into one folder, and run warlex compile on that folder"


class FetchError(WarlexError):
    """A download that failed. The message says what to do."""


class NotFoundError(FetchError):
    """The server has no such file."""


class _PassingError(Exception):
    """A failure that another try may mend, after the wait that the server asks for."""

    def __init__(self, cause: str, advice: str, wait: str = "") -> None:
        self.cause = cause
        self.advice = advice
        self.wait = min(float(wait), _LONGEST_WAIT) if wait.isdecimal() else 0


class Client:
    """Gets files from under one address."""

    def __init__(self, base_url: str, pause: float, timeout: float) -> None:
        try:
            url = httpx.URL(base_url)
        except httpx.InvalidURL:
            url = httpx.URL()
        if url.scheme not in ("http", "https") or not url.host:
            raise UsageError(f"{base_url} is not a web address; it must start with https:// or http://")
        self._base_url = base_url.rstrip("/")
        self._pause = pause
        self._wait = 0.0
        self._http = httpx.Client(
            headers={"User-Agent": f"warlex/{version('warlex')} (a rules compiler, run by its user)"},
            timeout=timeout,
            follow_redirects=True,
            # A proxy would take this machine's address for its own.
            trust_env=url.host not in _LOOPBACK,
        )

    def __enter__(self) -> "Client":
        return self

    def __exit__(self, *exception: type[BaseException] | BaseException | TracebackType | None) -> None:
        self._http.close()

    def address(self, path: str) -> str:
        return f"{self._base_url}/{path}"

    def get(self, path: str) -> bytes:
        url = self.address(path)
        for attempt in range(1, TRIES + 1):
            sleep(self._wait)
            self._wait = self._pause
            try:
                return self._download(url)
            except _PassingError as error:
                failure = error
                self._wait = max(self._pause * 2**attempt, error.wait)
        raise FetchError(f"{url}: {failure.cause}, after {TRIES} tries; {failure.advice}")

    def _download(self, url: str) -> bytes:
        try:
            with self._http.stream("GET", url) as response:
                _check_status(url, response)
                data = bytearray()
                for chunk in response.iter_bytes():
                    data += chunk
                    if len(data) > LARGEST_FILE:
                        raise FetchError(f"{url}: it is over {LARGEST_FILE >> 20} MB; check --base-url")
                return bytes(data)
        except httpx.TimeoutException as error:
            raise _PassingError("the request timed out", "check your network, or raise --timeout") from error
        except (httpx.ConnectError, httpx.ProxyError) as error:
            advice = "check your network connection and any proxy, and try again"
            raise _PassingError(f"could not connect ({error})", advice) from error
        except (httpx.TooManyRedirects, httpx.UnsupportedProtocol) as error:
            raise FetchError(f"{url}: its redirects lead nowhere; {_BY_HAND}") from error
        except httpx.HTTPError as error:
            raise _PassingError("the connection broke", "check your network, and try again") from error


def _check_status(url: str, response: httpx.Response) -> None:
    status = f"{response.status_code} {httpx.codes.get_reason_phrase(response.status_code)}".strip()
    if response.status_code in (404, 410):
        raise NotFoundError(
            f"{url}: {status}; check --edition and --base-url, or if the site has moved it, {_BY_HAND}"
        )
    if response.status_code in (401, 403):
        raise FetchError(f"{url}: {status}; the site refuses this network or program, so {_BY_HAND}")
    if response.status_code in _PASSING_FAULTS:
        wait = response.headers.get("Retry-After", "")
        raise _PassingError(f"the server answered {status}", "try again later", wait)
    if response.status_code != 200:
        raise FetchError(f"{url}: the server answered {status}; try again later, or {_BY_HAND}")
