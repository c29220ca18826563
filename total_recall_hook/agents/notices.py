"""The notices by which a generator says that a file, or a part of one, is not to be edited by hand."""

import re

from total_recall_hook.documents.document import Document
from total_recall_hook.documents.front_matter import read_front_matter
from total_recall_hook.errors import BadFileError

_NOTICE_LINES = 10
_MANAGED = r"auto(?:matically)?[- ]?(?:generated|synced)|(?:generated|synced|managed) (?:by|from|with|via)"
_NOTICE_IN_COMMENT = re.compile(
    rf"{_MANAGED}|@generated|generated (?:file|section|block|content)|\bgenerated\W*+$"
    r"|(?:do not|don't) (?:edit|modify)",
    re.IGNORECASE,
)
_NOTICE_IN_PROSE = re.compile(
    rf"^\W*+(?:\w+\W++)?(?:(?:this|the) (?:file|document|page) (?:is|was|has been) (?:{_MANAGED}|generated)"
    rf"|(?:{_MANAGED}|generated)\b.*\b(?:do not|don't) (?:edit|modify)"
    r"|(?:do not|don't) (?:edit|modify)(?: this (?:file|document)| by hand| manually| directly|\W*+$))",
    re.IGNORECASE,
)
_COMMENT = re.compile(r"^[ \t]*+<!--(.{0,1000}?)-->", re.DOTALL | re.MULTILINE)
_OPENS, _CLOSES = (re.compile(rf"(?<![a-z])(?:{word})(?![a-z])", re.I) for word in ("begin|start", "end"))


def generated_lines(document: Document) -> list[range]:
    """Return the lines that a notice says are generated: those between two comments, or else all."""
    try:
        start = read_front_matter(document.lines).end
    except BadFileError:
        start = 0
    everything, spans, opened = range(len(document.lines) + 1), [], 0
    line, position = 1, 0
    for comment in _COMMENT.finditer(document.text):
        line, position = line + document.text.count("\n", position, comment.start()), comment.start()
        if opened and _CLOSES.search(comment[1]):
            spans.append(range(opened, line + 1))
            opened = 0
        elif not opened and _NOTICE_IN_COMMENT.search(comment[1]):
            if line <= start + _NOTICE_LINES and not _OPENS.search(comment[1]):
                return [everything]
            opened = line
    in_front_matter = (text for text in document.lines[:start] if text.startswith("#"))
    opening = (text for text in document.lines[start : start + _NOTICE_LINES] if text[:2] not in ("- ", "* "))
    if any(map(_NOTICE_IN_COMMENT.search, in_front_matter)) or any(map(_NOTICE_IN_PROSE.search, opening)):
        return [everything]
    return [*spans, range(opened, everything.stop)] if opened else spans
