"""Record the hook's writes, so that what an aborted commit leaves is not taken for somebody's edits."""

import json
from collections.abc import Mapping
from contextlib import suppress

from total_recall_hook.files import write_atomic
from total_recall_hook.git.repo import STATE_FOLDER, Repo

_REMEMBERED_WRITES = 60


class Journal:
    """The hook's latest writes, each as the digests of what it was made from and of what was written."""

    def __init__(self, repo: Repo) -> None:
        self._file = repo.git_dir / STATE_FOLDER / "written"
        lines = self._file.read_bytes().splitlines() if self._file.exists() else []
        self._writes = [(pair[0], pair[1]) for pair in map(bytes.split, lines) if len(pair) == 2]

    def add(self, base: bytes | None, content: bytes) -> None:
        self._writes.append((_digest(base), _digest(content)))

    def save(self) -> None:
        write_atomic(self._file, b"\n".join(map(b" ".join, self._writes[-_REMEMBERED_WRITES:])))

    def wrote(self, content: bytes | None) -> bool:
        """Return whether the hook has written this content."""
        return _digest(content) in {written for _, written in self._writes}

    def derives(self, base: bytes | None, content: bytes) -> bool:
        """Return whether `content` is `base`, or comes from it by the hook's writes alone."""
        reached = {_digest(base)}
        for source, written in self._writes:
            if source in reached:
                reached.add(written)
        return _digest(content) in reached


class LastWrite:
    """The blobs that the hook last staged, and HEAD at that time. It is kept until no cleanup can be due."""

    def __init__(self, repo: Repo) -> None:
        self._repo, self._file = repo, repo.git_dir / STATE_FOLDER / "last-write"
        self._head: str | None = None
        self.blobs: dict[str, str] = {}
        with suppress(OSError, ValueError, TypeError):
            self._head, blobs = json.loads(self._file.read_bytes())
            self.blobs = dict(blobs)

    def save(self, blobs: Mapping[str, str]) -> None:
        head = self._repo.ask("rev-parse", "--verify", "--quiet", "HEAD")
        write_atomic(self._file, json.dumps([head, blobs]).encode())

    def was_committed(self, head: str) -> bool:
        """Return whether a commit has been made since, and the one in progress has the same blobs."""
        entries = self._repo.entries
        unchanged = all(path in entries and entries[path].blob == blob for path, blob in self.blobs.items())
        return head != self._head and unchanged

    def forget(self) -> None:
        with suppress(OSError):
            self._file.unlink()


def normalized(content: bytes | None) -> bytes:
    """Return content with LF line endings, in which form all copies of a file are compared."""
    return (content or b"").replace(b"\r\n", b"\n")


def _digest(content: bytes | None) -> bytes:
    import hashlib

    return hashlib.sha256(normalized(content)).hexdigest().encode()
