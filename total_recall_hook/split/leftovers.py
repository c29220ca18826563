"""What a file may have been before a killed run wrote a part to it.

These are only guesses. One counts when the split, made from it, gives the file's very bytes.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate

from total_recall_hook.markdown.document import Document, lines_of, with_mark_of
from total_recall_hook.sections.layout import Layout
from total_recall_hook.split.compose import Target
from total_recall_hook.split.moves import Move

_TARGET = re.compile(r"\]\([^)\n]*\)|\]:.*|(?:href|src)=\S+|@\S+")
_MAY_CHANGE = re.compile(r"\s*+(?:#|\[[^\]]*\]:|[-=*_ ]*$)")
"""A heading, or a definition or a rule, which may stay behind."""
_MOST_GUESSES = 20


def earlier_forms(layout: Layout, move: Move, document: Document, content: bytes) -> Iterator[bytes | None]:
    """None stands for no file. Nothing is given unless the file has half of the part's lines."""
    moved = [layout.document.lines[line - 1] for line in move.lines]
    own = {without_targets(line).strip() for line in moved if not _MAY_CHANGE.match(line)} - {""}
    if 2 * len(own.intersection(without_targets(line).strip() for line in document.lines)) < len(own):
        return
    yield None
    lines, length = lines_of(content), sum(bool(line.strip()) for line in moved)
    below = list(accumulate(bool(line.strip()) for line in reversed(lines)))[::-1]
    starts = (n for n in range(1, len(lines)) if lines[n].strip() and not lines[n - 1].strip())
    for start in sorted(starts, key=lambda n: abs(below[n] - length))[:_MOST_GUESSES]:
        yield with_mark_of(content, "".join(lines[:start]))


def without_targets(text: str) -> str:
    """Where its links lead depends on the other parts."""
    return _TARGET.sub("", text)


def wrong_guesses(drafts: Sequence[tuple[Target, bytes]]) -> list[Target]:
    """One wrong guess can change another file's links, so those that differ in more come first, and alone."""
    missed = [
        (t, t.before, new) for t, new in drafts if t.before and t.before.strip() and t.base != t.before != new
    ]
    far = [t for t, old, new in missed if without_targets(old.decode()) != without_targets(new.decode())]
    return far or [target for target, _, _ in missed]
