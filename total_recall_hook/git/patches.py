"""The patch in which a hook framework keeps unstaged edits while hooks run."""

import codecs
import os
import re
from collections.abc import Collection
from pathlib import Path

from total_recall_hook.files import write_atomic

_SECTION = re.compile(rb"(?m)^(?=diff --git )")
_BLOBS = re.compile(rb"\nindex [0-9a-f]+\.\.([0-9a-f]+) ([0-7]+)\n")


class Patch:
    def __init__(self, file: Path) -> None:
        self._file, self._sections = file, _SECTION.split(file.read_bytes())

    def results(self, path: str) -> list[str | None]:
        """The blob that each edit of `path` would give. None for a deletion or a change of mode."""
        edits = (_BLOBS.match(s, len(_header(s))) for s in self._sections if _is_for(s, path))
        return [edit[1].decode() if edit else None for edit in edits]

    def drop(self, paths: Collection[str]) -> None:
        """Take out the edits to `paths`, which must all give blobs. Every other byte stays."""
        dropped = [s for s in self._sections if any(_is_for(s, path) for path in paths)]
        if dropped:
            preamble, *kept = (section for section in self._sections if section not in dropped)
            write_atomic(self._file, preamble + (b"".join(kept) or _no_edit(dropped[0])))


def _header(section: bytes) -> bytes:
    return section.partition(b"\n")[0]


def _is_for(section: bytes, path: str) -> bool:
    header = _header(section)
    if header.endswith(b'"'):  # Git quotes an unusual name as C does.
        unquoted = codecs.decode(header, "unicode_escape").encode("latin-1")
        return unquoted == os.fsencode(f'diff --git "a/{path}" "b/{path}"')
    return header == os.fsencode(f"diff --git a/{path} b/{path}")


def _no_edit(section: bytes) -> bytes:
    """`git apply` refuses an empty patch. This one gives the file the mode that it has, whatever its text."""
    modes = (b"100644", b"100755") if _BLOBS.findall(section)[0][1] == b"100755" else (b"100755", b"100644")
    return b"%b\nold mode %b\nnew mode %b\n" % (_header(section), *modes)
