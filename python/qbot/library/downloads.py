"""Fetches jars over HTTP from hosts that are often slow, flaky or gone."""

import time
from dataclasses import dataclass

import requests
import urllib3

from qbot.errors import InputError
from qbot.library.jars import MAX_BYTES

_PASSING_STATUSES = {408, 429, 500, 502, 503, 504}
_TIMEOUTS_PER_FILE = 10


class _Passing(Exception):
    """A failure that another try may get past."""


def is_url(text: str) -> bool:
    return "://" in text


@dataclass(frozen=True)
class Downloader:
    """`timeout` is the seconds of silence allowed; a whole file may take ten times as long."""

    timeout: float = 20.0
    retries: int = 2
    first_pause: float = 0.5

    def __post_init__(self) -> None:
        if not 0 < self.timeout <= 3600 or not 0 <= self.retries <= 10:
            raise InputError("A download's timeout must be above 0 and up to 3600 s, and its retries 0 to 10.")

    def fetch(self, url: str) -> bytes:
        if not url.lower().startswith(("http://", "https://")):
            raise InputError(f"{url} is not an http or https link. Download it yourself and add the file.")
        for attempt in range(self.retries + 1):
            time.sleep(attempt and self.first_pause * 2 ** (attempt - 1))
            try:
                return self._fetch_once(url)
            except _Passing as failure:
                cause = str(failure)
        raise InputError(f"{url} {cause} (tries: {self.retries + 1}).")

    def _fetch_once(self, url: str) -> bytes:
        try:
            with requests.get(url, timeout=self.timeout, stream=True) as response:
                if response.status_code in _PASSING_STATUSES:
                    raise _Passing(f"answered HTTP {response.status_code}")
                if response.status_code != 200:
                    raise InputError(f"{url} answered HTTP {response.status_code}.")
                return self._read(url, response)
        except (requests.Timeout, urllib3.exceptions.TimeoutError):
            raise _Passing(f"timed out after {self.timeout:g} s of silence") from None
        except requests.exceptions.SSLError:
            raise InputError(f"{url} could not be reached securely: its TLS handshake failed.") from None
        except requests.ConnectionError:
            raise _Passing("could not be reached") from None
        except (requests.RequestException, ValueError) as error:
            raise InputError(f"{url} is not a usable link: {error}") from None
        except urllib3.exceptions.HTTPError:
            raise _Passing("broke off") from None

    def _read(self, url: str, response: requests.Response) -> bytes:
        deadline = time.monotonic() + _TIMEOUTS_PER_FILE * self.timeout
        data = bytearray()
        # `read1` returns what has come so far, so a host that drips bytes cannot outlast the deadline.
        while chunk := response.raw.read1(1 << 16, decode_content=True):
            data += chunk
            if len(data) > MAX_BYTES:
                raise InputError(f"{url} is over {MAX_BYTES // 10**6} MB, which is too big for a robot.")
            if time.monotonic() > deadline:
                raise InputError(f"{url} was still downloading after {_TIMEOUTS_PER_FILE * self.timeout:g} s.")
        return bytes(data)
