"""Which passages of an unfocused file belong together."""

from collections.abc import Iterator, Sequence

import numpy as np

from total_recall_hook.embedding.embedder import Vectors
from total_recall_hook.readers.local.signals import kinship
from total_recall_hook.readers.local.space import likeness
from total_recall_hook.readers.local.survey import Survey

Group = tuple[int, ...]
"""Passages, by their place in the survey."""

_MOST_SUBJECTS = 12
_RELATED = 0.17
"""The mean likeness at which two groups of a grab bag's chapters are one subject."""
_FOREIGN = 0.115
"""A section that is no more like any other than this is a subject, however small its share."""
_LEAST_SHARE = 0.08
_LEAST_CHARACTERS = 150


def divide(survey: Survey, stray: tuple[int, int] | None) -> list[Group]:
    """At least two groups."""
    groups = _by_chapter(survey, stray)
    for island in _islands(survey) if survey.section_starts else ():
        rest = [tuple(n for n in group if n not in island) for group in groups]
        if len(groups) < _MOST_SUBJECTS and all(rest):
            groups = [*rest, tuple(island)]
    return groups


def _by_chapter(survey: Survey, stray: tuple[int, int] | None) -> list[Group]:
    """A `stray` stretch and the rest are divided further only where that is plain."""
    alike, starts = (
        survey.likeness,
        {*survey.chapter_starts, *(stray or ())} - {len(survey.passages)},
    )
    chapters = [tuple(run) for run in survey.runs(sorted(starts))]
    if not stray:
        return _cluster(survey, alike, chapters, _RELATED, 2)
    sides = [[run for run in chapters if (run[0] in range(*stray)) == inside] for inside in (False, True)]
    if survey.flat:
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
            foreign = (nearest.max(1) < _FOREIGN) & [
                group[0] > 0 for group in groups
            ]  # Not the introduction.
            stands = (large | foreign) & [_says_enough(survey, group) for group in groups]
            if stands.all() and len(groups) <= _MOST_SUBJECTS:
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


def _says_enough(survey: Survey, group: Sequence[int]) -> bool:
    """A remark is no subject, in a file that has more to say."""
    least = min(_LEAST_CHARACTERS, _LEAST_SHARE * survey.lengths.sum())
    return bool(survey.lengths[list(group)].sum() >= least)


def _islands(survey: Survey) -> Iterator[range]:
    """What has nothing in common with the rest: a subsection, or text at the end of a section."""
    members, nearest = survey.members(survey.section_starts), kinship(survey)
    unheaded = likeness(survey.bodies, survey.bags)  # The heading would tie any text to its section.
    to_sections = unheaded @ members.T / members.sum(1)
    for number, section in enumerate(survey.runs(survey.section_starts)):
        if number and nearest[number] < _FOREIGN and _says_enough(survey, section):
            yield section
            continue
        for head, tail in ((section[:size], section[size:]) for size in range(1, len(section))):
            to_head = unheaded[tail][:, head].mean(1)
            to_others = np.delete(to_sections[tail].mean(0), number)
            alone = max(to_head[0], to_head.mean(), *to_others) < _FOREIGN
            if alone and survey.lengths[tail].sum() >= 2 * _LEAST_CHARACTERS:
                yield tail
                break
