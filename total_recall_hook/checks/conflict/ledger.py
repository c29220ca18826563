"""The claims of many files by key, cached for each text."""

import marshal
import time
from collections.abc import Collection, Iterable
from contextlib import suppress
from typing import NamedTuple

from total_recall_hook.checks.conflict.claim import Claim
from total_recall_hook.checks.view import View
from total_recall_hook.documents.document import Document

_RECIPE = "4"
"""To be raised whenever `claims` gives something else for the same statements."""

_Rows = dict[str, list[tuple[int, str, str, str, frozenset[str], str, str]]]
_Sayings = dict[bytes, list[tuple[str, str, frozenset[str], str, str]]]
"""The claims of each, by its digest."""


class Held(NamedTuple):
    """A claim, and the statement that holds it."""

    document: Document
    number: int
    setting: str
    """A sentence above it that limits where it holds."""
    claim: Claim


class Ledger:
    def __init__(self, view: View) -> None:
        self._said, self._shelf = view.said, view.said.shelf("claims", _RECIPE)
        self._rows: dict[str, _Rows] = {}
        self._packed: dict[str, bytes] = {}
        """Each text's sayings, which only an edit of it needs unpacked."""
        self._known: _Sayings = {}

    def learn(self, earlier: Iterable[Document]) -> None:
        """What these texts say, as far as it is cached, is not worked out again for their successors."""
        for document in filter(self._recall, earlier):
            self._known |= marshal.loads(self._packed[document.digest])

    def by_key(
        self, documents: Iterable[Document], keys: Collection[str] | None = None
    ) -> dict[str, list[Held]]:
        held: dict[str, list[Held]] = {}
        for document in documents:
            for key, rows in self._read(document).items():
                if keys is None or key in keys:
                    held.setdefault(key, []).extend(Held(document, *row[:2], Claim(*row[2:])) for row in rows)
        return held

    def at_hand(
        self, documents: Iterable[Document], clues: Collection[str], seconds: float
    ) -> list[Document]:
        """Those that are cached or can be read in time, which goes first to those with most of the clues."""
        documents = list(documents)
        cold = {d.path: d.text.lower() for d in documents if not self._recall(d)}
        missing = [d for d in documents if d.path in cold]
        missing.sort(key=lambda d: -sum(clue in cold[d.path] for clue in clues))
        deadline = time.monotonic() + seconds
        for document in missing:
            if time.monotonic() < deadline and self._said.at_hand([document], patience=float("inf")):
                self._read(document)
        return [document for document in documents if document.digest in self._rows]

    def _recall(self, document: Document) -> bool:
        if document.digest not in self._rows and self._shelf and (value := self._shelf.read(document)):
            with suppress(EOFError, ValueError, TypeError):
                self._rows[document.digest], self._packed[document.digest] = marshal.loads(value)
        return document.digest in self._rows

    def _read(self, document: Document) -> _Rows:
        if not self._recall(document):
            from total_recall_hook.checks.conflict.claims import claims, sayings

            rows = self._rows[document.digest] = {}
            own: _Sayings = {}
            for number, setting, saying in sayings(self._said.statements(document), document.lines):
                known = self._known.get(digest := saying.digest)
                own[digest] = [(*claim,) for claim in claims(saying)] if known is None else known
                for claim in own[digest]:
                    rows.setdefault(Claim(*claim).key, []).append((number, setting, *claim))
            packed = self._packed[document.digest] = marshal.dumps(own)
            self._said.keep(self._shelf, document, marshal.dumps((rows, packed)))
        return self._rows[document.digest]
