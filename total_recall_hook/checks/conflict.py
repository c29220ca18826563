"""Turn the conflicts of an audit into findings. Those that share a statement are one finding."""

from collections.abc import Iterator

from total_recall_hook.checks.accepted import joint_key
from total_recall_hook.checks.audit_evidence import Conflict, ConflictSide, letters
from total_recall_hook.checks.finding import Finding, Place, Severity
from total_recall_hook.checks.view import View

_MAX_QUOTE, _MAX_REASON = 200, 240


def find(view: View) -> Iterator[Finding]:
    conflicts = sorted(view.conflicts, key=lambda conflict: conflict.vote.sides)
    groups: list[list[Conflict]] = []
    for conflict in conflicts:
        if any(conflict.vote.agrees(other.vote) for group in groups for other in group):
            continue  # Another agent's context showed the same conflict.
        for group in groups:
            if _shares_a_side(group[0], conflict):
                group.append(conflict)
                break
        else:
            groups.append([conflict])
    return map(_finding, groups)


def _shares_a_side(one: Conflict, other: Conflict) -> bool:
    return any(a.passage.overlaps(b.passage) for a in one.vote.sides for b in other.vote.sides)


def _finding(group: list[Conflict]) -> Finding:
    conflict, *others = group
    a, b, reason, _ = conflict.vote
    sides = [a, b]
    for side in (side for other in others for side in other.vote.sides):
        if not any(side.passage.overlaps(known.passage) for known in sides):
            sides.append(side)
    why = _excerpt(" ".join(reason.split()).rstrip("."), "", _MAX_REASON)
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
        key=joint_key(letters(side.text) for member in group for side in member.vote.sides),
    )


def _quoted(side: ConflictSide) -> str:
    """Quote the whole statement, since a part of one can say the opposite."""
    text = f"{side.ban.rstrip(':')}: {side.text}" if side.ban else side.text
    return f'"{_excerpt(text.rstrip(".,;:"), side.passage.text.rstrip(".,;:"), _MAX_QUOTE)}"'


def _excerpt(text: str, focus: str, most: int) -> str:
    """Shorten a text. Keep the words around `focus`, and the opening, which may forbid or narrow the rest."""
    if len(text) <= most:
        return text
    start, margin = text.lower().find(focus.lower()), most // 3
    if start > 2 * margin and start + len(focus) > most:
        text = f"{_opening(text, margin)} {text[start - margin :].split(' ', 1)[-1]}"
    return _opening(text, most)


def _opening(text: str, most: int) -> str:
    """Cut a text to `most` characters, between words if that keeps at least half."""
    if len(text) <= most:
        return text
    whole = text[: most + 1].rpartition(" ")[0]
    return f"{whole if len(whole) > most // 2 else text[:most]}..."
