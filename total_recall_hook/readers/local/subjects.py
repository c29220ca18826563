"""Which passages of an unfocused file belong together."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from total_recall_hook.readers.local.embedder import Vectors
from total_recall_hook.readers.local.stretches import overall_likeness
from total_recall_hook.readers.local.survey import Survey

Group = tuple[int, ...]
"""Passages, by their place in the survey."""

_MOST_SUBJECTS = 12
_RELATED = 0.17
"""The mean likeness at which two groups of a grab bag's chapters are one subject."""
_FOREIGN = 0.08
"""A chapter that is no more like any other than this is a subject, however small its share."""
_LEAST_SHARE = 0.08
_LEAST_CHARACTERS = 150


def divide(survey: Survey, stray: tuple[int, int] | None) -> list[Group]:
    """At least two groups. A `stray` stretch and the rest are divided further only where it is plain."""
    size, alike = len(survey.passages), overall_likeness(survey)
    if not stray:
        return _cluster(survey, alike, _runs(survey.chapter_starts, size), _RELATED, 2)
    chapters = _runs(sorted({*survey.chapter_starts, *stray} - {size}), size)
    sides = [[run for run in chapters if (run[0] in range(*stray)) == inside] for inside in (False, True)]
    if not survey.section_starts:
        return [sum(side, ()) for side in sides]
    return [group for side in sides for group in _cluster(survey, alike, side, _FOREIGN, 1)]


def line_ranges(survey: Survey, group: Group) -> tuple[tuple[int, int], ...]:
    """The group's lines, without the blank ones at the end of a range."""
    ranges: list[tuple[int, int]] = []
    for start, end in (survey.spans[number] for number in group):
        joined = ranges and start <= ranges[-1][1] + 1
        ranges.append((ranges.pop()[0] if joined else start, end))
    lines = survey.document.lines
    filled = ([n for n in range(start, end + 1) if lines[n - 1].strip()] for start, end in ranges)
    return tuple((numbers[0], numbers[-1]) for numbers in filled)


def _runs(starts: Sequence[int], size: int) -> list[Group]:
    return [tuple(range(start, end)) for start, end in pairwise([0, *starts, size])]


def _cluster(survey: Survey, alike: Vectors, groups: list[Group], related: float, fewest: int) -> list[Group]:
    """Average linkage. What is too slight to be a subject joins its nearest."""
    member = np.zeros((len(groups), len(alike)))
    for row, group in zip(member, groups, strict=True):
        row[list(group)] = survey.weights[list(group)]
    sums, sizes = member @ alike @ member.T, member.sum(1)
    nearest = sums / np.outer(sizes, sizes)
    least = _LEAST_SHARE * survey.weights.sum()
    while len(groups) > fewest:
        linkage = sums / np.outer(sizes, sizes)
        np.fill_diagonal(linkage, -np.inf)
        np.fill_diagonal(nearest, -np.inf)
        one, other = np.unravel_index(linkage.argmax(), linkage.shape)
        large = sizes >= least
        last_two = large.sum() == fewest and large[one] and large[other]  # Joined, they would leave scraps.
        if linkage[one, other] < related or last_two:
            stands = (large | (nearest.max(1) < _FOREIGN)) & [_can_stand(survey, group) for group in groups]
            if stands.all() and len(groups) <= _MOST_SUBJECTS * fewest // 2:
                break
            one = np.lexsort((sizes, stands))[0]
            other = linkage[one].argmax()
        sums[one] += sums[other]
        sums[:, one] += sums[:, other]
        nearest[one] = nearest[:, one] = np.maximum(nearest[one], nearest[other])
        sizes[one] += sizes[other]
        groups[one] = tuple(sorted(groups[one] + groups[other]))
        del groups[other]
        sums, nearest = (np.delete(np.delete(matrix, other, 0), other, 1) for matrix in (sums, nearest))
        sizes = np.delete(sizes, other)
    return groups


def _can_stand(survey: Survey, group: Group) -> bool:
    """An introduction is no subject, and nor is a remark in a file that has more to say."""
    if group[0] == 0 and survey.section_starts and group[-1] < survey.section_starts[0] and len(group) == 1:
        if survey.passages[0].heading == _title(survey):
            return False
    said = sum(len(survey.passages[number].text) for number in group)
    return said >= min(_LEAST_CHARACTERS, _LEAST_SHARE * sum(len(passage.text) for passage in survey.passages))


def _title(survey):
    from total_recall_hook.documents.passages import title
    return title(survey.document)
