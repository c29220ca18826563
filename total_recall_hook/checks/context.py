"""Read the text around a place in a document: its sentence, its lead-in and its headings."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, takewhile

from total_recall_hook.checks.certainty import HERE
from total_recall_hook.checks.wording import ReferenceContext
from total_recall_hook.markdown.document import Document
from total_recall_hook.markdown.links import blank_comments, without_literals

_REACH = 300
"""The most characters that are read on each side of a reference."""
_MOST_LINES = 20
"""The most lines of a paragraph or list item that are read on each side."""
_MOST_SAMPLE_LINES = 300
_SENTENCE_END = re.compile(r"(?<!\be\.g)(?<!\bi\.e)(?<!\betc)(?<!\bvs)(?<!\bex)(?<!\.)[.!?][*_)]*+\s|\u3002")
_PART_OF_PATH = re.compile(r"[\w-][./][\w-]{2}")
_PATH = re.compile(r"(?<![\w./-])[\w./-]*?\w[./]\w[\w./-]*+")
_FENCE = re.compile(r" *+```++ *+(\w*+)[^`]*+")
_COMMENT = re.compile(r"\s*+(?:#|//|--|/\*|<!--)")
_STARTS_BLOCK = re.compile(r"\s*+(?:[-*+] |\d++[.)] |[#|]|```|$)")


@dataclass
class _ContextBlock:
    first: int
    last: int
    lead: str
    headings: tuple[str, ...]
    language: str | None
    """None unless the block is code."""
    prose: str | None = None
    """Its text with the code spans blanked out, once that has been needed."""


class ContextReader:
    """Gives the context of places in one document. Raises BadFileError past the parser's limits."""

    def __init__(self, document: Document) -> None:
        self._document, self._text = document, blank_comments(document.text)
        self._starts = list(accumulate((len(line) + 1 for line in document.lines), initial=0))
        self._blocks = _blocks_by_line(document)

    def at(self, line: int, column: int, length: int) -> ReferenceContext | None:
        """Return the context of a place, or None in front matter and in comments."""
        block, start = self._blocks.get(line), self._starts[line - 1] + column
        if block is None or self._text[start] != self._document.text[start]:
            return None
        if block.language is not None:
            text, above = self._document.lines[line - 1], self._document.lines[max(line - 2, 0)]
            lead = f"{block.lead} {above[:_REACH]}" if _COMMENT.match(above) else block.lead
            before, after = text[:column][-_REACH:], text[column + length :][:_REACH]
            return ReferenceContext("fence", before, after, lead, block.headings, block.language)
        offset = self._starts[block.first - 1]
        if block.prose is None:
            block.prose = without_literals(self._text[offset : self._starts[block.last]])
        place = start - offset
        before = _words(_SENTENCE_END.split(block.prose[max(place - _REACH, 0) : place])[-1])
        after = _words(_SENTENCE_END.split(block.prose[place + length : place + length + _REACH])[0])
        if block.prose[place] == self._text[start]:
            return ReferenceContext("prose", before, after, block.lead, block.headings)
        opening = self._text[max(start - _REACH, 0) : start].rpartition("`")[2]
        return ReferenceContext("span", before, after, block.lead, block.headings, opening=opening)

    def wording(self, line: int, column: int, length: int, *, any_language: bool = False) -> str | None:
        """Return what the text says about the name at a place, or None if that is not in English.

        That is its paragraph, or its list item with those below it, with its lead-in and its headings.
        """
        from total_recall_hook.markdown.language import is_english, may_be_english

        lines, context = self._document.lines, self.at(line, column, length)
        text = f"{lines[line - 1][:column]} {HERE} {lines[line - 1][column + length :]}"
        if context:
            if context.role != "fence":
                text = _with_rest_of_item(text, lines, line)
            text = " . ".join((*context.headings, context.lead, text))
        text = _PATH.sub(" ", text)
        return text if any_language or (may_be_english(text) and is_english(self._document)) else None


def _blocks_by_line(document: Document) -> dict[int, _ContextBlock]:
    from total_recall_hook.markdown.parser import tokenize  # Most runs find nothing to ask about.

    blocks: dict[int, _ContextBlock] = {}
    headings: dict[int, str] = {}
    leads: list[str] = []
    samples: list[_ContextBlock] = []
    paragraph, previous = "", None
    for token in tokenize(document.text, inlines=False)[2]:
        if token.type in ("bullet_list_open", "ordered_list_open", "table_open"):
            row = document.lines[token.map[0]] if token.map and token.type == "table_open" else ""
            leads.append(f"{_last_sentence(paragraph) if token.level else _lead(paragraph)} {row[:_REACH]}")
        elif token.type in ("bullet_list_close", "ordered_list_close", "table_close"):
            leads.pop()
            paragraph = ""
        elif token.map and token.type in ("inline", "definition", "fence", "code_block", "html_block"):
            is_code = token.type in ("fence", "code_block")
            lead = " ".join([*leads[-2:], _lead(paragraph) if is_code else ""])
            paragraph = "" if is_code else token.content[-_REACH:]
            if previous and previous.type == "heading_open":
                level, paragraph = int(previous.tag[1]), ""
                headings = {depth: text for depth, text in headings.items() if depth < level}
                headings[level] = _words(without_literals(token.content[:_REACH]))
            language = "".join(token.info.lower().split()[:1]) if is_code else None
            last = min(token.map[1], len(document.lines))
            block = _ContextBlock(token.map[0] + 1, last, lead, tuple(headings.values()), language)
            blocks.update(dict.fromkeys(range(block.first, last + 1), block))
            if language in ("markdown", "md", "mdx"):
                samples.append(block)
        previous = token
    for block in samples:
        blocks.update(dict.fromkeys(_lines_of_sample(document.lines, block.first), block))
    return blocks


def _lines_of_sample(lines: Sequence[str], first: int) -> range:
    """Return the lines of a fenced sample of Markdown, which the parser ends at a fence within it."""
    depth = 0
    for number, line in enumerate(lines[first - 1 : first - 1 + _MOST_SAMPLE_LINES], first):
        if fence := _FENCE.fullmatch(line):
            depth += 1 if fence[1] else -1
        if depth <= 0:
            return range(first, number)
    return range(0)


def _with_rest_of_item(text: str, lines: Sequence[str], line: int) -> str:
    """Return `text`, which stands for a line, with the rest of its paragraph or item and any nested items."""
    first = line
    while first > max(1, line - _MOST_LINES) and not _STARTS_BLOCK.match(lines[first - 1]):
        first -= 1
    depth = _indent(lines[first - 1])
    following = lines[line : line + _MOST_LINES]
    below = takewhile(lambda other: _indent(other) > depth or not _STARTS_BLOCK.match(other), following)
    return " ".join((*lines[first - 1 : line - 1], text, *below))


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _last_sentence(paragraph: str) -> str:
    return _words(_SENTENCE_END.split(without_literals(paragraph).rstrip())[-1])


def _lead(paragraph: str) -> str:
    """Return the last sentence of a paragraph, unless a full stop parts it from what follows."""
    sentence = _last_sentence(paragraph)
    return "" if sentence.rstrip("*_ ").endswith(".") else sentence


def _words(text: str) -> str:
    """Return a text without its emphasis and its paths."""
    return " ".join(word for word in text.replace("*", "").split() if not _PART_OF_PATH.search(word))
