"""Count the readings' votes, to find the conflicts that enough of them agree on."""

import math
import posixpath
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from total_recall_hook.audit.questions import Question, visible
from total_recall_hook.audit.quotes import QuoteFinder, side_of
from total_recall_hook.audit.readings import Quote, Reading
from total_recall_hook.checks.audit_evidence import Conflict, ConflictSide, Vote
from total_recall_hook.checks.view import View
from total_recall_hook.readers.protocol import MIN_SAMPLES, READINGS


class VoteCount(NamedTuple):
    conflicts: list[Conflict]
    unverified: int
    """How many claims had a quote that is not in its file."""


def count_votes(view: View, question: Question, readings: Sequence[Reading]) -> VoteCount:
    finder = cache(lambda path: QuoteFinder(question.documents[path]))

    @cache
    def side(quote: Quote) -> ConflictSide | None:
        path = _resolve_path(view, question, quote.path)
        passage = finder(path).find(quote) if path else None
        if not (path and passage):
            return None
        document = question.documents[path]
        return side_of(passage, document, view.statements.of(document))

    votes, unverified = [], 0
    for number, reading in enumerate(readings):
        for claim in reading:
            a, b = side(claim.a), side(claim.b)
            if a is None or b is None:
                unverified += 1
            elif _can_conflict(view, a, b):
                votes.append(Vote(min(a, b), max(a, b), visible(claim.reason), number))
    return VoteCount(list(_agreed(votes, len(readings))), unverified)


def _can_conflict(view: View, *sides: ConflictSide) -> bool:
    a, b = (side.passage for side in sides)
    is_exempt = any(view.is_exempt("conflict", passage.path, passage.line) for passage in (a, b))
    return not is_exempt and not a.overlaps(b) and view.co_loaded.together(a.path, b.path)


def _agreed(votes: Sequence[Vote], readings: int) -> Iterator[Conflict]:
    """Yield each conflict with enough votes.

    The narrowest quotes are counted first and then set aside, so that a wide one cannot join two conflicts.
    """
    needed = max(MIN_SAMPLES, math.ceil(readings * MIN_SAMPLES / READINGS))
    left = sorted(votes, key=_narrowest_first)
    while left:
        vote = left.pop(0)
        voters = {vote.reading, *(other.reading for other in left if vote.agrees(other))}
        if len(voters) >= needed:
            left = [other for other in left if not vote.agrees(other)]
            yield Conflict(vote, len(voters), readings)


def _narrowest_first(vote: Vote) -> tuple[int, int, Vote]:
    """Sort by the fewest lines, and then by the longest quotes."""
    lines = sum(side.last - side.first for side in vote.sides)
    return lines, -sum(len(side.passage.text) for side in vote.sides), vote


def _resolve_path(view: View, question: Question, given: str) -> str | None:
    """Return which of the question's files a reader means by a path, or None."""
    if not given and len(question.documents) == 1:
        return next(iter(question.documents))
    path = posixpath.normpath(given.replace("\\", "/")).removeprefix(f"{view.tree.root.as_posix()}/")
    names = (given, path, view.loading.inventory.real(path))
    return next((name for name in names if name in question.documents), None)
