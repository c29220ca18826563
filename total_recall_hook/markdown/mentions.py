"""Find what looks like a path in a text. Nothing is parsed, so most of what is found is no path at all."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from total_recall_hook.markdown.document import Document

_WORD = re.compile(r"(?:[^\s`\"'|,;:=#!?\]\u2013-\u2bff\u3000-\u303f\uff00-\uff20]|\](?![(\[]))++")
_SPAN = re.compile(r"`([^`\n]{1,300}+)`")
_NAME = re.compile(r"[^/]*\.[A-Za-z][\w-]*+|[A-Z][a-z]+file")
_LINE_NUMBER = re.compile(r"(?::|#L)\d[\dL:,-]{0,20}$")
_BRANCH = re.compile(r"[\u2502| \t\xa0]*+(?:[\u251c\u2514]\u2500++|[|`+\\]--++) ++([^\s#]++)")
_BRANCH_SIGNS = ("\u251c\u2500", "\u2514\u2500", "|--", "`--", "+--", "\\--")
"""Each entry in a drawing of a directory tree has one of these."""
_ROOT = re.compile(r"\s*+([^\s#`]++)(?:\s++[#(<\u2190/-].*)?\s*+")
_ENTRY = re.compile(
    r"\s*+(?:[-*+] ++)?[*`]*+([\w.@(\[][^\s`*,:]*+)(?=[*`]|:?(?:$|\s\s|\s[#(<\u2013\u2014\u2190\u2192/-]))"
)
"""A name that starts its line or list item, and is followed by nothing but a description."""
_PAIRS = {"(": ")", "[": "]", "<": ">", "*": "*", "_": "_", "~": "~"}
_LONGEST_PATH = 300


@dataclass(frozen=True)
class Mention:
    line: int
    column: int
    target: str
    """The path as it is written."""
    parents: tuple[str, ...] | None = None
    """In a drawing of a directory tree, the folders above the entry, outermost first."""

    @property
    def end(self) -> int:
        return self.column + len(self.target)


def mentions(document: Document, names: Iterable[str] | None = None) -> Iterator[Mention]:
    """Yield each possible path. A code span is also yielded whole, since a name may have a space in it.

    If `names` are given, a line with none of them is skipped.
    """
    wanted = range(1, len(document.lines) + 1) if names is None else document.lines_with(names)
    if not wanted:
        return
    tree_lines = document.lines_with(_BRANCH_SIGNS)
    branches: list[tuple[int, str]] = []
    above = ""
    for number, line in enumerate(document.lines, 1):
        branch = _BRANCH.match(line) if number in tree_lines else None
        if branch:
            if not branches:
                root = _ROOT.fullmatch(above)
                branches = [(-1, root[1] if root else ".")]
            column, name = branch.start(1), branch[1]
            while branches[-1][0] >= column:
                branches.pop()
            if number in wanted:
                yield Mention(number, column, name, tuple(parent for _, parent in branches))
            branches.append((column, name))
            continue
        if line.strip("\u2502| \t\xa0"):
            branches, above = [], line
        if number in wanted and ("/" in line or "." in line or "file" in line):
            yield from _in_line(number, line)


def indented_entries(document: Document) -> Iterator[Mention]:
    """Yield the entries of the trees that are drawn by indentation alone, as nested lists are."""
    folders: list[tuple[int, str]] = []
    for number, line in enumerate(document.lines, 1):
        indent = len(line) - len(line.lstrip())
        while folders and folders[-1][0] >= indent and line.strip():
            folders.pop()
        entry = _ENTRY.match(line)
        if entry and ("/" in entry[1] or is_file_name(entry[1])):
            yield Mention(number, entry.start(1), entry[1], tuple(name for _, name in folders) or (".",))
            if entry[1].endswith("/"):
                folders.append((indent, entry[1]))


def is_file_name(name: str) -> bool:
    return bool(_NAME.fullmatch(name))


def _in_line(number: int, line: str) -> Iterator[Mention]:
    found = set()
    for word in _WORD.finditer(line):
        text = word[0]
        if ("/" in text or "." in text[:-1] or text.endswith("file")) and len(text) <= _LONGEST_PATH:
            skipped, target = _strip_punctuation(text)
            found.add((word.start() + skipped, target))
    if "`" in line:
        found.update((span.start(1), _LINE_NUMBER.sub("", span[1])) for span in _SPAN.finditer(line))
    for column, target in sorted(found):
        if ("/" in target or is_file_name(target)) and not target.startswith(("//", "~")):
            yield Mention(number, column, target)


def _strip_punctuation(word: str) -> tuple[int, str]:
    """Strip the emphasis, brackets and full stop around a word. `app/(shop)/[id]` keeps its own.

    Return how many characters were taken from the start, and what is left.
    """
    skipped = 0
    while len(word) > 1:
        first, last = word[0], word[-1]
        if last == "." or (last in ")]" and word.count(last) > word.count("(" if last == ")" else "[")):
            word = word[:-1]
        elif _PAIRS.get(first) == last:
            word, skipped = word[1:-1], skipped + 1
        elif first in "([" and word.count(first) > word.count(_PAIRS[first]):
            word, skipped = word[1:], skipped + 1
        else:
            break
    return skipped, word
