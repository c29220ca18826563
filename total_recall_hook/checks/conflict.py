"""Turn the conflicts of an audit into findings. Those that share a statement are one finding."""

from collections.abc import Iterator

from total_recall_hook.checks.accepted import joint_key
from total_recall_hook.checks.audit_evidence import Conflict, Side, letters
from total_recall_hook.checks.finding import Finding, Place, Severity
from total_recall_hook.checks.view import View

_QUOTE, _REASON = 200, 240


def find(view: View) -> Iterator[Finding]:
    conflicts = sorted(view.conflicts, key=lambda conflict: (conflict.vote.a, conflict.vote.b))
    faults: list[list[Conflict]] = []
    for conflict in conflicts:
        if any(conflict.vote.agrees(other.vote) for fault in faults for other in fault):
            continue
        if fault := next((fault for fault in faults if _shares_a_side(fault[0], conflict)), None):
            fault.append(conflict)
        else:
            faults.append([conflict])
    for fault in faults:
        yield _finding(joint_key(letters(side.text) for c in fault for side in c.vote[:2]), *fault)


def _shares_a_side(one: Conflict, other: Conflict) -> bool:
    return any(a.passage.overlaps(b.passage) for a in one.vote[:2] for b in other.vote[:2])


def _finding(key: str, conflict: Conflict, *others: Conflict) -> Finding:
    a, b, reason, _ = conflict.vote
    sides = [a, b]
    for side in (side for other in others for side in other.vote[:2]):
        if not any(side.passage.overlaps(known.passage) for known in sides):
            sides.append(side)
    why = excerpt(" ".join(reason.split()).rstrip("."), "", _REASON)
    return Finding(
        "conflict",
        Severity.WARNING,
        a.passage.path,
        f"Says {_quoted(a)}, but {b.passage.path}:{b.passage.line} says {_quoted(b)}. "
        f"{why or 'They conflict'} ({conflict.votes} of {conflict.readings} readings).",
        "Change or remove one.",
        line=a.passage.line,
        last_line=a.passage.last_line,
        related=tuple(
            Place(side.passage.path, f"says {_quoted(side)}", side.passage.line, side.passage.last_line)
            for side in sides[1:]
        ),
        key=key,
    )


def _quoted(side: Side) -> str:
    """The whole statement, since a part of one can say the opposite."""
    text = f"{side.ban.rstrip(':')}: {side.text}" if side.ban else side.text
    return f'"{excerpt(text.rstrip(".,;:"), side.passage.text.rstrip(".,;:"), _QUOTE)}"'


def excerpt(text: str, focus: str, most: int) -> str:
    """Its opening stays, since that may forbid or narrow the rest, and so do the words around `focus`."""
    if len(text) <= most:
        return text
    start, margin = text.lower().find(focus.lower()), most // 3
    if start > 2 * margin and start + len(focus) > most:
        text = f"{_opening(text, margin)} {text[start - margin :].split(' ', 1)[-1]}"
    return _opening(text, most)


def _opening(text: str, most: int) -> str:
    if len(text) <= most:
        return text
    whole = text[: most + 1].rpartition(" ")[0]
    return f"{whole if len(whole) > most // 2 else text[:most]}..."
