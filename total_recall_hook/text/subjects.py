"""A named part of a file."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Subject:
    phrase: str
    lines: tuple[tuple[int, int], ...]
    """Sorted ranges of lines, which count from 1 and include both ends."""


def characters(subjects: Sequence[Subject], lines: Sequence[str]) -> int:
    """Return how much text the subjects cover, counting each line once."""
    total = reached = 0
    for start, end in sorted(span for subject in subjects for span in subject.lines):
        total += sum(len(line.strip()) for line in lines[max(start - 1, reached) : end])
        reached = max(reached, end)
    return total
