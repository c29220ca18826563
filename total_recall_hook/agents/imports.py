"""The imports in a text, in each agent's syntax."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from total_recall_hook.errors import BadFileError
from total_recall_hook.markdown.document import Document

_ANY_WORD = re.compile(r"@(?<![^\s(*_]@)((?:\\ |[^\s\\#])++)")
_WORD = re.compile(r"(?<!\S)@([./A-Za-z]\S*)")
_FILE = re.compile(r"#\[\[file:[ \t]*+([^\]\n]{1,1000}+)\]\]")
_CODE = re.compile(r"(`++).*?\1", re.DOTALL)


class Written(NamedTuple):
    line: int
    column: int
    target: str


def candidates(text: str, syntax: str) -> list[str]:
    """Every target that `written` may find, and more, without parsing."""
    if syntax == "markdown":
        return [found[1].rstrip(".,;:!?)*_") for found in _ANY_WORD.finditer(text)]
    return [found.target for found in _by_pattern(text, syntax)]


def written(document: Document, syntax: str) -> list[Written]:
    if syntax != "markdown":
        return list(_by_pattern(document.text, syntax))
    if not _ANY_WORD.search(document.text):
        return []
    from total_recall_hook.markdown.links import Links

    try:
        links = Links(document).links()
    except BadFileError:
        return []
    return [Written(link.line, link.column, link.target) for link in links if link.is_import]


def _by_pattern(text: str, syntax: str) -> Iterator[Written]:
    if ("@" if syntax == "word" else "#[[") not in text:
        return
    prose = _CODE.sub(lambda code: re.sub(r"\S", "`", code[0]), text)
    for number, line in enumerate(prose.split("\n"), 1):
        for found in (_WORD if syntax == "word" else _FILE).finditer(line):
            if "`" not in found[1]:
                yield Written(number, found.start(1), found[1].rstrip())
