"""Divide a context that is too large for one question, so that sections on one subject stay together."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from heapq import nlargest
from itertools import combinations, pairwise
from typing import NamedTuple

from total_recall_hook.errors import BadFileError
from total_recall_hook.markdown.document import Document
from total_recall_hook.text.words import split_words

MAX_BYTES = 100_000
"""The most text in one question. Far more would fit, but a reader has to compare all of it."""

_FILL = 0.8
"""How full a part is packed at first. The rest is for copies of related sections from other parts."""
_MIN_SECTIONS_IN_PART = 20
"""A section is cut if it is too long for this many to fit in a part."""
_TERMS = 40
"""How many of its rarest terms link a section to others."""
_COMMON_TERM = 40
"""A term in more sections than this links each only to the next, so that the work stays linear."""
_ADJACENT = 0.15
"""What two sections' cosine similarity gains if one follows the other."""

LinesByPath = dict[str, list[int]]


class _Chunk(NamedTuple):
    """A section, or a piece of a long one."""

    document: Document
    lines: tuple[int, ...]
    """They include the headings above it."""
    size: int


def divide(documents: Sequence[Document]) -> list[LinesByPath]:
    """Return the lines that each question is to show."""
    whole = {document.path: list(range(1, len(document.lines) + 1)) for document in documents}
    if sum(_size(document, whole[document.path]) for document in documents) <= MAX_BYTES:
        return [whole]
    sections = [section for document in documents for section in _sections(document)]
    links = _links(sections)
    parts = _packed(_clusters(sections, links), sections)
    _add_related(parts, sections, links)
    return [_lines(sections[number] for number in sorted(part)) for part in sorted(parts, key=min)]


def _size(document: Document, lines: Iterable[int]) -> int:
    return sum(len(f"{line}| {document.lines[line - 1]}\n".encode()) for line in lines)


def _sections(document: Document) -> Iterator[_Chunk]:
    try:
        levels = {heading.start: heading.level for heading in document.outline.headings}
    except BadFileError:
        levels = {}
    trail: list[int] = []
    lines: list[int] = []
    size = 0
    for line in range(1, len(document.lines) + 1):
        if lines and (line in levels or size > MAX_BYTES / _MIN_SECTIONS_IN_PART):
            yield _Chunk(document, tuple(lines), _size(document, lines))
            trail = [above for above in trail if levels[above] < levels.get(line, math.inf)]
            lines, size = list(trail), 0
        if line in levels:
            trail.append(line)
        lines.append(line)
        size += _size(document, [line])
    yield _Chunk(document, tuple(lines), _size(document, lines))


def _links(sections: Sequence[_Chunk]) -> list[tuple[int, int]]:
    """Return the pairs of sections that share rare words, by TF-IDF, the most similar first."""
    bags = [
        Counter(split_words(" ".join(document.lines[line - 1] for line in lines)))
        for document, lines, _ in sections
    ]
    spread = Counter(term for bag in bags for term in bag)
    holders = defaultdict[str, list[tuple[int, float]]](list)
    for number, bag in enumerate(bags):
        weights = {term: (1 + math.log(bag[term])) * math.log(len(bags) / spread[term]) for term in bag}
        length = math.hypot(*weights.values()) or 1
        for term in nlargest(_TERMS, (term for term in bag if spread[term] > 1), key=weights.__getitem__):
            holders[term].append((number, weights[term] / length))
    closeness = defaultdict[tuple[int, int], float](float)
    for held in holders.values():
        pairs = combinations(held, 2) if len(held) <= _COMMON_TERM else pairwise(held)
        for (one, a), (other, b) in pairs:
            closeness[one, other] += a * b
    for one, other in pairwise(range(len(sections))):
        if sections[one].document is sections[other].document:
            closeness[one, other] += _ADJACENT
    return sorted(closeness, key=lambda pair: (-round(closeness[pair], 6), pair))


def _clusters(sections: Sequence[_Chunk], links: Iterable[tuple[int, int]]) -> list[set[int]]:
    """Join linked sections while they fit in one part. Return the clusters, the largest first."""
    home = list(range(len(sections)))
    members = {number: {number} for number in home}
    sizes = [section.size for section in sections]
    for one, other in links:
        small, large = sorted((home[one], home[other]), key=sizes.__getitem__)
        if small != large and sizes[small] + sizes[large] <= _FILL * MAX_BYTES:
            sizes[large] += sizes[small]
            for number in members.pop(small):
                home[number] = large
                members[large].add(number)
    return [members[number] for number in sorted(members, key=lambda number: -sizes[number])]


def _packed(clusters: Iterable[set[int]], sections: Sequence[_Chunk]) -> list[set[int]]:
    """Put each cluster in the first part that has room for it."""
    parts: list[set[int]] = []
    sizes: list[int] = []
    for cluster in clusters:
        size = sum(sections[number].size for number in cluster)
        place = next((place for place, used in enumerate(sizes) if used + size <= _FILL * MAX_BYTES), None)
        if place is None:
            parts.append(cluster)
            sizes.append(size)
        else:
            parts[place] |= cluster
            sizes[place] += size
    return parts


def _add_related(parts: list[set[int]], sections: Sequence[_Chunk], links: Iterable[tuple[int, int]]) -> None:
    """Where linked sections are in different parts, copy one to the other's part while there is room."""
    home = {number: place for place, part in enumerate(parts) for number in part}
    room = [MAX_BYTES - sum(sections[number].size for number in part) for part in parts]
    for one, other in links:
        if other in parts[home[one]] or one in parts[home[other]]:
            continue
        place, guest = max((home[one], other), (home[other], one), key=lambda move: room[move[0]])
        if sections[guest].size <= room[place]:
            parts[place].add(guest)
            room[place] -= sections[guest].size


def _lines(sections: Iterable[_Chunk]) -> LinesByPath:
    lines = defaultdict[str, set[int]](set)
    for section in sections:
        lines[section.document.path].update(section.lines)
    return {path: sorted(numbers) for path, numbers in lines.items()}
