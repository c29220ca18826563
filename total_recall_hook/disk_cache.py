"""A cache, under the git directory, of values that are worked out from a file's text."""

import hashlib
import os
import time
import zlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from total_recall_hook.markdown.document import Document
from total_recall_hook.terminal import progress

_SPARE_ENTRIES = 200
"""This leaves room for other branches and worktrees."""
_MAX_CHARACTERS_IN_BUDGET = 50_000


@dataclass(frozen=True)
class DiskCache:
    """Each entry is a file that starts with a checksum. A torn one is a miss, so writers need no lock."""

    folder: Path
    version_key: str
    """It names everything that a value depends on besides the text."""

    def read(self, document: Document) -> bytes | None:
        try:
            content = self._path(document).read_bytes()
        except OSError:
            return None
        return content[4:] if content[:4] == checksum(content[4:]) else None

    def write(self, document: Document, value: bytes) -> None:
        with suppress(OSError):  # A read-only or full disk only makes the next run slower.
            self.folder.mkdir(parents=True, exist_ok=True)
            self._path(document).write_bytes(checksum(value) + value)

    def get_all(
        self, documents: Sequence[Document], make: Callable[[Document], bytes], time_budget_s: float | None
    ) -> dict[str, bytes]:
        """Return `make` of each document, by path, and cache what is missing.

        With a time budget, long files and those for which no time is left are omitted unless they are cached.
        """
        found = {d.path: value for d in documents if (value := self.read(d)) is not None}
        missing = [document for document in documents if document.path not in found]
        start, made = time.monotonic(), dict[str, bytes]()
        for document in progress(missing, len(missing), self.folder.name, in_logs=False):
            is_short = len(document.text) <= _MAX_CHARACTERS_IN_BUDGET
            has_time = time_budget_s is None or (is_short and time.monotonic() - start < time_budget_s)
            if has_time and document.digest not in made:
                made[document.digest] = make(document)
                self.write(document, made[document.digest])
        found |= {document.path: made[document.digest] for document in missing if document.digest in made}
        if missing:
            self.prune(len(documents), documents)
        return found

    def renew(self, document: Document) -> None:
        """Put the entry last in line for pruning."""
        with suppress(OSError):
            os.utime(self._path(document))

    def prune(self, files: int, used: Sequence[Document] = ()) -> None:
        """Delete the oldest entries, but keep those `used`, and room for two versions of so many `files`."""
        kept = set(map(self._path, used))
        room = 2 * files + _SPARE_ENTRIES - len(kept)
        with suppress(OSError):
            others = [path for path in self.folder.iterdir() if path not in kept]
            if len(others) > room:
                for path in sorted(others, key=lambda path: path.stat().st_mtime_ns)[:-room]:
                    path.unlink()

    def _path(self, document: Document) -> Path:
        return self.folder / hashlib.sha256(f"{document.digest} {self.version_key!a}".encode()).hexdigest()


def checksum(value: bytes) -> bytes:
    return zlib.crc32(value, 1).to_bytes(4)  # It starts from 1, or a file of zeros would pass.
