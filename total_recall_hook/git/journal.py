"""What the hook wrote from what, so that an aborted commit's leftovers are not taken for somebody's edits."""

import json
from collections.abc import Mapping
from contextlib import suppress

from total_recall_hook.files import write_atomic
from total_recall_hook.git.repo import STATE_FOLDER, Repo

_REMEMBERED_WRITES = 60


class Journal:
    def __init__(self, repo: Repo) -> None:
        self._file = repo.git_dir / STATE_FOLDER / "written"
        lines = self._file.read_bytes().splitlines() if self._file.exists() else []
        self._writes = [(pair[0], pair[1]) for pair in map(bytes.split, lines) if len(pair) == 2]

    def add(self, base: bytes | None, content: bytes) -> None:
        self._writes.append((_digest(base), _digest(content)))

    def save(self) -> None:
        write_atomic(self._file, b"\n".join(map(b" ".join, self._writes[-_REMEMBERED_WRITES:])))

    def wrote(self, content: bytes | None) -> bool:
        return _digest(content) in {written for _, written in self._writes}

    def derives(self, base: bytes | None, content: bytes) -> bool:
        """Whether `content` is `base`, or comes from it by the hook's writes alone."""
        reached = {_digest(base)}
        for source, written in self._writes:
            if source in reached:
                reached.add(written)
        return _digest(content) in reached


class LastWrite:
    """What the hook last staged, and on which commit, until it is known to have left nothing behind."""

    def __init__(self, repo: Repo) -> None:
        self._repo, self._file = repo, repo.git_dir / STATE_FOLDER / "last-write"
        self._head: str | None = None
        self.blobs: dict[str, str] = {}
        with suppress(OSError, ValueError, TypeError):
            self._head, blobs = json.loads(self._file.read_bytes())
            self.blobs = dict(blobs)

    def note(self, blobs: Mapping[str, str]) -> None:
        head = self._repo.ask("rev-parse", "--verify", "--quiet", "HEAD")
        write_atomic(self._file, json.dumps([head, blobs]).encode())

    def is_behind(self, head: str) -> bool:
        """Whether a commit has been made since, and the one in progress has those very blobs."""
        entries = self._repo.entries
        return head != self._head and all(
            p in entries and entries[p].blob == b for p, b in self.blobs.items()
        )

    def forget(self) -> None:
        with suppress(OSError):
            self._file.unlink()


def is_same(one: bytes | None, other: bytes | None) -> bool:
    """But for line endings."""
    return _digest(one) == _digest(other)


def _digest(content: bytes | None) -> bytes:
    import hashlib

    return hashlib.sha256((content or b"").replace(b"\r\n", b"\n")).hexdigest().encode()
