"""Test many claims in one pass: on the code as it is, and on the files that an interval changed."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from total_recall_hook.checks.drift.claim import Claim, Support
from total_recall_hook.checks.drift.names import Dependency
from total_recall_hook.checks.drift.values import Version
from total_recall_hook.codebase.code import Blobs, Code, CodeFile
from total_recall_hook.codebase.syntax import words
from total_recall_hook.codebase.timeline import Interval
from total_recall_hook.git.history import FileEdit

_MOST_REMAINS = 4
"""A name that is in more tests or messages than this is in use."""


class Loss(NamedTuple):
    """The latest evidence that a claim was true: a file, as it was at the start of an interval."""

    interval: Interval
    edit: FileEdit
    file: CodeFile
    related_edits: list[FileEdit]
    """The interval's edits to the files that may have used or defined the name."""


class _OpenClaims:
    """The claims that are not settled yet, by the words that a file needs to bear on them."""

    def __init__(self, claims: Collection[Claim]) -> None:
        self.claims = set(claims)
        self._on_packages = {claim for claim in claims if isinstance(claim, Dependency | Version)}
        self._spellings = {c: [set(words(spelling.encode())) for spelling in c.spellings] for c in claims}
        self._index()

    def touched_by(self, file: CodeFile) -> set[Claim]:
        if 2 * len(self.claims) < self._size_when_indexed:  # Fewer words make each file quicker.
            self._index()
        found = file.among(self._words)
        possible = (each for word in found for each in self._by_longest_word.get(word, ()))
        touched = {claim for claim, needed in possible if needed <= found}
        return self.claims & (touched | self._on_packages if self._on_packages and file.packages else touched)

    def _index(self) -> None:
        self._by_longest_word: dict[bytes, list[tuple[Claim, set[bytes]]]] = {}
        for claim in self.claims:
            for needed in filter(None, self._spellings[claim]):
                self._by_longest_word.setdefault(max(needed, key=len), []).append((claim, needed))
        self._words = {word for claim in self.claims for needed in self._spellings[claim] for word in needed}
        self._size_when_indexed = len(self.claims)


def unsupported(code: Code, claims: Collection[Claim]) -> dict[Claim, list[Support]]:
    """Return the claims that the code does not bear out, each with what is left of it."""
    remains: dict[Claim, list[Support]] = {c: [] for c in claims if not c.is_named_by(code.names)}
    waiting = _OpenClaims(remains)
    for file in code.read(code.paths) if remains else ():
        for claim in waiting.touched_by(file):
            support = claim.support(file)
            if support is Support.FULL or (support and len(remains[claim]) == _MOST_REMAINS):
                del remains[claim]
                waiting.claims.remove(claim)
            elif support:
                remains[claim].append(support)
        if not remains:
            break
    return remains


def losses(blobs: Blobs, intervals: Sequence[Interval], claims: Collection[Claim]) -> dict[Claim, Loss]:
    """Return the latest evidence for each claim that was true in a file before an interval changed it."""
    found: dict[Claim, Loss] = {}
    waiting = _OpenClaims(claims)
    files = earlier_files(blobs, [edit for interval in intervals for edit in interval.edits])
    for interval in intervals:
        if not waiting.claims:
            break
        related: dict[Claim, list[FileEdit]] = {}
        for edit, file in zip(interval.edits, files, strict=False):
            for claim in waiting.touched_by(file) if edit.before else ():
                related.setdefault(claim, []).append(edit)
                is_better = claim not in found or (found[claim].file.is_test and not file.is_test)
                if is_better and claim.was_true(file):
                    found[claim] = Loss(interval, edit, file, related[claim])
        waiting.claims -= related.keys() & found.keys()
    return found


def earlier_files(blobs: Blobs, edits: Iterable[FileEdit]) -> Iterator[CodeFile]:
    return blobs.read([(edit.path, edit.before) for edit in edits])
