"""Turn the lines that an audit of a change found untrue into findings."""

from collections.abc import Iterator

from total_recall_hook.checks.audit_evidence import Side, excerpt, letters
from total_recall_hook.checks.finding import Finding, Place, Severity
from total_recall_hook.checks.view import View

_MAX_SUGGESTION = 1000


def find(view: View) -> Iterator[Finding]:
    for agreement in view.agreements:
        [side], _, _, suggestion, (path, line, text) = agreement.vote
        yield Finding(
            "stale-claim",
            Severity.WARNING,
            side.passage.path,
            f"Says {side.quoted}. {agreement.verdict('The change made that untrue')}",
            _advice(side, _quotable(suggestion)),
            line=side.first,
            last_line=side.last,
            related=(Place(path, text, line),),
            key=side.key,
        )


def _advice(side: Side, suggestion: str) -> str:
    """Return how to follow a suggestion, which rewords only what its reader quoted."""
    if not suggestion:
        return "Correct or remove it."
    if letters(side.passage.text) == letters(side.text):
        return f'Write "{suggestion}".'
    return f'Change "{_quotable(side.passage.text)}" to "{suggestion}".'


def _quotable(text: str) -> str:
    """Return a text shortened, and without the full stop that the message puts after the quotation."""
    return excerpt(text.removesuffix("."), most=_MAX_SUGGESTION)
