"""What looks like a path in a text. Nothing is parsed, so most of it is no path at all."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from total_recall_hook.markdown.document import Document

_WORD = re.compile(r"(?:[^\s`\"'|,;:=#!?\]\u2013-\u2bff\u3000-\u303f\uff00-\uff20]|\](?![(\[]))++")
_SPAN = re.compile(r"`([^`\n]{1,300}+)`")
_NAME = re.compile(r"[^/]*\.[A-Za-z][\w-]*+|[A-Z][a-z]+file")
_LINE_NUMBER = re.compile(r"(?::|#L)\d[\dL:,-]{0,20}$")
_BRANCH = re.compile(r"[\u2502| \t\xa0]*+(?:[\u251c\u2514]\u2500++|[|`+\\]--++) ++([^\s#]++)")
_STEMS = ("\u251c\u2500", "\u2514\u2500", "|--", "`--", "+--", "\\--")
"""A branch has one of these."""
_ROOT = re.compile(r"\s*+([^\s#`]++)(?:\s++[#(<\u2190/-].*)?\s*+")
_PAIRS = {"(": ")", "[": "]", "<": ">", "*": "*", "_": "_", "~": "~"}
_LONGEST = 300


@dataclass(frozen=True)
class Mention:
    line: int
    column: int
    target: str
    """As written."""
    parents: tuple[str, ...] | None = None
    """In a drawing of a directory tree, the entries that it hangs from, outermost first."""

    @property
    def end(self) -> int:
        return self.column + len(self.target)


def mentions(document: Document, names: Iterable[str] | None = None) -> Iterator[Mention]:
    """A code span is given whole as well as word by word, since a name may have a space in it.

    Outside drawings of trees, a line with none of the `names` is passed over.
    """
    wanted = range(1, len(document.lines) + 1) if names is None else document.lines_with(names)
    drawn = document.lines_with(_STEMS)
    branches: list[tuple[int, str]] = []
    above = ""
    for number, line in enumerate(document.lines if wanted or drawn else (), 1):
        if number in drawn and (branch := _BRANCH.match(line)):
            if not branches:
                root = _ROOT.fullmatch(above)
                branches = [(-1, root[1] if root else ".")]
            column, name = branch.start(1), branch[1]
            while branches[-1][0] >= column:
                branches.pop()
            yield Mention(number, column, name, tuple(parent for _, parent in branches))
            branches.append((column, name))
            continue
        if line.strip("\u2502| \t\xa0"):
            branches, above = [], line
        if number in wanted and ("/" in line or "." in line or "file" in line):
            yield from _in_line(number, line)


def is_file_name(name: str) -> bool:
    return bool(_NAME.fullmatch(name))


def _in_line(number: int, line: str) -> Iterator[Mention]:
    found = set()
    for word in _WORD.finditer(line):
        text = word[0]
        if ("/" in text or "." in text[:-1] or text.endswith("file")) and len(text) <= _LONGEST:
            skipped, target = _unwrapped(text)
            found.add((word.start() + skipped, target))
    if "`" in line:
        found.update((span.start(1), _LINE_NUMBER.sub("", span[1])) for span in _SPAN.finditer(line))
    for column, target in sorted(found):
        if ("/" in target or is_file_name(target)) and not target.startswith(("//", "~")):
            yield Mention(number, column, target)


def _unwrapped(word: str) -> tuple[int, str]:
    """Without the emphasis, brackets and full stop around it. `app/(shop)/[id]` keeps its own."""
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
