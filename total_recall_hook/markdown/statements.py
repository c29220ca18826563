"""A file as the single things that it says: sentences, table rows and lines of code, each in its place."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from markdown_it.token import Token

from total_recall_hook.markdown.document import Document
from total_recall_hook.markdown.parser import tokenize
from total_recall_hook.markdown.statement import Statement

SHELLS = frozenset({"", "sh", "bash", "zsh", "fish", "shell", "console", "terminal", "powershell", "pwsh"})

_CODE_OR_END = re.compile(
    r"`[^`]*+`|(?<!\be\.g)(?<!\bi\.e)(?<!\betc)(?<!\bvs)(?<!\.)(?P<end>[.!?]\s++(?![a-z])|\u3002)"
)
_LONGEST_LEAD = 200


def statements(document: Document) -> list[Statement]:
    """In order. Raises BadFileError past the parser's limits."""
    return list(_Reader(tokenize(document.text)[2]).read())


class _Reader:
    def __init__(self, tokens: Sequence[Token]) -> None:
        self._tokens = tokens
        self._headings: dict[int, str] = {}
        self._section = 0
        self._leads: list[str] = []
        self._last = ""
        """The sentence just above, which may introduce what follows."""

    def read(self) -> Iterator[Statement]:
        cells: list[str] | None = None
        in_head, row = False, 0
        for previous, token in pairwise([Token("", "", 0), *self._tokens]):
            line = token.map[0] + 1 if token.map else 0
            if token.type in ("bullet_list_open", "ordered_list_open", "table_open"):
                self._leads.append(self._lead(nested=token.level > 0))
            elif token.type in ("bullet_list_close", "ordered_list_close", "table_close"):
                self._leads.pop()
                self._last = ""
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
            elif token.type == "inline" and previous.type == "heading_open":
                level = int(previous.tag[1])
                self._headings = {depth: text for depth, text in self._headings.items() if depth < level}
                self._headings[level], self._section, self._last = " ".join(_text(token).split()), line, ""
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
                self._last = words
            line += sentence.count("\n")

    def _code(self, token: Token, first: int) -> Iterator[Statement]:
        language = "".join(token.info.lower().split()[:1])
        self._leads.append(self._lead(nested=False))
        for line, text in enumerate(token.content.split("\n"), first + (token.type == "fence")):
            if re.search(r"\w", text):
                yield self._statement(
                    "command" if language in SHELLS else "code", " ".join(text.split()), line, line, first
                )
        self._leads.pop()
        self._last = ""

    def _lead(self, *, nested: bool) -> str:
        return self._last[-_LONGEST_LEAD:] if nested or not self._last.endswith(".") else ""

    def _statement(self, kind: str, text: str, line: int, last: int, block: int) -> Statement:
        lead = " ".join(filter(None, self._leads[-2:]))
        return Statement(text, kind, line, last, block, self._section, tuple(self._headings.values()), lead)


def _text(inline: Token) -> str:
    """With its line breaks, and with backticks around code."""
    pieces, flat, position = [], inline.content.replace("\n", " "), 0
    for child in inline.children or ():
        if child.type != "code_inline":
            pieces.append(child.content if child.type == "text" else "\n" * child.type.endswith("break"))
            continue
        # The parser has made a space of each line break in it.
        start = flat.find(child.content, max(flat.find(child.markup, position), 0))
        position = start + len(child.content) + len(child.markup) if start >= 0 else position
        code = inline.content[start : start + len(child.content)] if start >= 0 else child.content
        pieces.append(f"`{code}`")
    return "".join(pieces)
