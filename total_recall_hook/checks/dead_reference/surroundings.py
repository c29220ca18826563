"""What stands around a place in a text: the kind of block, the sentence, and what leads in to it."""

import re
from dataclasses import dataclass
from itertools import accumulate
from typing import Literal

from total_recall_hook.markdown.document import Document
from total_recall_hook.markdown.links import blank, without_literals
from total_recall_hook.markdown.markup import marks
from total_recall_hook.markdown.parser import tokenize

_REACH = 300
_SENTENCE_END = re.compile(r"(?<!\be\.g)(?<!\bi\.e)(?<!\betc)(?<!\bvs)(?<!\bex)(?<!\.)[.!?][*_)]*+\s|\u3002")
_PATH = re.compile(r"[\w-][./][\w-]{2}")
_FENCE = re.compile(r" *+```++ *+(\w*+)[^`]*+")
_COMMENT = re.compile(r"\s*+(?:#|//|--|/\*|<!--)")


@dataclass(frozen=True)
class Around:
    role: Literal["prose", "span", "fence"]
    before: str
    after: str
    """The rest of the sentence or of the line of code. In prose, code spans and paths are left out."""
    lead: str
    """What introduces the block: the list's opening, the table's head, or a comment above a line of code."""
    headings: tuple[str, ...]
    language: str = ""
    opening: str = ""
    """In a code span, its text up to the place."""


@dataclass
class _Block:
    first: int
    last: int
    lead: str
    headings: tuple[str, ...]
    language: str | None = None
    prose: str | None = None


class Surroundings:
    """Raises BadFileError past the parser's limits."""

    def __init__(self, document: Document) -> None:
        self._document, self._text = document, _without_comments(document.text)
        self._starts = list(accumulate((len(line) + 1 for line in document.lines), initial=0))
        self._blocks: dict[int, _Block] = {}
        self._read()

    def at(self, line: int, column: int, length: int) -> Around | None:
        """None in front matter and in comments."""
        block, start = self._blocks.get(line), self._starts[line - 1] + column
        if block is None or self._text[start] != self._document.text[start]:
            return None
        if block.language is not None:
            text, above = self._document.lines[line - 1], self._document.lines[max(line - 2, 0)]
            lead = f"{block.lead} {above[:_REACH]}" if _COMMENT.match(above) else block.lead
            before, after = text[max(column - _REACH, 0) : column], text[column + length :][:_REACH]
            return Around("fence", before, after, lead, block.headings, block.language)
        offset = self._starts[block.first - 1]
        if block.prose is None:
            block.prose = without_literals(self._text[offset : self._starts[block.last]])
        place = start - offset
        before = _SENTENCE_END.split(block.prose[max(place - _REACH, 0) : place])[-1]
        after = _SENTENCE_END.split(block.prose[place + length : place + length + _REACH])[0]
        if block.prose[place] == self._text[start]:
            return Around("prose", _words(before), _words(after), block.lead, block.headings)
        opening = self._text[max(start - _REACH, 0) : start].rpartition("`")[2]
        return Around("span", _words(before), _words(after), block.lead, block.headings, opening=opening)

    def _read(self) -> None:
        headings: dict[int, str] = {}
        leads: list[str] = []
        templates: list[_Block] = []
        paragraph, previous = "", None
        for token in tokenize(self._document.text, inlines=False)[2]:
            if token.type in ("bullet_list_open", "ordered_list_open", "table_open"):
                row = self._document.lines[token.map[0]] if token.map and token.type == "table_open" else ""
                leads.append(
                    f"{_last_sentence(paragraph) if token.level else _lead(paragraph)} {row[:_REACH]}"
                )
            elif token.type in ("bullet_list_close", "ordered_list_close", "table_close"):
                leads.pop()
                paragraph = ""
            elif token.map and token.type in ("inline", "definition", "fence", "code_block", "html_block"):
                is_code, is_heading = token.type in ("fence", "code_block"), False
                if previous and previous.type == "heading_open":
                    level, is_heading = int(previous.tag[1]), True
                    headings = {depth: text for depth, text in headings.items() if depth < level}
                    headings[level] = _words(without_literals(token.content[:_REACH]))
                lead = " ".join([*leads[-2:], _lead(paragraph) if is_code else ""])
                language = "".join(token.info.lower().split()[:1]) if is_code else None
                last = min(token.map[1], len(self._document.lines))
                block = _Block(token.map[0] + 1, last, lead, tuple(headings.values()), language)
                templates += [block] if language in ("markdown", "md", "mdx") else []
                self._blocks.update(dict.fromkeys(range(block.first, last + 1), block))
                paragraph = "" if is_code or is_heading else token.content[-_REACH:]
            previous = token
        for block in templates:
            self._widen(block)

    def _widen(self, template: _Block) -> None:
        """A sample of Markdown goes on past a fence within it, though the parser ends it there."""
        depth = 0
        for number in range(template.first, min(template.first + _REACH, len(self._document.lines) + 1)):
            if fence := _FENCE.fullmatch(self._document.lines[number - 1]):
                depth += 1 if fence[1] else -1
            if depth <= 0:
                self._blocks.update(dict.fromkeys(range(template.first, number), template))
                return


def _last_sentence(paragraph: str) -> str:
    return _words(_SENTENCE_END.split(without_literals(paragraph).rstrip())[-1])


def _lead(paragraph: str) -> str:
    sentence = _last_sentence(paragraph)
    return "" if sentence.rstrip("*_ ").endswith(".") else sentence


def _words(text: str) -> str:
    return " ".join(word for word in text.replace("*", "").split() if not _PATH.search(word))


def _without_comments(text: str) -> str:
    kept, position = [], 0
    for mark in marks(text) if "<!--" in text else ():
        if text.startswith("<!--", mark.start):
            kept += [text[position : mark.start], blank(text[mark.start : mark.end])]
            position = mark.end
    return "".join(kept) + text[position:]
