"""Count the readings' votes, to find the claims that enough of them agree on."""

import math
import posixpath
import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from total_recall_hook.audit.diff import DiffLine, Part
from total_recall_hook.audit.questions import Question, visible
from total_recall_hook.audit.quotes import QuoteFinder, side_of
from total_recall_hook.audit.readings import Quote, Reading
from total_recall_hook.checks.audit_evidence import Agreement, Side, Vote, letters
from total_recall_hook.checks.view import View
from total_recall_hook.readers.protocol import MIN_SAMPLES, READINGS

_SHORTEST_EVIDENCE = 8
"""A quote of less than a whole line of the diff needs this many letters."""


class VoteCount(NamedTuple):
    agreements: list[Agreement]
    unverified: int
    """How many claims had a quote that is not in its file."""


def count_votes(view: View, question: Question, readings: Sequence[Reading]) -> VoteCount:
    finder = cache(lambda path: QuoteFinder(question.documents[path]))

    @cache
    def side(quote: Quote) -> Side | None:
        path = _resolve_path(view, question, quote.path)
        passage = finder(path).find(quote) if path else None
        if not (path and passage):
            return None
        document = question.documents[path]
        return side_of(passage, document, view.statements.of(document))

    votes, unverified = [], 0
    for number, reading in enumerate(readings):
        for claim in reading:
            a, reason = side(claim.a), visible(claim.reason)
            evidence = _find_in_diff(question.diff, claim.b)
            if a and evidence and question.shows(a.passage.path, a.passage.line):
                suggestion = visible(" ".join(claim.suggestion.split()))
                votes.append(Vote((a,), reason, number, suggestion, evidence))
            elif a and not question.diff and (b := side(claim.b)):
                if _can_conflict(view, a, b):
                    votes.append(Vote((min(a, b), max(a, b)), reason, number))
            else:
                unverified += 1
    return VoteCount(list(_agreed(votes, len(readings))), unverified)


def _find_in_diff(diff: Sequence[Part], quote: Quote) -> tuple[str, int, str] | None:
    """Return the first changed line of a quote, if all its lines are in the diff of its file."""
    path = posixpath.normpath(quote.path)
    lines = [(part.path, line) for part in diff if path in (part.path, part.old_path) for line in part.lines]
    pieces = filter(letters, quote.text.split("\n"))
    matches = [[(path, line) for path, line in lines if _is_quote_of(piece, line)] for piece in pieces]
    changed = ((path, line.number, _describe(line)) for own in matches for path, line in own if line.loss)
    return next(changed, None) if all(matches) else None


def _describe(line: DiffLine) -> str:
    verb = {"-": "removed: ", "+": "added: "}.get(line.sign, "")
    return verb + visible(line.text).strip()


def _is_quote_of(quote: str, line: DiffLine) -> bool:
    """Return whether a quote is whole tokens of a line. Spaces and backticks may differ."""
    tokens, whole = (" ".join(re.findall(r"\w+|[^\s`]", visible(text))) for text in (quote, str(line)))
    is_enough = len(letters(quote)) >= min(_SHORTEST_EVIDENCE, len(letters(line.text)))
    return is_enough and f" {tokens} " in f" {whole} "


def _can_conflict(view: View, *sides: Side) -> bool:
    a, b = (side.passage for side in sides)
    is_exempt = any(view.is_exempt("conflict", passage.path, passage.line) for passage in (a, b))
    return not is_exempt and not a.overlaps(b) and view.co_loaded.together(a.path, b.path)


def _agreed(votes: Sequence[Vote], readings: int) -> Iterator[Agreement]:
    """Yield each claim with enough votes.

    The narrowest quotes are counted first and then set aside, so that a wide one cannot join two claims.
    """
    needed = max(MIN_SAMPLES, math.ceil(readings * MIN_SAMPLES / READINGS))
    left = sorted(votes, key=_narrowest_first)
    while left:
        vote = left.pop(0)
        voters = {vote.reading, *(other.reading for other in left if vote.agrees(other))}
        if len(voters) >= needed:
            left = [other for other in left if not vote.agrees(other)]
            yield Agreement(vote, len(voters), readings)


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
