"""Call the anthropic SDK, and turn each failure into an error that names its cause.

Importing this takes seconds. It does its own retries, because the SDK's would sleep through any
`retry-after` and would retry after a spend limit.
"""

import json
import math
import random
import re
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from threading import Event
from typing import Any, TypeVar

import anthropic
import httpx2

from total_recall_hook.errors import ReaderError, network_settings_in_use
from total_recall_hook.readers.claude.failures import NO_KEY, AccountError, OutageError, status_error
from total_recall_hook.readers.claude.messages import json_at

T = TypeVar("T")

_ATTEMPTS = 4
TIMEOUT = 120.0
_TOKENS_PER_TIMEOUT = 4096
"""A request that allows more output than this gets a longer timeout in proportion."""
FIRST_WAIT = 0.5
_LONGEST_WAIT = 60.0

_BUSY = (429, 529)
"""With these statuses, the API is known not to have accepted the request."""
_STATUSES = {
    "invalid_request_error": 400,
    "authentication_error": 401,
    "billing_error": 402,
    "permission_error": 403,
    "not_found_error": 404,
}
"""A batch's results have the type of an error, and not its status. Any other type counts as a 429."""


def _new_client() -> anthropic.Anthropic:
    try:
        return anthropic.Anthropic(max_retries=0, timeout=anthropic.Timeout(TIMEOUT, connect=10))
    except (anthropic.AnthropicError, httpx2.InvalidURL) as error:
        problem = f"the ANTHROPIC_* settings are not usable ({error}). Correct them."
    except (OSError, ImportError, ValueError) as error:  # As for a missing certificate or a SOCKS proxy.
        if not (settings := network_settings_in_use()):
            raise
        problem = (
            f"the network settings are not usable ({type(error).__name__}). Correct or unset {settings}."
        )
    raise AccountError(problem)  # Out here the half-built client is gone, and cannot complain on exit.


class Api:
    def __init__(self, deadline: float | None = None) -> None:
        """`deadline` is in seconds from now. No retry is waited for past it."""
        self._client = _new_client()
        self._key = self._client.api_key or self._client.auth_token
        if not self._key and not self._client.credentials:
            raise AccountError(NO_KEY)
        if self._key and not re.fullmatch("[!-~]+", self._key):  # The HTTP library's error would quote it.
            raise AccountError("the API key holds a space or a stray character. Check ANTHROPIC_API_KEY.")
        self._messages = self._client.messages.with_raw_response
        self.ends = time.monotonic() + (math.inf if deadline is None else deadline)

    def message(self, request: Mapping[str, Any], cancelled: Event) -> object:
        timeout = anthropic.Timeout(TIMEOUT * max(1, request["max_tokens"] / _TOKENS_PER_TIMEOUT), connect=10)
        return self._call(lambda: self._messages.create(**request, timeout=timeout).json(), cancelled)

    def create_batch(self, requests: Mapping[str, Any]) -> object:
        """Send a batch. If no answer comes, it may have been accepted, so it is not sent again."""
        items: Any = [{"custom_id": name, "params": request} for name, request in requests.items()]
        return self._call(lambda: self._messages.batches.create(requests=items).json(), resend=False)

    def batch(self, batch_id: str) -> object:
        return self._call(lambda: self._messages.batches.retrieve(batch_id).json())

    def recent_batches(self) -> object:
        """Return the account's latest batches, newest first."""
        return json_at(self._call(lambda: self._messages.batches.list(limit=100).json()), "data")

    def batch_results(self, batch_id: str) -> list[object]:
        batches = self._client.messages.batches
        return self._call(lambda: [item.to_dict(warnings=False) for item in batches.results(batch_id)])

    def batch_failure(self, body: object) -> ReaderError:
        """Return the error for one failed request of a batch."""
        message = self._quote(json_at(body, "error", "message"))
        failure = status_error(_STATUSES.get(str(json_at(body, "error", "type")), 429), body, message)
        is_outage = isinstance(failure, OutageError)  # The advice for an outage does not suit a batch.
        return ReaderError(f"the API failed the request ({message}).") if is_outage else failure

    def _quote(self, message: object) -> str:
        """Return an error's own words on one short line, with the API key hidden."""
        text = str(message or "")
        if self._key:
            text = text.replace(self._key, "[key]")
        return " ".join(text.split())[:200].rstrip(".")

    def _call(self, send: Callable[[], T], cancelled: Event | None = None, *, resend: bool = True) -> T:
        """Return the result of `send`, retrying after an outage until the attempts or the time run out."""
        attempt = 0
        while True:
            wait = FIRST_WAIT * 2**attempt * random.uniform(0.75, 1)
            attempt += 1
            try:
                return send()
            except anthropic.APIStatusError as error:
                message = self._quote(json_at(error.body, "error", "message"))
                failure = status_error(error.status_code, error.body, message)
                again = isinstance(failure, OutageError) and (resend or error.status_code in _BUSY)
                again &= error.response.headers.get("x-should-retry") != "false"
                wait = _retry_after(error.response.headers, wait)
            except (anthropic.APITimeoutError, httpx2.TimeoutException):
                # The request may still be running, and a retry would pay for it twice.
                failure, again = OutageError("the request timed out with no reply. Run again later."), False
            except (anthropic.APIConnectionError, httpx2.TransportError):
                failure = OutageError("the connection to the API failed or was dropped. Check the network.")
                again = resend
            except (json.JSONDecodeError, UnicodeDecodeError):
                failure, again = OutageError("the reply was malformed (it is not from the API)."), False
            except anthropic.AnthropicError as error:
                failure, again = AccountError(f"the SDK gave up ({self._quote(error)})."), False
            in_time = wait <= min(_LONGEST_WAIT, self.ends - time.monotonic())
            if not (again and in_time and attempt < _ATTEMPTS):
                raise failure
            if (cancelled or Event()).wait(wait):  # This sleeps, unless the run is cancelled.
                raise failure


def _retry_after(headers: Mapping[str, str], default: float) -> float:
    for name, per_second in (("retry-after-ms", 1000), ("retry-after", 1)):
        with suppress(KeyError, ValueError):
            return max(0, float(headers[name]) / per_second)
    return default
