"""Which `#fragments` a file has, in the spelling of any renderer."""

import re
from functools import cache

from total_recall_hook.checks.view import View
from total_recall_hook.errors import BadFileError
from total_recall_hook.git.repo import GitError
from total_recall_hook.markdown.document import Document
from total_recall_hook.markdown.links import Links, letters, possible_anchors

_NO_HEADING = re.compile(
    r"l?\d++(?:c\d++)?(?:-l?\d++(?:c\d++)?)?|top|readme|fn.*|[:/!].*|.*=.*", re.IGNORECASE
)


class Anchors:
    def __init__(self, view: View) -> None:
        self._view = view
        self._possible, self._parsed = cache(_possible), cache(_parsed)

    def lacks(self, path: str, fragment: str) -> bool:
        """False if the file cannot be read."""
        if _NO_HEADING.fullmatch(fragment):
            return False
        name = letters(fragment.removeprefix("user-content-"))
        try:
            document = self._view.texts.get([path]).get(path)
            return bool(
                document and name not in self._possible(document) and name not in self._parsed(document)
            )
        except (BadFileError, GitError):
            return False


def _possible(document: Document) -> set[str]:
    return set(map(letters, possible_anchors(document)))


def _parsed(document: Document) -> set[str]:
    return set(map(letters, Links(document).anchors()))
