"""What is to leave a file, however it was chosen."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from total_recall_hook.errors import RecallError
from total_recall_hook.sections.layout import Layout


@dataclass(frozen=True)
class Move:
    """What is left empty is worked out from the text."""

    lines: frozenset[int]
    name: str = ""
    """Of its subject, and so of its file."""
    title: str = ""
    path: str = ""
    scope: tuple[str, ...] = ()
    """Patterns from the root, for the files whose editing is to load it."""
    when: str = ""
    """When to read it, for a pointer or a description."""
    is_named_by_user: bool = False
    """Whether `path` was typed. Any other may be made from the text, even in a plan."""


def require_whole(layout: Layout, moves: Sequence[Move]) -> None:
    """Refuse moves that a person chose, if they would break the file."""
    path, taken = layout.document.path, set[int]()
    for move in moves:
        if own := [line for line in move.lines if line <= layout.document.outline.front_matter.end]:
            raise RecallError(f"Line {min(own)} of {path} is front matter, which has to stay. Leave it out.")
        if layout.title and layout.title.start in move.lines:
            raise RecallError(
                f"Line {layout.title.start} is the title of {path}, which has to stay. Leave it out."
            )
        if twice := _filled(layout, taken & move.lines):
            raise RecallError(f"Line {twice[0]} of {path} would go to two files. Give it to one.")
        if not _filled(layout, move.lines - layout.fixed):
            raise RecallError(
                f"There is no text of {path} to move to {move.path or 'a part'}. Check the lines."
            )
        if bond := layout.torn(move.lines):
            raise RecallError(
                f"That would cut through the {bond.name} on lines {bond.start}-{bond.end} of {path}. "
                "Move all of it, or none."
            )
        taken |= move.lines
    if all(line in taken or line in layout.fixed for line in _filled(layout, layout.lines)):
        raise RecallError(f"Nothing would be left of {path}. Move less, or rename the file.")


def _filled(layout: Layout, lines: Collection[int]) -> list[int]:
    return sorted(line for line in lines if layout.document.lines[line - 1].strip())
