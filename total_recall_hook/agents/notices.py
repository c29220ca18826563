"""The notices by which a generator says that a file, or a part of one, is not to be edited by hand."""

import re

from total_recall_hook.errors import BadFileError
from total_recall_hook.markdown.document import Document
from total_recall_hook.markdown.front_matter import read_front_matter

_NOTICE_LINES = 10
_MANAGED = r"auto(?:matically)?[- ]?(?:generated|synced)|(?:generated|synced|managed) (?:by|from|with|via)"
_NOTICE_IN_COMMENT = re.compile(
    rf"{_MANAGED}|@generated|generated (?:file|section|block|content)|\bgenerated\W*+$"
    r"|(?:do not|don't) (?:edit|modify)",
    re.IGNORECASE,
)
_NOTICE_IN_PROSE = re.compile(
    rf"^\W*+(?:\w+\W++)?(?:(?:this|the) (?:file|document|page) (?:is|was|has been) (?:{_MANAGED}|generated)"
    rf"|(?:{_MANAGED}|generated(?: file)?(?= ?[^\w ]))\b.*\b(?:do not|don't) (?:edit|modify)"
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
    everything, spans = range(len(document.lines) + 1), []
    line, position, begun, is_generated = 1, 0, 0, False
    for comment in _COMMENT.finditer(document.text):
        line, position = line + document.text.count("\n", position, comment.start()), comment.start()
        if begun and _CLOSES.search(comment[1]):
            spans += [range(begun, line + 1)] * is_generated
            begun, is_generated = 0, False
            continue
        if _OPENS.search(comment[1]) and not is_generated:
            begun = line
        if _NOTICE_IN_COMMENT.search(comment[1]):
            is_footer = not document.text[comment.end() :].strip()
            if not begun and (line <= start + _NOTICE_LINES or is_footer):
                return [everything]
            begun, is_generated = begun or line, True
    in_front_matter = (text for text in document.lines[:start] if text.startswith("#"))
    opening = (text for text in document.lines[start : start + _NOTICE_LINES] if text[:2] not in ("- ", "* "))
    if any(map(_NOTICE_IN_COMMENT.search, in_front_matter)) or any(map(_NOTICE_IN_PROSE.search, opening)):
        return [everything]
    return [*spans, range(begun, everything.stop)] if is_generated else spans
