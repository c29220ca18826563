"""Keep our lines in somebody else's file between two marker comments, so that they can be removed."""

import re
from collections.abc import Callable, Sequence

BEGIN, END = "# total-recall: begin", "# total-recall: end"
_BLOCK = re.compile(rf"^[ \t]*{BEGIN}[ \t\r]*\n(.*?)^[ \t]*{END}[ \t\r]*$\n?", re.MULTILINE | re.DOTALL)


def newline_of(text: str) -> str:
    return "\r\n" if "\r\n" in text else "\n"


def insert_lines(text: str, position: int, lines: Sequence[str], newline: str) -> str:
    """Insert lines at the start of a line, or at the end. A text with no final line break gets none."""
    joined = newline.join(lines)
    if position and text[position - 1] != "\n":
        return text + newline + joined
    return text[:position] + joined + newline + text[position:]


def delete_lines(text: str, start: int, end: int) -> str:
    """Delete whole lines, so as to undo `insert_lines` exactly."""
    if text[end - 1] != "\n":
        return text[:start].removesuffix("\n").removesuffix("\r")
    return text[:start] + text[end:]


def lines_in(text: str) -> list[str]:
    """Return the lines between the markers."""
    found = _BLOCK.search(text)
    return found[1].splitlines() if found else []


def is_inside(text: str, position: int) -> bool:
    return any(found.start() <= position < found.end() for found in _BLOCK.finditer(text))


def append(text: str, lines: Sequence[str]) -> str:
    """Add lines to the block, which is first made at the end of the text if there is none."""
    if found := _BLOCK.search(text):
        return insert_lines(text, found.end(1), lines, newline_of(text)) if lines else text
    return insert_lines(text, len(text), [BEGIN, *lines, END], newline_of(text))


def with_patterns(text: str, patterns: Sequence[str], suffix: str = "") -> str:
    """Add a line for each pattern that the block lacks. Lines that someone has edited are left alone."""
    present = lines_in(text)
    missing = [p for p in patterns if not any(f"{line} ".startswith(f"{p} ") for line in present)]
    return append(text, [pattern + suffix for pattern in missing])


def remove(text: str, theirs: Callable[[list[str]], list[str] | None]) -> str:
    """Replace each block by the lines that `theirs` picks from it. If that gives None, the block stays."""
    for found in reversed([*_BLOCK.finditer(text)]):
        kept = theirs(found[1].splitlines(keepends=True))
        if kept is not None:
            start, end = found.span()
            head, end_marker = text[:start] + "".join(kept), text[found.end(1) : end]
            text = delete_lines(head + end_marker + text[end:], len(head), len(head + end_marker))
    return text


def without_patterns(text: str, patterns: Sequence[str], suffix: str = "") -> str:
    """Undo `with_patterns`. Lines that someone has added or edited stay."""
    ours = [(pattern + suffix).split() for pattern in patterns]
    return remove(text, lambda lines: [line for line in lines if line.split() not in ours])
