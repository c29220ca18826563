"""A finding is one fault at one place. Lines count from 1, columns from 0, and ranges include both ends."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from total_recall_hook.text.subjects import Subject


class Severity(StrEnum):
    ERROR = "error"
    WARNING = "warning"
    NOTE = "note"


@dataclass(frozen=True)
class Place:
    """Another place that shares a fault, or explains it."""

    path: str
    message: str
    line: int = 1
    last_line: int = 0

    @property
    def end_line(self) -> int:
        return max(self.line, self.last_line)


@dataclass(frozen=True)
class Edit:
    """Put `new` where one line of the file has `old`. A line break in `new` is written as the file's own."""

    line: int
    column: int
    old: str
    new: str


def apply_edits(lines: Sequence[str], edits: Iterable[Edit]) -> list[str]:
    """Return the lines with some edits, which must not overlap. Each line stays one item of the list."""
    edited = list(lines)
    for edit in sorted(edits, key=lambda edit: -edit.column):
        line = edited[edit.line - 1]
        edited[edit.line - 1] = line[: edit.column] + edit.new + line[edit.column + len(edit.old) :]
    return edited


@dataclass(frozen=True)
class Finding:
    code: str
    severity: Severity
    path: str
    problem: str
    fix: str = ""
    """What a person can do about it."""
    line: int = 1
    subjects: tuple[Subject, ...] = ()
    last_line: int = 0
    related: tuple[Place, ...] = ()
    key: str = ""
    """What tells it from others of its code in the file. A rename or an edit elsewhere must not change it."""
    cause: str = ""
    """A clause such as "`src/old` is gone". A text report joins findings by it, or else by their message."""
    edits: tuple[Edit, ...] = ()
    """The edits that `lint --fix` makes. Give them only if the repair is certain."""
    new_path: str | None = None
    """The name that `lint --fix` gives the file."""
    is_minor_if_old: bool = False
    """Whether it is only a note unless the change at hand caused it, since owners leave most such faults."""
    occurrence: int = 0
    """How many findings above it in the file have its code and key. The engine counts them."""
    known_as: str = ""
    """The code that a `known` note would have without the baseline."""

    @property
    def original_code(self) -> str:
        """The code of the check that found it, also when the baseline has made it a `known` note."""
        return self.known_as or self.code

    @property
    def message(self) -> str:
        """The problem, the subjects and the fix, on one line."""
        subjects = "; ".join(f"{subject.phrase} ({line_ranges(subject)})" for subject in self.subjects)
        return " ".join(filter(None, (self.problem, subjects and f"Subjects: {subjects}.", self.fix)))

    @property
    def end_line(self) -> int:
        """The last line. With subjects, it is the end of the passage that starts at `line`."""
        ends = (last for subject in self.subjects for first, last in subject.lines if first == self.line)
        return max(self.line, self.last_line, *ends)

    @property
    def places(self) -> "tuple[Finding | Place, ...]":
        return (self, *self.related)

    @property
    def fixable(self) -> bool:
        return bool(self.edits or self.new_path)

    def without_repair(self) -> "Finding":
        return replace(self, edits=(), new_path=None)

    @property
    def fingerprint(self) -> str:
        """An id that is unique within the file. Baselines hold it, so how it is made must not change."""
        identity = f"{self.original_code}\0{self.key}\0{self.occurrence}"
        return hashlib.sha256(identity.encode(errors="backslashreplace")).hexdigest()[:8]


def line_ranges(subject: Subject) -> str:
    spans = ", ".join(f"{start}-{end}" if end > start else str(start) for start, end in subject.lines)
    return f"line {spans}" if spans.isdigit() else f"lines {spans}"
