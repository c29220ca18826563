"""Files that are not text, or are past a limit."""

from total_recall_hook.checks.finding import Finding, Severity
from total_recall_hook.config.settings import Kind
from total_recall_hook.errors import BadFileError, LockedFileError


def unreadable(path: str, kind: Kind, error: BadFileError) -> Finding:
    severity = Severity.NOTE if isinstance(error, LockedFileError) else severity_for(kind)
    return Finding("unreadable", severity, path, f"The file {error}")


def severity_for(kind: Kind) -> Severity:
    """Of a fault that leaves a file unjudged: only a rule could have failed."""
    return Severity.ERROR if kind is Kind.RULE else Severity.WARNING
