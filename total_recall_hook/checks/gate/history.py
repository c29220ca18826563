"""What the focus checks may ask about a file's earlier versions."""

from collections.abc import Sequence
from typing import NamedTuple

from total_recall_hook.markdown.document import Document
from total_recall_hook.resonance import Result


class OldScore(NamedTuple):
    """How another version of the local scorer last judged a file."""

    result: Result | None
    """None in a project that keeps no store."""
    texts: Sequence[Document] = ()
    """The text that it judged, unless that is lost."""


class History:
    """This base class knows of no earlier version, so a file is judged by its score and the baseline."""

    def earlier(self, document: Document) -> Sequence[Document]:
        """Return the file as each parent of the commit or branch has it."""
        return ()

    def stored_result(self, earlier: Document, reader: str) -> Result | None:
        """Return what a parent's store has for an earlier text."""
        return None

    def result(self, earlier: Document, reader: str, like: Result) -> Result | None:
        """Return what the reader and scorer that gave `like` make of an earlier text, if that is free."""
        return None

    def accepts(self, document: Document, reader: str) -> bool:
        """Return whether the commit or branch itself adds the file to the baseline, or lowers its score."""
        return False

    def old_score(self, document: Document, result: Result) -> OldScore | None:
        """Return None unless the file was last judged by another scorer than the one that gave `result`."""
        return None
