"""What is kept of a Claude Code conversation: paths and times, never a prompt.

Each conversation has a file of JSON lines. Claude Code runs hooks side by side, so they take no lock and
append in one write, which starts with a line break: a torn line spoils no other.
"""

import hashlib
import json
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

_MAX_CONVERSATIONS = 2000
_MAX_BYTES = 20_000_000
_MAX_BYTES_EACH = 1_000_000
_DAY = 24 * 3600


class Kind(StrEnum):
    PROMPT = "prompt"
    """Its path is the working folder."""
    LAUNCH = "launch"
    """Claude Code loaded the file as it started."""
    LOAD = "load"
    """It loaded the file later, by a scope, an import or a compaction."""
    READ = "read"
    SKILL = "skill"
    OFFER = "offer"
    WITHHELD = "withheld"
    REMINDER = "reminder"
    """The file was named after a compaction."""
    COMPACTING = "compacting"
    COMPACTED = "compacted"
    CLEARED = "cleared"


class Record(NamedTuple):
    kind: Kind
    path: str = ""
    lines: tuple[int, int] | None = None
    """First and last. None for the whole file."""
    holdout: float = 0.0
    """The chance that this offer had of being withheld."""
    agent: str = ""
    """Tells subagents apart, since each has a context of its own."""
    time: int = 0


class Journal:
    """The conversations of all the worktrees of one repository."""

    def __init__(self, state_dir: Path, *, log: bool) -> None:
        """Without the `log`, they are only automatic recall's notes, which `stats` never reads."""
        self.folder = state_dir / ("log" if log else "recall/sessions")
        self._days = 180 if log else 30

    def read(self, session: str) -> list[Record]:
        return _read(self.folder / fingerprint(session))

    def conversations(self) -> Iterator[list[Record]]:
        return map(_read, self.folder.iterdir() if self.folder.is_dir() else ())

    def add(self, session: str, records: Iterable[Record]) -> None:
        now = int(time.time())
        if not (content := "".join(f"\n{_encode(record._replace(time=now))}" for record in records)):
            return
        file = self.folder / fingerprint(session)
        self.folder.mkdir(parents=True, exist_ok=True)
        with file.open("ab", buffering=0) as stream:
            size = stream.tell()
            stream.write(content.encode())
        if size > _MAX_BYTES_EACH:  # It starts afresh.
            file.unlink(missing_ok=True)
        elif not size:
            self._prune(now)

    def _prune(self, now: int) -> None:
        """The oldest go first, and whole, since half of one could show an offer without its outcome."""
        files = []
        for file in self.folder.iterdir():
            with suppress(OSError):
                files.append((file.stat(), file))
        total = 0
        for rank, (status, file) in enumerate(sorted(files, key=lambda pair: -pair[0].st_mtime)):
            total += status.st_size
            if rank >= _MAX_CONVERSATIONS or total > _MAX_BYTES or status.st_mtime < now - self._days * _DAY:
                with suppress(OSError):
                    file.unlink()


def fingerprint(name: str) -> str:
    return hashlib.sha256(ascii(name).encode()).hexdigest()[:16]


def _encode(record: Record) -> str:
    fields = {name: value for name, value in record._asdict().items() if value}
    return json.dumps(fields, separators=(",", ":"))


def _read(file: Path) -> list[Record]:
    try:
        return list(filter(None, map(_decode, file.read_bytes().split(b"\n"))))
    except (FileNotFoundError, IsADirectoryError):
        return []


def _decode(line: bytes) -> Record | None:
    """None for a line that is damaged, or of a kind that a later release added."""
    with suppress(ValueError, TypeError, RecursionError):
        fields = {"path": "", "lines": None, "holdout": 0.0, "agent": ""} | json.loads(line)
        match fields:
            case {
                "kind": kind,
                "path": str(path),
                "holdout": float(holdout),
                "agent": str(agent),
                "time": int(when),
            }:
                if 0 <= when < 2**32 and 0 <= holdout <= 1:
                    return Record(Kind(kind), path, _span(fields["lines"]), holdout, agent, when)
    return None


def _span(value: object) -> tuple[int, int] | None:
    match value:
        case [int(first), int(last)]:
            return first, last
    return None
