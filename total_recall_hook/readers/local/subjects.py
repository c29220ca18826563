"""Divide the passages of an unfocused file into subjects."""

from collections.abc import Iterator, Sequence

import numpy as np

from total_recall_hook.readers.local.embedded_file import EmbeddedFile
from total_recall_hook.readers.local.features import nearest_section
from total_recall_hook.readers.local.space import similarity

Group = tuple[int, ...]
"""The numbers of some passages."""

_MAX_SUBJECTS = 12
_RELATED = 0.17
"""Two groups of a grab bag's chapters are one subject from this mean similarity up."""
_UNRELATED = 0.115
"""A section that is less similar than this to every other is a subject, however small its share."""
_MIN_SHARE = 0.08
_MIN_CHARACTERS = 150


def divide(file: EmbeddedFile, stray: tuple[int, int] | None) -> list[Group]:
    """Return at least two groups of passages. `stray` is the range that is known not to belong, if any."""
    groups = _by_chapter(file, stray)
    if not file.section_starts:
        return groups
    for outlier in _outliers(file):
        rest = [tuple(n for n in group if n not in outlier) for group in groups]
        if len(groups) < _MAX_SUBJECTS and all(rest):
            groups = [*rest, tuple(outlier)]
    return groups


def _by_chapter(file: EmbeddedFile, stray: tuple[int, int] | None) -> list[Group]:
    """Cluster the chapters. A `stray` range and the rest are divided further only if clearly mixed."""
    starts = {*file.chapter_starts, *(stray or ())} - {len(file.passages)}
    chapters = [tuple(run) for run in file.runs(sorted(starts))]
    if not stray:
        return _cluster(file, chapters, _RELATED, 2)
    sides = [[run for run in chapters if (run[0] in range(*stray)) == inside] for inside in (False, True)]
    if file.is_flat:
        return [sum(side, ()) for side in sides]
    return [group for side in sides for group in _cluster(file, side, _UNRELATED, 1)]


def line_ranges(file: EmbeddedFile, group: Group) -> tuple[tuple[int, int], ...]:
    """Return a group's lines, without the blank ones at either end of a range."""
    ranges: list[tuple[int, int]] = []
    for start, end in (file.spans[number] for number in group):
        if ranges and start <= ranges[-1][1] + 1:
            start, _ = ranges.pop()
        ranges.append((start, end))
    lines = file.document.lines
    filled = ([n for n in range(start, end + 1) if lines[n - 1].strip()] for start, end in ranges)
    return tuple((numbers[0], numbers[-1]) for numbers in filled)


def _cluster(file: EmbeddedFile, groups: list[Group], related: float, fewest: int) -> list[Group]:
    """Merge groups by average linkage while they are `related`, and then those too small to be a subject."""
    member = np.zeros((len(groups), len(file.passages)))
    for row, group in zip(member, groups, strict=True):
        row[list(group)] = file.weights[list(group)]
    sums, sizes = member @ file.similarity @ member.T, member.sum(1)
    nearest = sums / np.outer(sizes, sizes)
    least = _MIN_SHARE * file.weights.sum()
    while len(groups) > fewest:
        linkage = sums / np.outer(sizes, sizes)
        np.fill_diagonal(linkage, -np.inf)
        np.fill_diagonal(nearest, -np.inf)
        one, other = np.unravel_index(linkage.argmax(), linkage.shape)
        large = sizes >= least
        last_two = large.sum() == fewest and large[one] and large[other]  # Joined, they would leave scraps.
        if linkage[one, other] < related or last_two:
            after_introduction = [group[0] > 0 for group in groups]
            unrelated = (nearest.max(1) < _UNRELATED) & after_introduction
            is_subject = (large | unrelated) & [_is_long_enough(file, group) for group in groups]
            if is_subject.all() and len(groups) <= _MAX_SUBJECTS:
                break
            one = np.lexsort((sizes, is_subject))[0]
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


def _is_long_enough(file: EmbeddedFile, group: Sequence[int]) -> bool:
    """Return False for a mere remark in a longer file."""
    least = min(_MIN_CHARACTERS, _MIN_SHARE * file.lengths.sum())
    return bool(file.lengths[list(group)].sum() >= least)


def _outliers(file: EmbeddedFile) -> Iterator[range]:
    """Yield the subsections, and the ends of sections, that have nothing in common with the rest."""
    members, nearest = file.members(file.section_starts), nearest_section(file)
    unheaded = similarity(file.bodies, file.bags)  # The heading would tie any text to its section.
    to_sections = unheaded @ members.T / members.sum(1)
    for number, section in enumerate(file.runs(file.section_starts)):
        if number and nearest[number] < _UNRELATED and _is_long_enough(file, section):
            yield section
            continue
        for size in range(1, len(section)):
            head, tail = section[:size], section[size:]
            to_head = unheaded[tail][:, head].mean(1)
            to_others = np.delete(to_sections[tail].mean(0), number)
            alone = max(to_head[0], to_head.mean(), *to_others) < _UNRELATED
            if alone and file.lengths[tail].sum() >= 2 * _MIN_CHARACTERS:
                yield tail
                break
