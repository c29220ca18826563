"""The files of git's index or of a commit. An ordinary commit asks about a few, however many there are."""

import os
import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from total_recall_hook.git.process import split_records

LINK_MODE = "120000"
SUBMODULE_MODE = "160000"
LIST_INDEX = ("ls-files", "--stage", "-v", "-z")
LIST_TREE = ("ls-tree", "-r", "-z", "--full-tree")
_MOST_SEARCHES = 1000
"""After this many searches the whole listing is parsed. One search costs as much as ten records."""


class FileEntry(NamedTuple):
    mode: str
    blob: str
    sparse: bool
    """The file is outside the sparse checkout, so it is not expected on disk."""
    watched: bool
    """Git notices edits to it: it is not sparse, assumed unchanged or in conflict."""


class Listing(Mapping[str, FileEntry]):
    """The output of `LIST_INDEX` or `LIST_TREE`, as entries by path. Submodules are left out.

    Git sorts both by the bytes of the path, so a file is found by bisection until all of them are needed.
    """

    def __init__(self, output: bytes = b"") -> None:
        self._output, self._searches = output, 0
        self._parsed: dict[str, FileEntry] | None = None

    def __getitem__(self, path: str) -> FileEntry:
        return self._holding(path)[path]

    def __contains__(self, path: object) -> bool:
        return isinstance(path, str) and path in self._holding(path)

    def __iter__(self) -> Iterator[str]:
        return iter(self._all())

    def __len__(self) -> int:
        return len(self._all())

    def under(self, folder: str) -> list[str]:
        return list(_files(self._between(f"{folder}/", f"{folder}0")))  # "0" follows "/".

    @cached_property
    def links(self) -> list[str]:
        """Return the paths of symbolic links. For a file in conflict, the last side counts."""
        return [path for path in self._with_mode(LINK_MODE) if self[path].mode == LINK_MODE]

    @cached_property
    def submodules(self) -> set[str]:
        return set(self._with_mode(SUBMODULE_MODE))

    def _all(self) -> dict[str, FileEntry]:
        if self._parsed is None:
            self._parsed = _files(self._output)
        return self._parsed

    def _holding(self, path: str) -> dict[str, FileEntry]:
        """Return some of the entries, including that of `path` if it has one."""
        if self._parsed is not None or self._searches >= _MOST_SEARCHES:
            return self._all()
        self._searches += 1
        return _files(self._between(path, f"{path}\0"))

    def _with_mode(self, mode: str) -> dict[str, FileEntry]:
        """Return the entries that have this mode, parsing only the records that contain its digits."""
        found = (self._record(match.start()) for match in re.finditer(f"{mode} ".encode(), self._output))
        return {path: entry for path, entry in _entries(b"".join(found)) if entry.mode == mode}

    def _between(self, first: str, after: str) -> bytes:
        """Return the records from the path `first` up to, but not including, the path `after`."""
        try:
            low, high = os.fsencode(first), os.fsencode(after)
        except UnicodeEncodeError:  # No file has such a name.
            return b""
        offsets = range(len(self._output))
        start = bisect_left(offsets, low, key=self._path)
        return self._output[start : bisect_left(offsets, high, start, key=self._path)]

    def _path(self, offset: int) -> bytes:
        return self._record(offset)[:-1].partition(b"\t")[2]

    def _record(self, offset: int) -> bytes:
        """Return the record that holds this byte, with its final NUL."""
        output = self._output
        return output[output.rfind(0, 0, offset) + 1 : output.index(0, offset) + 1]


def _files(records: bytes) -> dict[str, FileEntry]:
    return {path: entry for path, entry in _entries(records) if entry.mode != SUBMODULE_MODE}


def _entries(records: bytes) -> Iterator[tuple[str, FileEntry]]:
    for record in split_records(records):
        details, path = record.split("\t", 1)
        match details.split():
            case tag, mode, blob, _:
                yield path, FileEntry(mode, blob, sparse=tag in "Ss", watched=tag == "H")
            case mode, _, blob:  # A commit's files are not expected on disk.
                yield path, FileEntry(mode, blob, sparse=True, watched=False)
