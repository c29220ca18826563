"""Turn the conflicts of an audit into findings. Those that share a statement are one finding."""

from collections.abc import Iterator

from total_recall_hook.checks.accepted import joint_key
from total_recall_hook.checks.audit_evidence import Agreement, letters
from total_recall_hook.checks.finding import Finding, Place, Severity
from total_recall_hook.checks.view import View


def find(view: View) -> Iterator[Finding]:
    conflicts = sorted(view.agreements, key=lambda conflict: conflict.vote.sides)
    groups: list[list[Agreement]] = []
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


def _shares_a_side(one: Agreement, other: Agreement) -> bool:
    return any(a.passage.overlaps(b.passage) for a in one.vote.sides for b in other.vote.sides)


def _finding(group: list[Agreement]) -> Finding:
    conflict, *others = group
    a, b = conflict.vote.sides
    sides = [a, b]
    for side in (side for other in others for side in other.vote.sides):
        if not any(side.passage.overlaps(known.passage) for known in sides):
            sides.append(side)
    return Finding(
        "conflict",
        Severity.WARNING,
        a.passage.path,
        f"Says {a.quoted}, but {b.passage.path}:{b.passage.line} says {b.quoted}. "
        f"{conflict.verdict('They conflict')}",
        "Change or remove one.",
        line=a.passage.line,
        last_line=a.passage.last_line,
        related=tuple(
            Place(side.passage.path, f"says {side.quoted}", side.passage.line, side.passage.last_line)
            for side in sides[1:]
        ),
        key=joint_key(letters(side.text) for member in group for side in member.vote.sides),
    )
