"""Comments that come in pairs, such as `<!-- BEGIN:notes -->` and `<!-- END:notes -->`."""

import re

from total_recall_hook.markdown.document import Document
from total_recall_hook.markdown.unwrapping import Element

_COMMENT = re.compile(r"\s*+(?:<!--(.{1,200}?)-->|\{/\*(.{1,200}?)\*/\})\s*+")
_OPENS = frozenset({"begin", "start", "off", "disable", "region", "open"})
_CLOSES = frozenset({"end", "stop", "on", "enable", "endregion", "close", "/"})


def marked(document: Document) -> list[Element]:
    """From each opening comment to its closing one, where both have a line to themselves."""
    waiting: list[tuple[int, set[str], bool]] = []
    pairs = []
    for block in document.outline.blocks:
        comment = block.start == block.end and _COMMENT.fullmatch(document.lines[block.start - 1])
        if not comment or block.kind == "code":
            continue
        words = set(re.findall(r"^/|[^\W_]+", (comment[1] or comment[2]).strip().lower()))
        name = words - _OPENS - _CLOSES - {"of"}
        if words & _OPENS or not words & _CLOSES:
            waiting = [*waiting[-50:], (block.start, name, bool(words & _OPENS))]
            continue
        for position, (line, other, opens) in reversed(list(enumerate(waiting))):
            if name == other or (opens and (name <= other or other <= name or len(name & other) > 1)):
                pairs.append(Element(line, block.start))
                del waiting[position]
                break
    return sorted(pairs, key=lambda pair: pair.start)
