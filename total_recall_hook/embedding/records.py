"""A cache of one small row of bytes for each of many texts, in one file that is read at once.

`DiskCache` has a file for each entry, which is too slow and too large for a vector of each sentence.
"""

import os
import zlib
from collections.abc import Iterable, Sequence
from contextlib import suppress
from hashlib import blake2b
from pathlib import Path
from threading import Lock

import numpy as np
from numpy.typing import NDArray

from total_recall_hook.disk_cache import checksum

Rows = NDArray[np.int8]

_HEADER_BYTES = 16
_KEY_START, _ROW_START = 4, 12
"""A record is a checksum, a hash of the text, and the row. All records of a file have the same size."""


class RecordFile:
    """Writers only append or replace, and each record has a checksum, so processes need no lock.

    Damage, a lost race or a read-only disk costs only the work of computing some rows again.
    """

    def __init__(self, file: Path | None, version_key: str, capacity: int) -> None:
        """Read the file, unless it has another `version_key`. It holds up to `capacity` records."""
        self._file, self._version_key, self._capacity, self._lock = file, version_key, capacity, Lock()
        self._records: dict[bytes, bytes] = {}
        """The records by key, the most recently used last."""
        self._width = 0
        """The bytes in a row, if that is known."""
        with suppress(OSError):
            content = file.read_bytes() if file else b""
            size = int.from_bytes(content[:4])
            if content[:_HEADER_BYTES] == self._header(size):
                records = (content[at : at + size] for at in range(_HEADER_BYTES, len(content), size))
                self._records = {record[_KEY_START:_ROW_START]: record for record in records}
                self._width = size - _ROW_START

    def missing(self, texts: Iterable[str]) -> list[str]:
        """Return the distinct texts that have no valid row. Call it before `get`."""
        missing = []
        with self._lock:
            for text in dict.fromkeys(texts):
                key = _key(text)
                if _is_valid(record := self._records.pop(key, b"")):
                    self._records[key] = record
                else:
                    missing.append(text)
        return missing

    def get(self, texts: Sequence[str]) -> Rows:
        """Return a row for each text. One that is still missing gets zeros."""
        with self._lock:
            rows = [self._records.get(_key(text), b"")[_ROW_START:] for text in texts]
        content = b"".join(row or bytes(self._width) for row in rows)
        return np.frombuffer(content, np.int8).reshape(len(texts), self._width)

    def add(self, texts: Sequence[str], rows: Rows) -> None:
        bodies = (_key(text) + row.tobytes() for text, row in zip(texts, rows, strict=True))
        records = [checksum(body) + body for body in bodies]
        with self._lock, suppress(OSError):
            self._width = rows.shape[1]
            self._records.update((record[_KEY_START:_ROW_START], record) for record in records)
            if self._file and self._has_room(self._file, records):
                with self._file.open("ab", buffering=0) as file:
                    file.write(b"".join(records))
            elif self._file:
                self._replace(self._file, len(records[0]))

    def _has_room(self, file: Path, records: Sequence[bytes]) -> bool:
        """Return whether the file has room, is for this model, and ends on a whole record."""
        with suppress(FileNotFoundError), file.open("rb") as stream:
            count, partial = divmod(os.fstat(stream.fileno()).st_size - _HEADER_BYTES, len(records[0]))
            is_ours = stream.read(_HEADER_BYTES) == self._header(len(records[0]))
            return is_ours and not partial and count + len(records) <= self._capacity
        return False

    def _replace(self, file: Path, size: int) -> None:
        """Rewrite the file with the valid records that were used last, and leave room for more."""
        kept = list(filter(_is_valid, self._records.values()))[-(self._capacity * 3 // 4) :]
        temporary = file.with_name(f"{file.name}.{os.getpid()}")
        file.parent.mkdir(exist_ok=True)
        try:
            temporary.write_bytes(self._header(size) + b"".join(kept))
            temporary.replace(file)
        except OSError:
            self._file = None
            raise
        finally:
            temporary.unlink(missing_ok=True)

    def _header(self, size: int) -> bytes:
        return size.to_bytes(4) + b"vectors2" + zlib.crc32(f"{size} {self._version_key}".encode()).to_bytes(4)


def _key(text: str) -> bytes:
    return blake2b(text.encode(errors="replace"), digest_size=_ROW_START - _KEY_START).digest()


def _is_valid(record: bytes) -> bool:
    return record[:_KEY_START] == checksum(record[_KEY_START:])
