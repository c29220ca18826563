"""Keep our lines in somebody else's file between two marker comments, so that they can be removed."""

import re
from collections.abc import Sequence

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


def remove(text: str, kept: Sequence[str] = ()) -> str:
    """Remove the block, and put the `kept` lines in its place."""
    found = _BLOCK.search(text)
    if not found:
        return text
    rest = delete_lines(text, *found.span())
    return insert_lines(rest, min(found.start(), len(rest)), kept, newline_of(text)) if kept else rest


def without_patterns(text: str, patterns: Sequence[str], suffix: str = "") -> str:
    """Undo `with_patterns`. Lines that someone has added or edited stay."""
    ours = [(pattern + suffix).split() for pattern in patterns]
    return remove(text, [line for line in lines_in(text) if line.split() not in ours])
