"""A finding for each file in which a change missed twins."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from total_recall_hook.checks.finding import Finding, Place, Severity
from total_recall_hook.checks.left_behind.edits import Edit
from total_recall_hook.checks.left_behind.phrases import Phrase, likeness
from total_recall_hook.checks.left_behind.search import CODE, Search
from total_recall_hook.checks.left_behind.swaps import Swap
from total_recall_hook.checks.view import View
from total_recall_hook.terminal import tell

_LONGEST_QUOTE = 60
_MOST_EDITS = 100
_MOST_FILES = 4
"""A fault in more files than this is one finding."""
_MOST_PLACES = 16
"""So is every fault, if a finding for each file would list more places than this in all."""


class _Miss(NamedTuple):
    edit: Edit
    swap: Swap
    twin: Phrase


def find(view: View) -> list[Finding]:
    if view.change is None:
        return []
    change, faults = "commit" if view.committing else "branch", _faults(_misses(view))
    found = [_finding(misses, change) for fault in faults for misses in _by_file(fault)]
    if sum(len(finding.places) for finding in found) <= _MOST_PLACES:
        return found
    return [_finding(fault, change) for fault in faults]


def _by_file(fault: list[_Miss]) -> list[list[_Miss]]:
    files: dict[str, list[_Miss]] = {}
    for miss in fault:
        files.setdefault(miss.twin.path, []).append(miss)
    return list(files.values()) if len(files) <= _MOST_FILES else [fault]


def _finding(misses: Sequence[_Miss], change: str) -> Finding:
    swap = misses[0].swap
    at, *twins = _joined(_place(miss.twin, _has(miss.swap)) for miss in misses)
    edited, *edits = _joined(_place(miss.edit.new, _now(miss.swap)) for miss in misses)
    has = f"{at.message[0].upper()}{at.message[1:]}"
    return Finding(
        CODE,
        Severity.WARNING,
        at.path,
        f"{has}, which this {change} {_does(swap)} in {edited.path}:{edited.line}.",
        line=at.line,
        last_line=at.last_line,
        related=(edited, *twins, *edits),
        key=" ".join(swap.old),
    )


def _joined(places: Iterable[Place]) -> list[Place]:
    """Adjacent lines of which the same is said are one place. It stands where the first of them did."""
    ranks = {place: rank for rank, place in enumerate(dict.fromkeys(places))}
    joined: list[Place] = []
    for place in sorted(ranks, key=lambda place: (place.path, place.message, place.line)):
        last = joined[-1] if joined else None
        if (
            last
            and (last.path, last.message) == (place.path, place.message)
            and place.line <= last.end_line + 1
        ):
            joined[-1] = replace(last, last_line=max(last.end_line, place.end_line))
            ranks[joined[-1]] = min(ranks[last], ranks[place])
        else:
            joined.append(place)
    return sorted(joined, key=ranks.__getitem__)


def _misses(view: View) -> list[_Miss]:
    """Each twin once, with the edit that it is nearest to. The nearest come first."""
    search = Search(view)
    edits = list(search.edits())
    if len(edits) > _MOST_EDITS and not view.config.may_be_error(CODE):
        tell(f"`{CODE}` looked at only the first {_MOST_EDITS} of {len(edits):,} edited statements.")
        del edits[_MOST_EDITS:]
    found = (_Miss(e, swap, twin) for e in edits for swap in e.swaps for twin in search.twins(e, swap))
    nearest: dict[Phrase, _Miss] = {}
    for miss in sorted(found, key=lambda miss: -likeness(miss.edit.old.terms, miss.twin.terms)):
        nearest.setdefault(miss.twin, miss)
    return list(nearest.values())


def _faults(misses: Sequence[_Miss]) -> list[list[_Miss]]:
    """Those of one swap, or of one edited statement."""
    faults: list[list[_Miss]] = []
    known: dict[Swap | Phrase, list[_Miss]] = {}
    for miss in misses:
        if not (fault := known.get(miss.swap) or known.get(miss.edit.new) or []):
            faults.append(fault)
        fault.append(miss)
        known.setdefault(miss.swap, fault)
        known.setdefault(miss.edit.new, fault)
    return faults


def _now(swap: Swap) -> str:
    return f"now says {_quoted(swap.says)}" if swap.says else "no longer says it"


def _has(swap: Swap) -> str:
    return f"still says {_quoted(swap.said)}" if swap.said else f"lacks {_quoted(swap.says)}"


def _does(swap: Swap) -> str:
    if swap.said and swap.says:
        return f"changes to {_quoted(swap.says)}"
    return "removes from its twin" if swap.said else "adds to its twin"


def _place(phrase: Phrase, message: str) -> Place:
    return Place(phrase.path, message, phrase.statement.line, phrase.statement.last_line)


def _quoted(value: str) -> str:
    text = value if len(value) <= _LONGEST_QUOTE else f"{value[: _LONGEST_QUOTE - 1]}\u2026"
    return text if text[0].isdigit() else f"`{text}`"
