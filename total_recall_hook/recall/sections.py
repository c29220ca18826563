"""Divide a file into the sections that recall can point to."""

import marshal
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from total_recall_hook.errors import BadFileError
from total_recall_hook.markdown.blocks import Block
from total_recall_hook.markdown.document import Document

CachedValues = Callable[[str, str, Callable[[Document], bytes]], dict[str, bytes]]
"""Given a cache's name, its version key and how to make a value, this returns each file's value by path."""

_CACHE_VERSION = "1"
_MAX_LINES = 60
"""A longer section is cut between its paragraphs or items, since its heading is of little help."""


class SearchSection(NamedTuple):
    path: str
    first: int
    last: int
    headings: tuple[str, ...] = ()
    """The headings that the section stands under, ending with its own."""

    def text(self, document: Document, start: int = 0) -> str:
        """Return the section's headings, and then its text from the line `start` on."""
        return "\n".join((*self.headings, *document.lines[max(self.first, start) - 1 : self.last]))


def search_sections(documents: Sequence[Document], cached: CachedValues) -> dict[str, list[SearchSection]]:
    """Return each file's sections. A file that is not parsed, or has only headings, is one section."""
    spans = cached("sections", _CACHE_VERSION, lambda document: marshal.dumps([*_spans(document)]))
    found = {
        path: [SearchSection(path, *span) for span in marshal.loads(value)] for path, value in spans.items()
    }
    return {d.path: found.get(d.path) or [SearchSection(d.path, 1, max(len(d.lines), 1))] for d in documents}


def _spans(document: Document) -> Iterator[tuple[int, int, tuple[str, ...]]]:
    from total_recall_hook.markdown.passages import by_heading  # A warm cache needs no Markdown parser.

    try:
        groups = by_heading(document)
    except BadFileError:
        return
    above: dict[int, str] = {}
    for heading, blocks in groups:
        if level := blocks[0].level:
            above = {outer: text for outer, text in above.items() if outer < level} | {level: heading}
        headings = (*list(above.values())[:-1], heading) if heading else ()
        if body := [block for block in blocks if block.kind not in ("heading", "hr")]:
            yield from ((first, last, headings) for first, last in _runs(blocks[0].start, body))


def _runs(first: int, body: Sequence[Block]) -> Iterator[tuple[int, int]]:
    """Yield the first and last lines of a section, or of its pieces if it is long."""
    last = 0
    for block in body:
        for start in (block.start, *(piece.start for piece in block.pieces)):
            if start - first >= _MAX_LINES:
                yield first, last if start == block.start and last else start - 1
                first = start
        last = block.end
    yield first, last
