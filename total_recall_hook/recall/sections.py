"""A file as the stretches that recall can point to."""

import marshal
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from total_recall_hook.disk_cache import Cache
from total_recall_hook.errors import BadFileError
from total_recall_hook.markdown.document import Document

if TYPE_CHECKING:
    from total_recall_hook.markdown.parser import Block

_RECIPE = "1"
_MOST_LINES = 60
"""A longer section is cut between its paragraphs or items, since its heading is of little help."""


class Section(NamedTuple):
    path: str
    first: int
    last: int
    trail: tuple[str, ...] = ()
    """The headings that it stands under, ending with its own."""

    def text(self, document: Document, start: int = 0) -> str:
        """From the line `start` on, after the trail."""
        return "\n".join((*self.trail, *document.lines[max(self.first, start) - 1 : self.last]))


def sections(documents: Sequence[Document], cache: Cache) -> dict[str, list[Section]]:
    """In order, by path. A file that is not parsed, or has no text under any heading, is one section."""
    cached = cache.get("sections", _RECIPE, documents, lambda document: marshal.dumps([*_spans(document)]))
    found = {path: [Section(path, *span) for span in marshal.loads(value)] for path, value in cached.items()}
    return {d.path: found.get(d.path) or [Section(d.path, 1, max(len(d.lines), 1))] for d in documents}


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
        trail = (*list(above.values())[:-1], heading) if heading else ()
        if body := [block for block in blocks if block.kind not in ("heading", "hr")]:
            yield from ((first, last, trail) for first, last in _runs(blocks[0].start, body))


def _runs(first: int, body: Sequence["Block"]) -> Iterator[tuple[int, int]]:
    last = 0
    for block in body:
        for start in (block.start, *(piece.start for piece in block.pieces)):
            if start - first >= _MOST_LINES:
                yield first, last if start == block.start and last else start - 1
                first = start
        last = block.end
    yield first, last
