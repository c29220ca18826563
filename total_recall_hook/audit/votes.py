"""Which conflicts the readings of one question converge on."""

import math
import posixpath
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from total_recall_hook.audit.prompt import visible
from total_recall_hook.audit.questions import Question
from total_recall_hook.audit.quotes import Finder
from total_recall_hook.audit.readings import Quote, Reading
from total_recall_hook.audit.sides import side_of
from total_recall_hook.checks.audit_evidence import Conflict, Side, Vote
from total_recall_hook.checks.view import View
from total_recall_hook.readers.protocol import MIN_SAMPLES, READINGS


class Tally(NamedTuple):
    conflicts: list[Conflict]
    unverified: int
    """How many claims had a quote that is not in its file."""


def tally(view: View, question: Question, readings: Sequence[Reading]) -> Tally:
    finder = cache(lambda path: Finder(question.documents[path]))

    @cache
    def side(quote: Quote) -> Side | None:
        path = _path(view, question, quote.path)
        if not path or not (passage := finder(path).find(quote)):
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
    return Tally(list(_converged(votes, len(readings))), unverified)


def _can_conflict(view: View, *sides: Side) -> bool:
    a, b = (side.passage for side in sides)
    is_exempt = any(view.is_exempt("conflict", passage.path, passage.line) for passage in (a, b))
    return not is_exempt and not a.overlaps(b) and view.co_loaded.together(a.path, b.path)


def _converged(votes: Sequence[Vote], readings: int) -> Iterator[Conflict]:
    """The narrowest quotes are tried first, and then set aside, so that a wide one cannot join two faults."""
    needed = max(MIN_SAMPLES, math.ceil(readings * MIN_SAMPLES / READINGS))
    left = sorted(votes, key=lambda v: (v.a.last - v.a.first + v.b.last - v.b.first, -len(_quotes(v)), v))
    while left:
        vote = left.pop(0)
        if (count := len({vote.reading, *(other.reading for other in left if vote.agrees(other))})) >= needed:
            left = [other for other in left if not vote.agrees(other)]
            yield Conflict(vote, count, readings)


def _quotes(vote: Vote) -> str:
    return vote.a.passage.text + vote.b.passage.text


def _path(view: View, question: Question, given: str) -> str | None:
    if not given and len(question.documents) == 1:
        return next(iter(question.documents))
    path = posixpath.normpath(given.replace("\\", "/")).removeprefix(f"{view.tree.root.as_posix()}/")
    names = (given, path, view.loading.inventory.real(path))
    return next((name for name in names if name in question.documents), None)
