"""What an agent has in its context and what a compaction took from it, going by its records."""

from collections.abc import Iterable, Sequence

from total_recall_hook.agents.header import read_header
from total_recall_hook.markdown.document import Document
from total_recall_hook.recall.session import Kind, Record
from total_recall_hook.snapshots.texts import Texts

AGENT = "claude"

_LASTING = (Kind.LAUNCH, Kind.SKILL)
"""Claude Code brings these back after a compaction."""
_TAKEN_IN = (Kind.LOAD, Kind.READ)
_KNOWN_SHARE = 0.9


class Memory:
    def __init__(self, records: Iterable[Record]) -> None:
        self.folder = ""
        """Where the agent was started. Empty before the first prompt."""
        self.held: list[Record] = []
        """What it has, or has been told of."""
        self.lost: list[Record] = []
        """At the last compaction, oldest first."""
        self.offered: set[str] = set()
        """At any time."""
        cut = None
        for record in records:
            if record.kind is Kind.OFFER:
                self.offered.add(record.path)
            match record.kind:
                case Kind.PROMPT:
                    self.folder, cut = self.folder or record.path, None
                case Kind.COMPACTING:
                    cut = len(self.held)
                case Kind.COMPACTED:
                    self._compact(len(self.held) if cut is None else cut)
                    cut = None
                case Kind.CLEARED:
                    self.held, cut = [r for r in self.held if r.kind is Kind.LAUNCH], None
                case Kind.REMINDER:
                    pass  # It gave only a name, so a prompt may still call for one of the file's sections.
                case _:
                    self.held.append(record)

    def _compact(self, cut: int) -> None:
        """What came after `cut` was loaded during the compaction, and so into the new context."""
        before = self.held[:cut]
        self.held = [record for record in before if record.kind in _LASTING] + self.held[cut:]
        back = {record.path for record in self.held}
        self.lost = [record for record in before if record.kind in _TAKEN_IN and record.path not in back]


class Known:
    """Goes by text and not by path, so that another agent's copy of a loaded rule is no news either."""

    def __init__(self, texts: Texts, records: Sequence[Record]) -> None:
        self._texts = texts
        self._lines: set[str] = set()
        documents = texts.get({record.path for record in records})
        for path, lines in {(record.path, record.lines) for record in records if record.path in documents}:
            self._lines.update(_text(documents[path], lines))

    def learn(self, path: str, lines: tuple[int, int] | None) -> bool:
        """Whether those lines are news. From now on they are not."""
        text = [line for document in self._texts.get([path]).values() for line in _text(document, lines)]
        known = sum(len(line) for line in text if line in self._lines)
        self._lines.update(text)
        return known < _KNOWN_SHARE * sum(map(len, text))


def _text(document: Document, lines: tuple[int, int] | None) -> list[str]:
    """Without front matter, which differs between copies, and without the marks of headings and lists."""
    first, last = lines or (1, len(document.lines))
    header = read_header(document.lines)
    skipped = header.end if header.start == 1 and header.closed else 0
    return [line.strip(" \t#*-") for line in document.lines[max(first - 1, skipped) : last]]
