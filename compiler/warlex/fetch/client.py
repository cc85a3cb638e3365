"""Polite HTTP: one request at a time, with pauses, time-outs, retries and messages that say what to do."""

from importlib.metadata import version
from time import sleep
from types import TracebackType

import httpx
from socksio import SOCKSError
from tenacity import RetryCallState, Retrying, retry_if_exception_type, stop_after_attempt, wait_exponential

from warlex.text.diagnostics import UsageError, WarlexError

TRIES = 4
LARGEST_FILE = 64 << 20
_LONGEST_WAIT = 60
# 520 to 524 are Cloudflare's, for a site behind it that does not answer.
_TEMPORARY_STATUSES = (408, 429, 500, 502, 503, 504, 520, 521, 522, 523, 524)
_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_BY_HAND = "save the files with a browser into one folder, and run warlex compile on that folder"


class FetchError(WarlexError):
    """A download that failed. The message says what to do."""


class NotFoundError(FetchError):
    """The server has no such file."""


class _TemporaryError(Exception):
    """A failure that another try may fix, after the wait that the server asks for."""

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
        try:
            self._http = httpx.Client(
                headers={"User-Agent": f"warlex/{version('warlex')} (a rules compiler, run by its user)"},
                timeout=timeout,
                follow_redirects=True,
                # A proxy would take this machine's address for its own.
                trust_env=url.host not in _LOOPBACK,
            )
        except (ValueError, httpx.InvalidURL) as error:
            raise FetchError(
                "the proxy in ALL_PROXY, HTTPS_PROXY or HTTP_PROXY cannot be used; "
                "write it as http://HOST:PORT or socks5://HOST:PORT, or unset it"
            ) from error

    def __enter__(self) -> "Client":
        return self

    def __exit__(self, *exception: type[BaseException] | BaseException | TracebackType | None) -> None:
        self._http.close()

    def address(self, path: str) -> str:
        return f"{self._base_url}/{path}"

    def get(self, path: str) -> bytes:
        url = self.address(path)
        sleep(self._wait)
        self._wait = self._pause
        retrying = Retrying(
            retry=retry_if_exception_type(_TemporaryError),
            stop=stop_after_attempt(TRIES),
            wait=self._wait_after,
            sleep=sleep,
            reraise=True,
        )
        try:
            return retrying(self._download, url)
        except _TemporaryError as error:
            raise FetchError(f"{url}: {error.cause}, after {TRIES} tries; {error.advice}") from error

    def _wait_after(self, state: RetryCallState) -> float:
        """Twice as long each time, or as long as the server asks."""
        error = state.outcome and state.outcome.exception()
        asked = error.wait if isinstance(error, _TemporaryError) else 0
        return max(wait_exponential(multiplier=2 * self._pause)(state), asked)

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
            raise _TemporaryError(
                "the request timed out", "check your network, or raise --timeout"
            ) from error
        except (httpx.ConnectError, httpx.ProxyError, SOCKSError) as error:
            advice = "check your network connection and any proxy, and try again"
            raise _TemporaryError(f"could not connect ({error})", advice) from error
        except (httpx.TooManyRedirects, httpx.UnsupportedProtocol) as error:
            raise FetchError(f"{url}: its redirects lead nowhere; {_BY_HAND}") from error
        except httpx.HTTPError as error:
            raise _TemporaryError("the connection broke", "check your network, and try again") from error


def _check_status(url: str, response: httpx.Response) -> None:
    status = f"{response.status_code} {httpx.codes.get_reason_phrase(response.status_code)}".strip()
    if response.status_code in (404, 410):
        raise NotFoundError(
            f"{url}: {status}; check --edition and --base-url, or if the site has moved it, {_BY_HAND}"
        )
    if response.status_code in (401, 403):
        raise FetchError(f"{url}: {status}; the site refuses this network or program, so {_BY_HAND}")
    if response.status_code in _TEMPORARY_STATUSES:
        wait = response.headers.get("Retry-After", "")
        raise _TemporaryError(f"the server answered {status}", "try again later", wait)
    if response.status_code != 200:
        raise FetchError(f"{url}: the server answered {status}; try again later, or {_BY_HAND}")
