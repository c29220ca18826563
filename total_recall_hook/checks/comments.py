"""The `ignore` comments with which a file silences findings."""

from functools import cache

from total_recall_hook.checks.registry import CHECKS
from total_recall_hook.config.parsing import nearest
from total_recall_hook.markdown.directives import Directive, directives
from total_recall_hook.markdown.document import Document
from total_recall_hook.snapshots.tree import Texts
from total_recall_hook.terminal import tell_once


class Comments:
    """The comments of a project's files, each read once."""

    def __init__(self, texts: Texts) -> None:
        self._of = cache(lambda path: _comments(document) if (document := texts.one(path)) else [])

    def silence(self, code: str, path: str, line: int) -> bool:
        """Return whether a comment silences a code at a place."""
        return any(comment.silences(code, line) for comment in self._of(path))

    def warn_of_unknown_codes(self, path: str) -> None:
        """Say where a comment names a check that does not exist."""
        for comment in self._of(path):
            for code in comment.codes or ():
                if code not in CHECKS:
                    meant = _nearest_code(code)
                    advice = f"Did you mean {meant}?" if meant else "Remove it."
                    tell_once(f"{path}:{comment.line}: no check is called {code[:60]}. {advice}")


def ignore_reason(document: Document, code: str) -> str | None:
    """Return the reason of a comment that exempts the whole file, by naming this code or none."""
    whole = (found for found in _comments(document) if found.last_line is None)
    return next((found.reason for found in whole if found.codes is None or code in found.codes), None)


def _comments(document: Document) -> list[Directive]:
    """Return the file's comments. Brackets with nothing like a code in them are part of the reason."""
    return [
        found
        if found.codes is None or found.last_line or any(map(_nearest_code, found.codes))
        else Directive(found.line, found.whole)
        for found in directives(document)
    ]


def _nearest_code(word: str) -> str:
    return nearest(word, CHECKS, cutoff=0.8)
