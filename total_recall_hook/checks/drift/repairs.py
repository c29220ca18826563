"""Which mentions `--fix` may rewrite. The code shows what replaced a thing, but the line has to stay true."""

import re
from collections import Counter
from collections.abc import Mapping

from total_recall_hook.checks.certainty import Rename, is_certain, is_plainly_worded
from total_recall_hook.checks.context import ContextReader
from total_recall_hook.checks.drift.mentions import Mention
from total_recall_hook.checks.drift.successors import Fate
from total_recall_hook.checks.drift.values import Version
from total_recall_hook.checks.finding import Edit
from total_recall_hook.codebase.code import CodeFile
from total_recall_hook.codebase.syntax import has_name, places
from total_recall_hook.markdown.document import Document

_OWNER = re.compile(r"(\w++)(?:[.#]|::|['\u2019]s `)$")
_PATH = re.compile(r"`([\w.-]++/[\w./-]*+)`")
_GIVES_VALUE = re.compile(r"`? ?[=:] ?[\w\"']")
_GLOSS = re.compile(r"[\w%` *]{0,12}\(")
"""A remark such as "(one hour)" is about the old value."""
_PREDICATE = re.compile(r"(?:\.x)?[`*]*+ (?!(?:and|or|with|for|in|on|as|via)\b)[a-z]")
"""In "React 18 needs a key", the version is what the line is about, and not a fact of the project."""


def certain_edits(
    document: Document, contexts: ContextReader, fates: Mapping[Mention, Fate]
) -> dict[Mention, Edit]:
    """Return the certain edits. A name changes throughout its file, and a value its line, or not at all."""
    edits = {}
    for mention, (loss, successor) in fates.items():
        if not (successor and successor.is_certain):
            continue
        line = document.lines[mention.line - 1]
        wording = contexts.wording(mention.line, mention.column, len(mention.text))
        if mention.label:
            is_safe = is_plainly_worded(wording) and not _explains_value(line, mention)
        else:
            has_both = has_name(document.text, successor.text)
            is_unclear = _may_mean_more(line, mention, loss.file)
            is_safe = is_certain(Rename(mention.text, successor.text, not has_both, is_unclear, wording))
        if is_safe:
            edits[mention] = Edit(mention.line, mention.column, mention.text, successor.text)

    edited = Counter((mention.text, mention.line if mention.label else 0) for mention in edits)
    complete = {place for place, times in edited.items() if times == _occurrences(document, *place)}
    return {m: edit for m, edit in edits.items() if (m.text, m.line if m.label else 0) in complete}


def _occurrences(document: Document, text: str, line: int) -> int:
    """Count a value in one line, or with no line, a name in the whole file."""
    if line:
        return len(re.findall(rf"(?<![\d.]){re.escape(text)}(?!\d)", document.lines[line - 1]))
    return len(list(places(document.text, text)))


def _explains_value(line: str, mention: Mention) -> bool:
    end = mention.column + len(mention.text)
    return bool(
        _GLOSS.match(line, end) or (isinstance(mention.claim, Version) and _PREDICATE.match(line, end))
    )


def _may_mean_more(line: str, mention: Mention, file: CodeFile) -> bool:
    """Return whether a line gives a name a value, or an owner or a path that is not the renamed thing's."""
    owner = _OWNER.search(line[max(mention.column - 80, 0) : mention.column])
    has_other_owner = owner and owner[1] not in file.path and not file.has(owner[1])
    has_other_place = any(path not in file.path for path in _PATH.findall(line))
    return bool(
        has_other_owner or has_other_place or _GIVES_VALUE.match(line, mention.column + len(mention.text))
    )
