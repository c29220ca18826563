"""All that one run has to say."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from total_recall_hook.checks.finding import Finding, Severity
from total_recall_hook.checks.gate.verdict import Verdict


@dataclass
class Report:
    files: list[Verdict] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    unread: set[str] = field(default_factory=set)
    """The files on which a reader failed."""
    read: set[str] = field(default_factory=set)
    """Files that were looked at and have no verdict."""
    root: Path = field(default_factory=Path.cwd)
    """The folder that the paths start from."""
    fixed: list[Finding] | None = None
    """What `--fix` repaired before the rest was found."""
    shown: set[Finding] = field(default_factory=set)
    """The findings that were printed as text while other files were still being read."""

    @property
    def failed(self) -> bool:
        return any(finding.severity is Severity.ERROR for finding in self.findings)

    def make_strict(self) -> None:
        self.findings = [
            replace(f, severity=Severity.ERROR) if f.severity is Severity.WARNING else f
            for f in self.findings
        ]


class Forecast(NamedTuple):
    """What a run would ask of one reader."""

    reader: str
    files: int
    calls: int
    cost: float | None
    paths: list[str]
    """For the Claude Code plugin, whose own agents then read these files."""
