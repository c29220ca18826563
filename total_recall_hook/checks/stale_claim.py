"""Turn the lines that an audit of a change found untrue into findings."""

from collections.abc import Iterator
from dataclasses import replace

from total_recall_hook.checks.audit_evidence import excerpt, letters
from total_recall_hook.checks.finding import Finding, Place, Severity
from total_recall_hook.checks.view import View
from total_recall_hook.markdown.document import Document

_MAX_SUGGESTION = 1000


def find(view: View) -> Iterator[Finding]:
    for agreement in view.agreements:
        [side], _, _, suggestion, (path, line, text) = agreement.vote
        advice = (
            f'Write "{excerpt(suggestion, most=_MAX_SUGGESTION)}".' if suggestion else "Correct or remove it."
        )
        yield replace(
            finding_at(view.checked_texts[side.passage.path], side.first),
            problem=f"Says {side.quoted}. {agreement.verdict('The change made that untrue')}",
            fix=advice,
            last_line=side.last,
            related=(Place(path, f"changed: {text}", line),),
        )


def finding_at(document: Document, line: int) -> Finding:
    """Return a finding with no message. Its fingerprint depends on the line alone, not on the readings."""
    key = letters(document.lines[line - 1])
    return Finding("stale-claim", Severity.WARNING, document.path, "", line=line, key=key)
