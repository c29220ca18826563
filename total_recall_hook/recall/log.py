"""The log of Claude Code conversations. It holds paths and times, and never a prompt.

Each conversation has a file of JSON lines. Claude Code runs hooks side by side, so they take no lock and
append in one write. That write starts with a line break, so that a torn line spoils no other.
"""

import hashlib
import json
import time
from collections.abc import Iterable
from contextlib import suppress
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

AGENT = "claude"

_MAX_CONVERSATIONS = 2000
_MAX_BYTES = 20_000_000
_MAX_BYTES_EACH = 1_000_000
_DAY = 24 * 3600


class EntryKind(StrEnum):
    PROMPT = "prompt"
    """The user sent a prompt. The entry's path is the working folder."""
    LAUNCH = "launch"
    """Claude Code loaded the file as it started."""
    LOAD = "load"
    """Claude Code loaded the file later, for a scope, an import or a compaction."""
    READ = "read"
    SKILL = "skill"
    OFFER = "offer"
    WITHHELD = "withheld"
    REMINDER = "reminder"
    """The file was named after a compaction."""
    COMPACTING = "compacting"
    COMPACTED = "compacted"
    CLEARED = "cleared"


class LogEntry(NamedTuple):
    kind: EntryKind
    path: str = ""
    lines: tuple[int, int] | None = None
    """The first and the last line, or None for the whole file."""
    holdout: float = 0.0
    """The chance that this offer had of being withheld."""
    agent: str = ""
    """This tells subagents apart, since each has a context of its own."""
    time: int = 0


class ConversationLog:
    """The conversations of all the worktrees of one repository."""

    def __init__(self, state_dir: Path, *, for_stats: bool) -> None:
        """Unless they are `for_stats`, the entries are only automatic recall's notes, and are kept apart."""
        self._folder = state_dir / ("log" if for_stats else "recall/sessions")
        self._days = 180 if for_stats else 30

    def read(self, session: str) -> list[LogEntry]:
        return _read(self._folder / short_hash(session))

    def read_all(self) -> list[list[LogEntry]]:
        return [_read(file) for file in self._folder.iterdir()] if self._folder.is_dir() else []

    def add(self, session: str, entries: Iterable[LogEntry]) -> None:
        now = int(time.time())
        content = "".join(f"\n{_encode(entry._replace(time=now))}" for entry in entries)
        if not content:
            return
        file = self._folder / short_hash(session)
        self._folder.mkdir(parents=True, exist_ok=True)
        with file.open("ab", buffering=0) as stream:
            size = stream.tell()
            stream.write(content.encode())
        if size > _MAX_BYTES_EACH:  # The conversation's log starts afresh.
            file.unlink(missing_ok=True)
        elif not size:
            self._prune(now)

    def _prune(self, now: int) -> None:
        """Delete the oldest conversations whole, since half of one could hold an offer but not its result."""
        files = []
        for file in self._folder.iterdir():
            with suppress(OSError):
                files.append((file.stat(), file))
        total = 0
        for rank, (status, file) in enumerate(sorted(files, key=lambda pair: -pair[0].st_mtime)):
            total += status.st_size
            if rank >= _MAX_CONVERSATIONS or total > _MAX_BYTES or status.st_mtime < now - self._days * _DAY:
                with suppress(OSError):
                    file.unlink()


def short_hash(name: str) -> str:
    return hashlib.sha256(ascii(name).encode()).hexdigest()[:16]


def _encode(entry: LogEntry) -> str:
    fields = {name: value for name, value in entry._asdict().items() if value}
    return json.dumps(fields, separators=(",", ":"))


def _read(file: Path) -> list[LogEntry]:
    try:
        return list(filter(None, map(_decode, file.read_bytes().split(b"\n"))))
    except (FileNotFoundError, IsADirectoryError):
        return []


def _decode(line: bytes) -> LogEntry | None:
    """Return None for a line that is damaged, or of a kind that a later release added."""
    with suppress(ValueError, TypeError, RecursionError):
        fields = LogEntry._field_defaults | json.loads(line)
        match [fields.get(name) for name in LogEntry._fields]:
            case [kind, str(path), None | [int(), int()] as lines, float(share), str(agent), int(at)]:
                if 0 < at < 2**32 and 0 <= share <= 1:
                    return LogEntry(EntryKind(kind), path, lines and tuple(lines), share, agent, at)
    return None
