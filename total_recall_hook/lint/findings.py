"""What a gate has to say."""

from dataclasses import dataclass, field, replace
from enum import StrEnum
from pathlib import Path

from total_recall_hook.config.settings import Kind
from total_recall_hook.documents.subjects import Subject
from total_recall_hook.resonance.scoring import Result

CODES = {
    "unfocused": "The file covers several subjects, or no clear one",
    "weak-convergence": "The readings disagree on what the file is about",
    "known": "The file was already below threshold when the baseline was made",
    "escalated": "The first readings disagreed, which is a sign of a complex file",
    "duplicate-trigger": "Two files have triggers that cannot be told apart",
    "unreadable": "The file is not readable text, or is past a limit",
    "stale": "The file has changed since its entry was made",
    "missing": "The file has no entry",
    "orphan": "The entry's file is gone or excluded",
    "outdated-index": "The index does not match the store",
    "outdated-baseline": "The baseline lists a file that has improved",
}


class Status(StrEnum):
    PASS = "pass"
    WARN = "warn"
    FAIL = "fail"
    SKIPPED = "skipped"

    @property
    def flagged(self) -> bool:
        return self in (Status.WARN, Status.FAIL)


class Severity(StrEnum):
    ERROR = "error"
    WARNING = "warning"
    NOTE = "note"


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


@dataclass(frozen=True)
class Finding:
    code: str
    severity: Severity
    path: str
    problem: str
    fix: str = ""
    line: int = 1
    subjects: tuple[Subject, ...] = ()
    advisory: bool = False
    """A warning that `--strict` leaves a warning."""

    @property
    def message(self) -> str:
        """All of it on one line."""
        subjects = "; ".join(f"{subject.phrase} ({line_ranges(subject)})" for subject in self.subjects)
        return " ".join(filter(None, (self.problem, subjects and f"Subjects: {subjects}.", self.fix)))


@dataclass
class Report:
    files: list[Verdict] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    unread: set[str] = field(default_factory=set)
    """The files on which a reader failed."""
    root: Path = field(default_factory=Path.cwd)
    """The folder that the paths start from."""

    @property
    def failed(self) -> bool:
        return any(finding.severity is Severity.ERROR for finding in self.findings)

    def make_strict(self) -> None:
        self.findings = [
            replace(f, severity=Severity.ERROR) if f.severity is Severity.WARNING and not f.advisory else f
            for f in self.findings
        ]


def line_ranges(subject: Subject) -> str:
    spans = ", ".join(f"{start}-{end}" if end > start else str(start) for start, end in subject.lines)
    return f"line {spans}" if spans.isdigit() else f"lines {spans}"
