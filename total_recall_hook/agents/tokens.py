"""How much of a file an agent keeps, and about how many tokens that is."""

import re

from total_recall_hook.agents.agent import Agent
from total_recall_hook.agents.header import Header

CHARACTERS_PER_TOKEN = 4
_CJK = "[\u3000-\u30ff\u3400-\u9fff\uac00-\ud7af\uff00-\uffef]"


def estimate(text: str) -> int:
    """Return about how many tokens the text has. A Chinese, Japanese or Korean character counts as one."""
    dense = 0 if text.isascii() else len(re.findall(_CJK, text))
    return dense + (len(text) - dense) // CHARACTERS_PER_TOKEN


def loaded_text(text: str, agent: Agent, header: Header | None) -> str:
    """Return what the agent keeps of a text. Pass `header` if it strips this file's front matter."""
    if header and header.stripped_lines:
        text = "".join(text.split("\n", header.end)[header.end :])
    return _without_comments(text) if agent.strips_comments and "<!--" in text else text


def _without_comments(text: str) -> str:
    """Return the text without the HTML comments that start a line outside code."""
    from total_recall_hook.markdown.markup import marks

    pieces, position = [], 0
    for mark in marks(text):
        indent = text[text.rfind("\n", 0, mark.start) + 1 : mark.start]
        if text.startswith("<!--", mark.start) and indent in ("", " ", "  ", "   "):
            pieces.append(text[position : mark.start])
            position = mark.end + 1 if text.startswith("\n", mark.end) else mark.end
    return "".join(pieces) + text[position:]
