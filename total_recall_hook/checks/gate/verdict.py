"""How one reader's result for a file stands against the gate."""

from dataclasses import dataclass
from enum import StrEnum

from total_recall_hook.config.settings import Kind, Thresholds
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
    known: bool = False
    """Held at `warn` by the baseline."""
    ignored: str | None = None
    """Why the gate is off for this file."""
    added: tuple[Subject, ...] = ()
    """The subjects that the change being judged brings to a file that was flagged before."""


TOLERANCE = 0.05
"""How far a file in the baseline may drop, and how far it must rise for the baseline to follow."""

# A kind's status below `warn`, and below `fail`.
_STATUSES = {
    Kind.RULE: (Status.WARN, Status.FAIL),
    Kind.SKILL: (Status.WARN, Status.WARN),
    Kind.OVERVIEW: (Status.PASS, Status.WARN),
    Kind.DOC: (Status.PASS, Status.WARN),
}


def status_for(thresholds: Thresholds, kind: Kind, confidence: float | None, advisory: bool) -> Status:
    if confidence is None:
        return Status.SKIPPED
    if confidence >= thresholds.warn:
        return Status.PASS
    below_warn, below_fail = _STATUSES[kind]
    found = below_fail if confidence < thresholds.fail else below_warn
    return Status.WARN if advisory and found is Status.FAIL else found


def gain(confidence: float | None, figure: float | None) -> float:
    """Readers' scores are not comparable, so a reader with no figure in the baseline starts level."""
    return 0 if figure is None else round((confidence or 0) - figure, 6)
