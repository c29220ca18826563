"""How far a failed request reaches. A plain ReaderError costs that one reading."""

import re

from total_recall_hook.errors import ReaderError
from total_recall_hook.readers.claude.replies import field


class AccountError(ReaderError):
    """No further request of this run can succeed."""


class ModelError(ReaderError):
    """No further request to this model can succeed."""


class NotFoundError(ReaderError):
    """The model, or the batch, does not exist for this key."""


class RejectedError(ReaderError):
    """The API said no, and only a repeat for other files can show whether the file was the cause."""


class OutageError(ReaderError):
    """The API was busy or down on every attempt."""


class NoAnswerError(OutageError):
    """The request may have arrived, but no answer did."""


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
    """It can come as a 429, which would otherwise be retried."""
    code = str(field(body, "error", "details", "error_code"))
    return AccountError(_SPEND_LIMIT.format(status)) if code.endswith("spend_limit_reached") else None


def rejection(status: int, message: str) -> ReaderError:
    """What an answer means that would be the same if the request were sent again."""
    detail = f"{status}: {message}" if message else str(status)
    if status in _ACCOUNT:
        return AccountError("{1} ({0}). {2}".format(detail, *_ACCOUNT[status]))
    if status == 404:
        return NotFoundError(detail)
    if status == 413:
        return ReaderError(_REJECTED.format(detail))
    for wording, kind, text in _BY_WORDING:
        if re.search(wording, message, re.IGNORECASE):
            return kind(text.format(detail))
    return RejectedError(_REJECTED.format(detail))
