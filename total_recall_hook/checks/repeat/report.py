"""One finding for a text and all its copies."""

import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby, pairwise

from total_recall_hook.agents.co_loading import CoLoadedFiles
from total_recall_hook.checks.finding import Finding, Place, Severity
from total_recall_hook.checks.repeat.points import words
from total_recall_hook.checks.repeat.runs import Repeat, Side
from total_recall_hook.terminal import count
from total_recall_hook.text.words import STOP_WORDS

_QUOTED = 60


def grouped(repeats: Iterable[Repeat]) -> Iterator[list[Repeat]]:
    """Those that copy the same stretch."""
    ordered = sorted(repeats, key=lambda repeat: (repeat.kept.file.path, repeat.kept.points[0]))
    for _, of_file in groupby(ordered, lambda repeat: repeat.kept.file.path):
        group: list[Repeat] = []
        end = 0
        for repeat in of_file:
            if group and repeat.kept.points[0] > end:
                yield group
                group = []
            group.append(repeat)
            end = max(end, repeat.kept.points[-1])
        yield group


def finding(
    group: Sequence[Repeat],
    rank: Callable[[Side], tuple[bool, ...]],
    co_loaded: CoLoadedFiles,
) -> Finding:
    """At the side with the highest `rank`, which among equals is the largest that is not to be kept."""
    kept = Side(group[0].kept.file, sorted({point for repeat in group for point in repeat.kept.points}))
    largest = sorted(group, key=lambda repeat: (-repeat.copy.tokens, repeat.copy.file.path))
    copies = [repeat.copy for repeat in largest]
    keeper = _keeper((kept, *copies), co_loaded)
    at = max((*copies, kept), key=lambda side: (rank(side), side is not keeper))
    shown = max(largest, key=lambda repeat: (repeat.copy is at, repeat.copy is keeper))
    other = _named(shown.copy if at is kept else shown.kept, at)
    closest = max(shown.pairs, key=lambda match: (round(match.closeness, 1), -match.copy))
    quote = at.file.texts[closest.kept if at is kept else closest.copy]
    more = f", like {count(len(copies) - 1, 'more place')}" if len(copies) > 1 else ""
    problem = (
        f'Says the same as {other}{more}: "{_clipped(quote)}" and {len(shown.pairs) - 1} more statements. '
        f"That wastes about {sum(copy.tokens for copy in copies):,} tokens."
    )
    places = (
        Place(side.file.path, "is the copy to keep" if side is keeper else "says it again", *side.lines)
        for side in sorted((kept, *copies), key=lambda side: side is not keeper)
        if side is not at
    )
    return Finding(
        "repeat",
        Severity.WARNING,
        at.file.path,
        problem,
        _advice(keeper, at, shown.copy if at is kept else kept),
        line=at.lines[0],
        last_line=at.lines[1],
        related=tuple(places),
        key=_key((kept, *copies)),
    )


def _keeper(sides: Sequence[Side], co_loaded: CoLoadedFiles) -> Side | None:
    """The first that is loaded wherever any other is, so that deleting the rest loses nothing."""
    widest = sides[0]
    for side in sides:
        if not co_loaded.contains(widest.file.path, side.file.path) and co_loaded.contains(
            side.file.path, widest.file.path
        ):
            widest = side
    return widest if all(co_loaded.contains(widest.file.path, side.file.path) for side in sides) else None


def _advice(keeper: Side | None, at: Side, named: Side) -> str:
    if keeper is None:
        return "No copy loads wherever the rest do, so move the text to a file that does."
    which = "this copy" if keeper is at else "that copy" if keeper is named else _named(keeper, at)
    return f"Keep {which}, and move into it what it lacks."


def _named(side: Side, at: Side) -> str:
    first, last = side.lines
    lines = f"{first}-{last}" if last > first else str(first)
    if side.file is at.file:
        return f"line{'s' * (last > first)} {lines}"
    return f"{side.file.path}:{lines}"


def _key(sides: Sequence[Side]) -> str:
    """Two words in a row that the most sides have, picked by hash: few edits touch just those."""
    counts = Counter(phrase for side in sides for phrase in _phrases(side))
    return min(counts, key=lambda p: (-counts[p], " " not in p, zlib.crc32(p.encode()), p), default="")


def _phrases(side: Side) -> set[str]:
    """With single words, for copies that share no more."""
    points = ([word for word in words(side.file.texts[n]) if word not in STOP_WORDS] for n in side.span)
    return {phrase for point in points for phrase in (*point, *map(" ".join, pairwise(point)))}


def _clipped(text: str) -> str:
    return text if len(text) <= _QUOTED else f"{text[: _QUOTED - 3].rstrip()}..."
