"""A cache of many small rows of bytes, in one file that is read at once.

`DiskCache` has a file for each entry, which is too slow and too large for a vector of each sentence.
"""

import os
import zlib
from contextlib import suppress
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Keys = NDArray[np.uint64]
Rows = NDArray[np.int8]

_HEADER_BYTES = 16


class RecordFile:
    """Writers only append or replace, and each record has a checksum, so no lock is needed.

    Damage, a lost race or a read-only disk costs only the work of computing some rows again.
    """

    def __init__(self, file: Path | None, version_key: str, capacity: int) -> None:
        """Read the file, unless it has another `version_key`. It holds up to `capacity` records."""
        self._file, self._version_key, self._capacity = file, version_key, capacity
        self._table = np.zeros(0, _record_type(0))
        with suppress(OSError):
            self._read(file.read_bytes() if file else b"")
        self._order = np.argsort(self._table["key"], kind="stable")
        self._sorted = self._table["key"][self._order]
        self._added: dict[int, bytes] = {}
        self._used: list[Keys] = []

    def get(self, keys: Keys) -> tuple[NDArray[np.bool_], Rows]:
        """Return which keys were found, and a row for each key. A missing key gets zeros."""
        self._used.append(keys)
        if len(self._table):  # Of two records with one key, the later replaces a damaged one.
            records = self._table.take(self._order[np.searchsorted(self._sorted, keys, "right") - 1])
        else:
            records = np.zeros(len(keys), self._table.dtype)
        added = {row: self._added[key] for row, key in enumerate(keys.tolist()) if key in self._added}
        if added:
            records[list(added)] = np.frombuffer(b"".join(added.values()), records.dtype)
        found = (records["key"] == keys) & (records["check"] == _checksums(records))
        records["row"][~found] = 0
        return found, records["row"]

    def add(self, keys: Keys, rows: Rows) -> None:
        records = np.zeros(len(keys), _record_type(rows.shape[1]))
        records["key"], records["row"] = keys, rows
        records["check"] = _checksums(records)
        self._added.update(zip(keys.tolist(), map(np.void.tobytes, records), strict=True))
        if not len(self._table):
            self._table = records[:0]
        if self._file is None:
            return
        with suppress(OSError):
            if self._has_room(self._file, records):
                with self._file.open("ab", buffering=0) as file:
                    file.write(records.tobytes())
            else:
                self._replace(self._file)

    def _read(self, content: bytes) -> None:
        width = int.from_bytes(content[:4])
        if content[:_HEADER_BYTES] == self._header(width):
            record = _record_type(width)
            self._table = np.frombuffer(
                content, record, (len(content) - _HEADER_BYTES) // record.itemsize, _HEADER_BYTES
            )

    def _has_room(self, file: Path, records: NDArray[np.void]) -> bool:
        """Return whether the file has room, is for this model, and ends on a whole record."""
        with suppress(FileNotFoundError), file.open("rb") as stream:
            count, partial = divmod(os.fstat(stream.fileno()).st_size - _HEADER_BYTES, records.itemsize)
            is_ours = stream.read(_HEADER_BYTES) == self._header(records["row"].shape[1])
            return is_ours and not partial and count + len(records) <= self._capacity
        return False

    def _replace(self, file: Path) -> None:
        """Rewrite the file with the valid records, preferring those this run used, then the newest."""
        table = np.frombuffer(b"".join((self._table.tobytes(), *self._added.values())), self._table.dtype)
        table = table[table["check"] == _checksums(table)]
        kept = self._capacity * 3 // 4
        if len(table) > kept:
            used = np.isin(table["key"], np.concatenate([table["key"][:0], *self._used]))
            table = table[np.argsort(used, kind="stable")[-kept:]]
        temporary = file.with_name(f"{file.name}.{os.getpid()}")
        file.parent.mkdir(exist_ok=True)
        try:
            temporary.write_bytes(self._header(table["row"].shape[1]) + table.tobytes())
            temporary.replace(file)
        except OSError:
            self._file = None
            raise
        finally:
            temporary.unlink(missing_ok=True)

    def _header(self, width: int) -> bytes:
        return (
            width.to_bytes(4) + b"vectors1" + zlib.crc32(f"{width} {self._version_key}".encode()).to_bytes(4)
        )


def _record_type(width: int) -> "np.dtype[np.void]":
    return np.dtype([("check", "<u4"), ("key", "<u8"), ("row", "i1", (width,)), ("pad", "i1", (-width % 4,))])


def _checksums(records: NDArray[np.void]) -> NDArray[np.uint32]:
    """Return a weighted sum of each record's 32-bit words, plus 1 so that zeros are not valid."""
    words = records.view("<u4").reshape(len(records), records.itemsize // 4)[:, 1:]
    sums: NDArray[np.uint32] = words @ np.arange(1, 2 * words.shape[1], 2, dtype=np.uint32) + np.uint32(1)
    return sums
