"""Recognise the work of a run that was killed, so that a second run finishes it and doubles no text.

This guesses what a file was before a part was written to it. A guess counts only if the split, made from that
earlier form, gives exactly the bytes that the file has now.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate

from total_recall_hook.markdown.document import Document, encode_like, lines_of
from total_recall_hook.split.compose import Draft
from total_recall_hook.split.moves import Move

RecoveryGuess = tuple[str, bytes | None]
"""A path and its earlier bytes, or None if the file did not exist."""

_LINK_TARGET = re.compile(r"\]\([^)\n]*\)|\]:.*|(?:href|src)=\S+|@\S+")
_MAY_CHANGE = re.compile(r"\s*+(?:#|\[[^\]]*\]:|[-=*_ ]*$)")
"""A split may change a heading, and may leave a link definition or a horizontal rule behind."""
_MAX_GUESSES = 20


def earlier_forms(original: Document, move: Move, target: Document, content: bytes) -> Iterator[bytes | None]:
    """Yield what a file may have been, likeliest first, if it has at least half of the moved lines."""
    moved = [original.lines[line - 1] for line in move.lines]
    own = {_without_targets(line).strip() for line in moved if not _MAY_CHANGE.match(line)} - {""}
    if 2 * len(own.intersection(_without_targets(line).strip() for line in target.lines)) < len(own):
        return
    yield None
    lines, length = lines_of(content), sum(bool(line.strip()) for line in moved)
    length_from = list(accumulate(bool(line.strip()) for line in reversed(lines)))[::-1]
    starts = (n for n in range(1, len(lines)) if lines[n].strip() and not lines[n - 1].strip())
    for start in sorted(starts, key=lambda n: abs(length_from[n] - length))[:_MAX_GUESSES]:
        yield encode_like(content, "".join(lines[:start]))


def wrong_guesses(parts: Sequence[Draft]) -> set[RecoveryGuess]:
    """Return the guesses that did not give their file's bytes.

    A wrong guess can change another file's links, so one that is off only in its links is judged last.
    """
    wrong, wrong_in_text = set(), set()
    for part in parts:
        path, old, new = part.path, part.before, part.content
        if old and old.strip() and old not in (part.base, new):
            wrong.add((path, part.base))
            if _without_targets(old.decode()) != _without_targets(new.decode()):
                wrong_in_text.add((path, part.base))
    return wrong_in_text or wrong


def _without_targets(text: str) -> str:
    return _LINK_TARGET.sub("", text)
