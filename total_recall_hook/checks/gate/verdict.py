"""What the gate makes of one reader's result for a file."""

from dataclasses import dataclass
from enum import StrEnum

from total_recall_hook.config.settings import Kind
from total_recall_hook.resonance import Result
from total_recall_hook.text.subjects import Subject


class Status(StrEnum):
    PASS = "pass"
    WARN = "warn"
    FAIL = "fail"
    SKIPPED = "skipped"

    @property
    def flagged(self) -> bool:
        return self in (Status.WARN, Status.FAIL)


@dataclass(frozen=True)
class Verdict:
    path: str
    kind: Kind
    reader: str
    result: Result
    status: Status
    stale: bool = False
    """Whether the result was made from another text than the file's present one."""
    known: bool = False
    """Whether the baseline accepts the file. Its status is then `warn`."""
    ignored: str | None = None
    """Why the gate is off for this file."""
    added: tuple[Subject, ...] = ()
    """The subjects that the change being judged brings to a file that was flagged before."""


TOLERANCE = 0.05
"""How far a file in the baseline may drop, and how far it must rise for the baseline to follow."""


def gain(confidence: float | None, baselined: float | None) -> float:
    """Return how far a confidence is above an earlier score, or 0 if the reader has no earlier one."""
    return 0 if baselined is None else round((confidence or 0) - baselined, 6)
