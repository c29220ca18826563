"""Split a file into statements: its sentences, table rows and lines of code, each with its context."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

from total_recall_hook.markdown.document import Document

if TYPE_CHECKING:
    from markdown_it.token import Token

VERSION = 2
"""Raise it when the same text would give other statements, because they are cached."""

SHELLS = frozenset({"", "sh", "bash", "zsh", "fish", "shell", "console", "terminal", "powershell", "pwsh"})

_CODE_OR_END = re.compile(
    r"`[^`]*+`|(?<!\be\.g)(?<!\bi\.e)(?<!\betc)(?<!\bvs)(?<!\.)(?P<end>[.!?]\s++(?![a-z])|\u3002)"
)
_LONGEST_LEAD = 200


class Statement(NamedTuple):
    """A sentence, a table row or a line of code. Lines count from 1."""

    text: str
    """The text on one line. Code keeps its backticks, and a row's cells are joined by " | "."""
    kind: str
    """One of sentence, item (in a list), row, command (in a shell or plain fence) and code."""
    line: int
    last_line: int
    block: int
    """The first line of its paragraph, bullet, row or fence."""
    section: int
    """The line of its heading, or 0 above the first."""
    headings: tuple[str, ...]
    lead: str
    """What introduces it: a list's opening, a parent item, a table's head or the line above a fence."""


def statements(document: Document) -> list[Statement]:
    """Return the file's statements in order. Raises BadFileError past the parser's limits."""
    from total_recall_hook.markdown.parser import tokenize  # Cached statements need no parser.

    _, _, tokens = tokenize(document.text)
    return list(_StatementReader().read(tokens))


class _StatementReader:
    def __init__(self) -> None:
        self._headings: dict[int, str] = {}
        self._section = 0
        self._leads: list[str] = []
        self._last_sentence = ""

    def read(self, tokens: Sequence["Token"]) -> Iterator[Statement]:
        cells: list[str] | None = None
        in_head, row = False, 0
        for position, token in enumerate(tokens):
            line = token.map[0] + 1 if token.map else 0
            if token.type in ("bullet_list_open", "ordered_list_open", "table_open"):
                self._leads.append(self._lead(nested=token.level > 0))
            elif token.type in ("bullet_list_close", "ordered_list_close", "table_close"):
                self._leads.pop()
                self._last_sentence = ""
            elif token.type in ("thead_open", "thead_close"):
                in_head = token.nesting > 0
            elif token.type == "tr_open":
                cells, row = [], line
            elif token.type == "tr_close":
                text, cells = " | ".join(cells or ()), None
                if in_head:
                    self._leads[-1] = f"{self._leads[-1]} {text}".strip()
                else:
                    yield self._statement("row", text, row, row, row)
            elif token.type == "inline" and cells is not None:
                cells.append(" ".join(_text(token).split()))
            elif token.type == "inline" and tokens[position - 1].type == "heading_open":
                level = int(tokens[position - 1].tag[1])
                self._headings = {depth: text for depth, text in self._headings.items() if depth < level}
                self._headings[level] = " ".join(_text(token).split())
                self._section = line
                self._last_sentence = ""
            elif token.type == "inline":
                yield from self._sentences(_text(token), line)
            elif token.type in ("fence", "code_block"):
                yield from self._code(token, line)

    def _sentences(self, text: str, first: int) -> Iterator[Statement]:
        ends = (match.end() for match in _CODE_OR_END.finditer(text) if match["end"])
        line = first
        for start, end in pairwise([0, *ends, len(text)]):
            sentence = text[start:end]
            if words := " ".join(sentence.split()):
                last = line + sentence.rstrip().count("\n")
                yield self._statement("item" if self._leads else "sentence", words, line, last, first)
                self._last_sentence = words
            line += sentence.count("\n")

    def _code(self, token: "Token", first: int) -> Iterator[Statement]:
        language = "".join(token.info.lower().split()[:1])
        kind = "command" if language in SHELLS else "code"
        start = first + 1 if token.type == "fence" else first
        self._leads.append(self._lead(nested=False))
        for line, text in enumerate(token.content.split("\n"), start):
            if re.search(r"\w", text):
                yield self._statement(kind, " ".join(text.split()), line, line, first)
        self._leads.pop()
        self._last_sentence = ""

    def _lead(self, *, nested: bool) -> str:
        """Return the sentence above if it introduces what follows, as a parent item always does."""
        return self._last_sentence[-_LONGEST_LEAD:] if nested or not self._last_sentence.endswith(".") else ""

    def _statement(self, kind: str, text: str, line: int, last: int, block: int) -> Statement:
        lead = " ".join(filter(None, self._leads[-2:]))
        return Statement(text, kind, line, last, block, self._section, tuple(self._headings.values()), lead)


def _text(inline: "Token") -> str:
    """Return a token's text with its line breaks, and with backticks around code."""
    flat = inline.content.replace("\n", " ")
    pieces = []
    position = 0
    for child in inline.children or ():
        if child.type == "text":
            pieces.append(child.content)
        elif child.type.endswith("break"):
            pieces.append("\n")
        elif child.type == "code_inline":
            # The parser has turned the span's line breaks into spaces, so take it from the source.
            code = child.content
            start = flat.find(code, max(flat.find(child.markup, position), 0))
            if start >= 0:
                position = start + len(code) + len(child.markup)
                code = inline.content[start : start + len(code)]
            pieces.append(f"`{code}`")
    return "".join(pieces)
