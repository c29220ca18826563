"""The ways in which a request can fail, and when a run stops sending more.

A plain `ReaderError` costs only its own reading.
"""

import re
from collections import Counter, defaultdict

from total_recall_hook.errors import ReaderError
from total_recall_hook.readers.claude.messages import json_at
from total_recall_hook.readers.protocol import READINGS

NO_KEY = "there is no API key. Set ANTHROPIC_API_KEY."


class AccountError(ReaderError):
    """No further request of this run can succeed."""


class ModelError(ReaderError):
    """No further request to this model can succeed."""


class NotFoundError(ReaderError):
    """The model, or the batch, does not exist for this key."""


class RejectedError(ReaderError):
    """The API refused the request. Only requests for other files can show whether the file was the cause."""


class OutageError(ReaderError):
    """The API was busy or down on every attempt, or no answer arrived."""


_STREAK = 3 * READINGS
"""When this many readings in a row fail in the same way, their files are not the cause."""

_SPEND_LIMIT = "the account's spend limit was reached ({}). Raise it, or wait."
_REJECTED = "the API rejected the request ({})."
_BY_STATUS = {
    401: (AccountError, "the API key was rejected ({}). Check ANTHROPIC_API_KEY."),
    402: (AccountError, "the account has a billing problem ({}). Check its billing settings."),
    403: (AccountError, "the API key lacks permission ({}). Use a key that has it."),
    404: (NotFoundError, "{}"),
    413: (ReaderError, _REJECTED),
    # For an outage the API's own wording varies, and equal errors should share one line.
    429: (OutageError, "the rate limit was reached (429). Run again later, or lower claude.concurrency."),
    529: (OutageError, "the API is overloaded (529). Run again later."),
}
# These have no status or code of their own. Should their wording change, they become a RejectedError.
_BY_WORDING = (
    ("too long|too large|content filter", ReaderError, _REJECTED),
    ("credit balance", AccountError, "the account is out of credit ({}). Buy more in the Claude Console."),
    ("(usage|spend) limit", AccountError, _SPEND_LIMIT),
    (
        "retention",
        ModelError,
        "the account's data retention rules out the model ({}). Turn retention on in the Claude Console, "
        "or name another model as the reader or in claude.escalate.",
    ),
)


def status_error(status: int, body: object, message: str) -> ReaderError:
    """Return the error for an HTTP status. `message` is the API's explanation, in a form safe to show."""
    if str(json_at(body, "error", "details", "error_code")).endswith("spend_limit_reached"):
        return AccountError(_SPEND_LIMIT.format(status))  # It can come as a 429, which must not be retried.
    detail = f"{status}: {message}" if message else str(status)
    if status in _BY_STATUS:
        kind, text = _BY_STATUS[status]
        return kind(text.format(detail))
    if status in (408, 409) or status >= 500:
        return OutageError(f"the API had a server error ({status}). Run again later.")
    for wording, kind, text in _BY_WORDING:
        if re.search(wording, message, re.IGNORECASE):
            return kind(text.format(detail))
    return RejectedError(_REJECTED.format(detail))


class CircuitBreaker:
    """Stops the requests to one model, or to all, once they are bound to fail."""

    def __init__(self) -> None:
        self.halt: ReaderError | None = None
        """Why nothing more is sent to any model."""
        self._unusable: dict[str, ReaderError] = {}
        self._failing: dict[str, ReaderError] = {}
        """The models with a streak of failures, which a late reply ends."""
        self._streaks = defaultdict[str, Counter[str]](Counter)

    def reason(self, model: str) -> ReaderError | None:
        """Return why nothing may be sent to a model, or None."""
        return self.halt or self._unusable.get(model) or self._failing.get(model)

    def answered(self, model: str) -> None:
        self._streaks.pop(model, None)
        self._failing.pop(model, None)

    def failed(self, model: str, error: ReaderError) -> ReaderError:
        """Count a failure, and return the error to report.

        A stop keeps its first wording, so that all the files that it affects share one line.
        """
        if isinstance(error, AccountError):
            self.halt = self.halt or error
            return self.halt
        if isinstance(error, NotFoundError):
            error = ModelError(
                f"the model {model} is unknown, or not open to this key (404). Check its name."
            )
        if isinstance(error, ModelError):
            return self._unusable.setdefault(model, error)
        if isinstance(error, OutageError | RejectedError):
            cause = "outage" if isinstance(error, OutageError) else str(error)
            self._streaks[model][cause] += 1
            if self._streaks[model][cause] >= _STREAK:
                self._failing[model] = error
        return error
