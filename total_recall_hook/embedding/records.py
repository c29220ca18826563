"""Rows of bytes by key, in one file that is read in one go."""

import os
import zlib
from contextlib import suppress
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Keys = NDArray[np.uint64]
Rows = NDArray[np.int8]

_HEAD = 16


class Records:
    """Writers only append or replace, and each record has a checksum, so they need no lock.

    Damage, a lost race or a read-only disk costs only the work of making some rows again.
    """

    def __init__(self, file: Path | None, recipe: str, most: int) -> None:
        """A file that was made by another `recipe` is replaced. It holds at `most` so many records."""
        self._file, self._recipe, self._most = file, recipe, most
        self._table = np.zeros(0, _record(0))
        self._appendable = False
        with suppress(OSError):
            self._read(file.read_bytes() if file else b"")
        self._order = np.argsort(self._table["key"], kind="stable")
        self._sorted = self._table["key"][self._order]
        self._added: dict[int, bytes] = {}
        self._used: list[Keys] = []

    def get(self, keys: Keys) -> tuple[NDArray[np.bool_], Rows]:
        """Which keys are here, and a row for each key: zeros for the others."""
        self._used.append(keys)
        if len(self._table):  # Of two with one key, the later was added to mend the first.
            records = self._table.take(self._order[np.searchsorted(self._sorted, keys, "right") - 1])
        else:
            records = np.zeros(len(keys), self._table.dtype)
        if added := {at: self._added[key] for at, key in enumerate(keys.tolist()) if key in self._added}:
            records[list(added)] = np.frombuffer(b"".join(added.values()), records.dtype)
        found = (records["key"] == keys) & (records["check"] == _checks(records))
        records["row"][~found] = 0
        return found, records["row"]

    def add(self, keys: Keys, rows: Rows) -> None:
        records = np.zeros(len(keys), _record(rows.shape[1]))
        records["key"], records["row"] = keys, rows
        records["check"] = _checks(records)
        self._added.update(zip(keys.tolist(), map(np.void.tobytes, records), strict=True))
        if not len(self._table):
            self._table = records[:0]
        if self._file is None:
            return
        with suppress(OSError):
            if self._appendable and self._has_room(self._file, records):
                with self._file.open("ab", buffering=0) as file:
                    file.write(records.tobytes())
            else:
                self._replace(self._file)

    def _read(self, content: bytes) -> None:
        width = int.from_bytes(content[:4])
        if content[:_HEAD] == self._head(width):
            record = _record(width)
            self._table = np.frombuffer(content, record, (len(content) - _HEAD) // record.itemsize, _HEAD)
            self._appendable = True

    def _has_room(self, file: Path, records: NDArray[np.void]) -> bool:
        """Nothing can follow a torn record, nor join what a run with another model has put there."""
        with suppress(FileNotFoundError), file.open("rb") as stream:
            held, torn = divmod(os.fstat(stream.fileno()).st_size - _HEAD, records.itemsize)
            is_ours = stream.read(_HEAD) == self._head(records["row"].shape[1])
            return is_ours and not torn and held + len(records) <= self._most
        return False

    def _replace(self, file: Path) -> None:
        """With the sound records. Of too many, those that this run used come first, and then the newest."""
        table = np.frombuffer(b"".join((self._table.tobytes(), *self._added.values())), self._table.dtype)
        table = table[table["check"] == _checks(table)]
        if len(table) > self._most * 3 // 4:
            used = np.isin(table["key"], np.concatenate([table["key"][:0], *self._used]))
            table = table[np.argsort(used, kind="stable")[-(self._most * 3 // 4) :]]
        aside = file.with_name(f"{file.name}.{os.getpid()}")
        file.parent.mkdir(exist_ok=True)
        try:
            aside.write_bytes(self._head(table["row"].shape[1]) + table.tobytes())
            aside.replace(file)
        except OSError:
            self._file = None
            raise
        finally:
            aside.unlink(missing_ok=True)
        self._appendable = True

    def _head(self, width: int) -> bytes:
        return width.to_bytes(4) + b"vectors1" + zlib.crc32(f"{width} {self._recipe}".encode()).to_bytes(4)


def _record(width: int) -> "np.dtype[np.void]":
    return np.dtype([("check", "<u4"), ("key", "<u8"), ("row", "i1", (width,)), ("pad", "i1", (-width % 4,))])


def _checks(records: NDArray[np.void]) -> NDArray[np.uint32]:
    """A weighted sum of each record's words. From 1, or a stretch of zeros could pass."""
    words = records.view("<u4").reshape(len(records), records.itemsize // 4)[:, 1:]
    sums: NDArray[np.uint32] = words @ np.arange(1, 2 * words.shape[1], 2, dtype=np.uint32) + np.uint32(1)
    return sums
