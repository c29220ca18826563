"""A named part of a file."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Subject:
    phrase: str
    lines: tuple[tuple[int, int], ...]
    """Sorted ranges of lines, which count from 1 and include both ends."""


def numbers(subject: Subject) -> list[int]:
    """Return the number of each line of a subject."""
    return [number for start, end in subject.lines for number in range(start, end + 1)]


def ranges(numbers: Iterable[int]) -> tuple[tuple[int, int], ...]:
    """Return line numbers as sorted ranges that include both ends."""
    spans: list[tuple[int, int]] = []
    for number in sorted(numbers):
        start = spans.pop()[0] if spans and spans[-1][1] == number - 1 else number
        spans.append((start, number))
    return tuple(spans)


def characters(subjects: Sequence[Subject], lines: Sequence[str]) -> int:
    """Return how much text the subjects cover, counting each line once."""
    total = reached = 0
    for start, end in sorted(span for subject in subjects for span in subject.lines):
        total += sum(len(line.strip()) for line in lines[max(start - 1, reached) : end])
        reached = max(reached, end)
    return total
