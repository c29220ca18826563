"""When a run stops asking, of one model or of all."""

from collections import Counter, defaultdict

from total_recall_hook.errors import ReaderError
from total_recall_hook.readers.claude.failures import (
    AccountError,
    ModelError,
    NotFoundError,
    OutageError,
    RejectedError,
)
from total_recall_hook.readers.protocol import READINGS

_STREAK = 3 * READINGS
"""So many readings that fail alike, with no reply between them, are not the fault of their files."""


class Stops:
    def __init__(self) -> None:
        self.halt: ReaderError | None = None
        """Why nothing more is sent to any model."""
        self._closed: dict[str, ReaderError] = {}
        self._failing: dict[str, ReaderError] = {}
        self._streaks = defaultdict[str, Counter[str]](Counter)

    def reason(self, model: str) -> ReaderError | None:
        """Why `model` is not to be asked."""
        return self.halt or self._closed.get(model) or self._failing.get(model)

    def answered(self, model: str) -> None:
        self._streaks.pop(model, None)
        self._failing.pop(model, None)

    def failed(self, model: str, error: ReaderError) -> ReaderError:
        """Returns what to report. A stop keeps its first wording, so that its files share one line."""
        if isinstance(error, AccountError):
            self.halt = self.halt or error
            return self.halt
        if isinstance(error, NotFoundError):
            error = ModelError(
                f"the model {model} is unknown, or not open to this key (404). Check its name."
            )
        if isinstance(error, ModelError):
            return self._closed.setdefault(model, error)
        if isinstance(error, OutageError | RejectedError):
            cause = "outage" if isinstance(error, OutageError) else str(error)
            self._streaks[model][cause] += 1
            if self._streaks[model][cause] >= _STREAK:
                self._failing[model] = error
        return error
