"""What was worked out from each file's text, kept under the git directory."""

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
"""For other branches and worktrees."""
_QUICK_CHARACTERS = 50_000


@dataclass(frozen=True)
class DiskCache:
    """One file an entry, led by a checksum: a torn or damaged one is a miss, so writers need no lock."""

    folder: Path
    recipe: str
    """Names all that a value depends on besides the text."""

    def read(self, document: Document) -> bytes | None:
        try:
            content = self._path(document).read_bytes()
        except OSError:
            return None
        return content[4:] if content[:4] == _checksum(content[4:]) else None

    def write(self, document: Document, value: bytes) -> None:
        with suppress(OSError):  # A read-only or full disk only makes the next run slower.
            self.folder.mkdir(parents=True, exist_ok=True)
            self._path(document).write_bytes(_checksum(value) + value)

    def renew(self, document: Document) -> None:
        """Put the entry last in line for pruning."""
        with suppress(OSError):
            os.utime(self._path(document))

    def prune(self, files: int, used: Sequence[Document] = ()) -> None:
        """Drop the oldest entries, leaving those `used` and room for two texts of each of so many `files`."""
        kept = set(map(self._path, used))
        room = 2 * files + _SPARE_ENTRIES - len(kept)
        with suppress(OSError):
            others = [path for path in self.folder.iterdir() if path not in kept]
            if len(others) > room:
                for path in sorted(others, key=lambda path: path.stat().st_mtime_ns)[:-room]:
                    path.unlink()

    def _path(self, document: Document) -> Path:
        return self.folder / hashlib.sha256(f"{document.digest} {self.recipe!a}".encode()).hexdigest()


@dataclass(frozen=True)
class Cache:
    """Shelves for values that are wanted for all the files at once."""

    folder: Path
    patience: float | None = None
    """Seconds that one `get` may spend on misses. With a limit, long files and the rest are left out."""

    def get(
        self, kind: str, recipe: str, documents: Sequence[Document], make: Callable[[Document], bytes]
    ) -> dict[str, bytes]:
        """`make` of each document, by path."""
        shelf = DiskCache(self.folder / kind, recipe)
        found = {d.path: value for d in documents if (value := shelf.read(d)) is not None}
        missing = [document for document in documents if document.path not in found]
        start = time.monotonic()
        for document in progress(missing, len(missing), kind, in_logs=False):
            if self._has_time_for(document, time.monotonic() - start):
                found[document.path] = make(document)
                shelf.write(document, found[document.path])
        if missing:
            shelf.prune(len(documents), documents)
        return found

    def _has_time_for(self, document: Document, spent: float) -> bool:
        return self.patience is None or (spent < self.patience and len(document.text) <= _QUICK_CHARACTERS)


def _checksum(value: bytes) -> bytes:
    return zlib.crc32(value, 1).to_bytes(4)  # From 1, or a file of zeros could pass.
