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

_ACCOUNT = {
    401: ("the API key was rejected", "Check ANTHROPIC_API_KEY."),
    402: ("the account has a billing problem", "Check its billing settings."),
    403: ("the API key lacks permission", "Use a key that has it."),
}
_SPEND_LIMIT = "the account's spend limit was reached ({}). Raise it, or wait."
_REJECTED = "the API rejected the request ({})."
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


def spend_limit(status: int, body: object) -> AccountError | None:
    """Return an error if the spend limit was reached. That can come as a 429, which must not be retried."""
    code = str(json_at(body, "error", "details", "error_code"))
    return AccountError(_SPEND_LIMIT.format(status)) if code.endswith("spend_limit_reached") else None


def rejection(status: int, message: str) -> ReaderError:
    """Return the error for a status that would be the same if the request were sent again."""
    detail = f"{status}: {message}" if message else str(status)
    if status in _ACCOUNT:
        problem, advice = _ACCOUNT[status]
        return AccountError(f"{problem} ({detail}). {advice}")
    if status == 404:
        return NotFoundError(detail)
    if status == 413:
        return ReaderError(_REJECTED.format(detail))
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
