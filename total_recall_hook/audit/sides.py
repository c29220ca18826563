"""A quote as the statements that it is part of, since readers quote different parts of one."""

import re
from collections.abc import Mapping, Sequence
from itertools import accumulate

from total_recall_hook.audit.prompt import visible
from total_recall_hook.checks.audit_evidence import Passage, Side, letters
from total_recall_hook.markdown.document import Document
from total_recall_hook.markdown.statement import Statement

_BAN = re.compile(r"(?i)\b(?:never|not|don.ts?|avoid|forbidden|prohibited|banned)\b")


def side_of(passage: Passage, document: Document, statements: Sequence[Statement]) -> Side:
    near = {
        n: s for n, s in enumerate(statements) if s.line <= passage.last_line and passage.line <= s.last_line
    }
    numbers = _touched(near, letters(passage.text))
    held = [near[number] for number in numbers]
    first = min([passage.line, *(s.line for s in held)])
    last = max([passage.last_line, *(s.last_line for s in held)])
    text = " ".join(map(visible, [s.text for s in held] or document.lines[first - 1 : last]))
    above = "".join(s.lead or "".join(s.headings[-1:]) for s in held[:1] if s.kind == "item")
    ban = visible(above) if _BAN.search(above) else ""
    return Side(passage, first, last, " ".join(text.split()), ban)


def _touched(near: Mapping[int, Statement], quoted: str) -> tuple[int, ...]:
    """A quote with markup that statements lack, such as a link's target, touches all on its lines."""
    texts = [letters(statement.text) for statement in near.values()]
    if (start := "".join(texts).find(quoted)) < 0:
        return tuple(near)
    spans = zip(near, texts, accumulate(map(len, texts)), strict=True)
    return tuple(n for n, text, end in spans if start < end and end - len(text) < start + len(quoted))
