"""A rule's front matter as its author meant it, and whether an agent's own parser gets that far."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from total_recall_hook.errors import BadFileError
from total_recall_hook.markdown.front_matter import read_front_matter
from total_recall_hook.markdown.loose import YAML_KEY, yaml_error_line

Fault = Literal["late", "unclosed", "invalid"]

_PREAMBLE = re.compile(r"(?:\s++|<!--.*?-->|# [^\n]*+)*+", re.DOTALL)
_MOST_PREAMBLE_LINES = 40
_ONE_LINE = re.compile(r"([A-Za-z_-]+):\s+(\S.*)")
_CLOSERS = {"[": "]", "{": "}", '"': '"', "'": "'"}
_SPECIAL = re.compile(r"[{}\[\]*&#!|>%@`]|: ")


@dataclass(frozen=True)
class Key:
    name: str
    """As it is spelled."""
    line: int
    last_line: int


@dataclass(frozen=True)
class Header:
    lines: Sequence[str] = ()
    """Of the whole file."""
    start: int = 0
    end: int = 0
    """The lines of the two `---`. With no block, both are 0."""
    closed: bool = True
    fields: Mapping[str, object] = field(default_factory=dict)
    keys: Mapping[str, Key] = field(default_factory=dict)
    """Both by the key in lower case."""

    def value(self, key: str) -> object:
        return self.fields.get(key.lower())

    def text(self, key: str) -> str:
        value = self.value(key)
        return value.strip() if isinstance(value, str) else ""

    def line(self, key: str) -> int:
        found = self.keys.get(key.lower())
        return found.line if found else self.start or 1

    def fault(self, parser: str) -> tuple[Fault, int] | None:
        """Why such a parser sees no keys, and at which line."""
        if not self.start or parser == "unknown":
            return None
        if not self.closed:
            return "unclosed", self.start
        if self.start > 1 and parser != "anywhere":
            return "late", self.start
        # PyYAML refuses tabs that other parsers take.
        body = [line.expandtabs(2) for line in self.lines[self.start : self.end - 1]]
        if parser == "lenient" or (line := yaml_error_line(body)) is None:
            return None
        if parser == "quoting" and (line := yaml_error_line(list(map(_quoted, body)))) is None:
            return None
        return "invalid", min(self.start + line, self.end - 1)


def read_header(lines: Sequence[str]) -> Header:
    """Also finds a block that is never closed, or that stands below a comment or a title."""
    top = "\n".join(lines[:_MOST_PREAMBLE_LINES])
    preamble = _PREAMBLE.match(top)
    start = top.count("\n", 0, preamble.end() if preamble else 0) + 1
    if start > len(lines) or lines[start - 1].rstrip() != "---":
        return Header(lines)
    try:
        block = read_front_matter(lines[start - 1 :])
        if not (closed := bool(block.end)):
            opening = lines[start - 1 : next((n for n in range(start, len(lines)) if not lines[n]), None)]
            block = read_front_matter([*opening, "---"])
    except BadFileError:
        return Header(lines)
    if not block.fields and not (closed and start == 1):
        return Header(lines)
    end = start - 1 + block.end
    starts = [(n + 1, found[1]) for n in range(start, end - 1) if (found := YAML_KEY.match(lines[n]))]
    ends = [*(line for line, _ in starts[1:]), end]
    keys = {
        name.lower(): Key(name, line, after - 1) for (line, name), after in zip(starts, ends, strict=False)
    }
    return Header(lines, start, end, closed, block.fields, keys)


def swallowed(lines: Sequence[str]) -> int | None:
    """The line down to which text is lost, if any two `---` around valid YAML are taken for front matter."""
    rules = [number for number, line in enumerate(lines) if line.rstrip() == "---"][:2]
    if len(rules) < 2 or not any(map(str.strip, lines[: rules[0]])):
        return None
    return None if yaml_error_line(lines[rules[0] + 1 : rules[1]]) else rules[1] + 1


def _quoted(line: str) -> str:
    """Claude Code is seen to take loose prose on a key's line. That is not known of a pattern."""
    found = _ONE_LINE.fullmatch(line.rstrip())
    if not found or not _SPECIAL.search(value := found[2]) or re.fullmatch(r"[|>][\d+-]*", value):
        return line
    closer = _CLOSERS.get(value[0], "")
    if found[1].lower() == "paths" or closer not in value[1:]:
        return line
    return line if value[0] in "\"'" and value[0] == value[-1] else f'{found[1]}: "quoted"'
