"""`<!-- total-recall: ignore REASON -->`, with which a file switches its own gate off."""

import re
from collections.abc import Iterator
from contextlib import suppress

from total_recall_hook.documents.document import Document
from total_recall_hook.errors import BadFileError

_IGNORE = re.compile(r"<!--\s*total-recall\s*:\s*ignore\b(.{0,2000}?)-->", re.IGNORECASE | re.DOTALL)


def ignore_reason(document: Document) -> str | None:
    """None without the comment. One in a code span or fence is an example, and does not count."""
    found = _IGNORE.search(document.text) and next(_comments(document), None)
    return (" ".join(found[1].split()).lstrip(":- ") or "no reason given") if found else None


def _comments(document: Document) -> Iterator[re.Match[str]]:
    from total_recall_hook.documents.commonmark import tokens

    with suppress(BadFileError):
        for block in tokens(document.text):
            for token in (block, *(block.children or ())):
                if token.type in ("html_block", "html_inline"):
                    yield from _IGNORE.finditer(token.content)
    with suppress(BadFileError):  # What is indented within a tag is code only to CommonMark.
        markup = {block.start for block in document.outline.blocks if block.kind == "html"}
        line, counted = 1, 0
        for found in _IGNORE.finditer(document.text):
            line, counted = line + document.text.count("\n", counted, found.start()), found.start()
            if line in markup:
                yield found
