"""Pointers: the lines that `split` leaves to say where a part went. They are not a subject of the file."""

import re
from dataclasses import replace

from total_recall_hook.markdown.blocks import Block
from total_recall_hook.markdown.document import Document

_POINTER = re.compile(
    r"(?:(?:(?!\. ).){1,400}, read|See) \[[^\[\]]+\.\w+\]\([^()\s]+\)\.(?: It includes (?:(?!\. ).)*+)?"
)


def is_pointer(document: Document, block: Block) -> bool:
    """Return whether a block is a pointer, even if a formatter has wrapped it since."""
    if block.kind != "paragraph":
        return False
    lines = document.lines[block.start - 1 : block.end]
    return bool(_POINTER.fullmatch(" ".join(line.strip() for line in lines)))


def without_pointers(document: Document) -> Document:
    """Return the file with empty lines in place of its pointers, and of the headings that have only those."""
    blocks = [block for block in document.outline.blocks if block.kind != "hr"]
    dropped: list[Block] = []
    heading: Block | None = None
    has_pointer = False
    for block in (*blocks, None):
        if block and is_pointer(document, block):
            dropped.append(block)
            has_pointer = True
            continue
        if heading and has_pointer and (block is None or 0 < block.level <= heading.level):
            dropped.append(heading)
        heading = block if block and block.level > 1 and not block.closes else None
        has_pointer = False
    if not dropped:
        return document
    empty = {line for block in dropped for line in range(block.start, block.end + 1)}
    lines = ("" if number in empty else line for number, line in enumerate(document.lines, 1))
    return replace(document, text="\n".join(lines) + "\n")
