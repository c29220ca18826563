"""Each file in turn, from the most widely loaded, claims its copies in the rest."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from total_recall_hook.agents.generators import Origins
from total_recall_hook.checks.repeat.index import EmbeddingIndex, Neighbours, stretches
from total_recall_hook.checks.repeat.points import Points
from total_recall_hook.checks.repeat.runs import FEWEST_POINTS, Repeat, Side, repeats
from total_recall_hook.checks.view import View
from total_recall_hook.config.settings import Kind
from total_recall_hook.markdown.document import Document
from total_recall_hook.terminal import progress

_MOST_MISSES = 12
"""Of a file's neighbours, closest first. Without a limit, files from one template would cost all pairs."""


class Search:
    """A point is a copy only once, so that text in many files is not found for each pair of them."""

    def __init__(self, view: View, points: Callable[[Document], Points]) -> None:
        self._view, self._points = view, points
        self._origins = Origins(view.tree, view.texts)
        self._free: dict[str, NDArray[np.bool_]] = {}

    def copies(self, path: str, others: Iterable[str]) -> Iterator[Repeat]:
        """Of what the file says, in those `others` that can be loaded with it."""
        documents, misses = self._view.loading.instructions, 0
        for other in others:
            if misses == _MOST_MISSES or self._is_spent(path):
                return
            if not self._is_spent(other) and self._view.co_loaded.together(path, other):
                found = list(self._claim(self._points(documents[path]), self._points(documents[other])))
                misses += not found
                yield from found

    def _is_spent(self, path: str) -> bool:
        return path in self._free and int(self._free[path].sum()) < FEWEST_POINTS

    def _claim(self, kept: Points, copy: Points) -> Iterator[Repeat]:
        own, free = (self._free.setdefault(file.path, np.ones(len(file.all), bool)) for file in (kept, copy))
        for repeat in repeats(kept, copy, free):
            is_original = 2 * np.count_nonzero(own[repeat.kept.points]) > len(repeat.pairs)
            if not is_original or self._is_exempt(repeat.kept) or self._is_exempt(repeat.copy):
                continue
            if kept is copy or self._source(repeat.kept) != self._source(repeat.copy):
                free[repeat.copy.points] = False
                yield repeat

    def _is_exempt(self, side: Side) -> bool:
        return self._view.is_exempt("repeat", side.file.path, side.lines[0])

    def _source(self, side: Side) -> str:
        origin = self._origins.of(side.file.document, side.lines[0])
        return (origin and origin.path) or side.file.path


def in_order(view: View) -> list[str]:
    """The most widely loaded first, and among equals an overview before a rule."""
    groups = view.co_loaded.groups()
    ever = Counter(path for paths in groups.values() for path in paths)
    always = Counter(file.path for agent in groups for file in view.loading.context(agent))

    def rank(path: str) -> tuple[int, int, int, bool, str]:
        is_overview = view.loading.instructions[path].kind is Kind.OVERVIEW
        return -always[path], -ever[path], len(view.loading.folder(path)), not is_overview, path

    return sorted(ever, key=rank)


def search(
    view: View, index: EmbeddingIndex, paths: Sequence[str], near: Collection[str] = ()
) -> Iterator[Repeat]:
    """Yield the repeats among `paths`, which are `in_order`. With `near`, only around those files."""
    documents = [view.loading.instructions[path] for path in paths]
    found = {d.path: index.sketch(d) for d in progress(documents, len(documents), "repeat")}
    sketches = {path: sketch for path, sketch in found.items() if sketch is not None}
    if len(sketches) < len(found):
        sketches = {file.path: stretches(file.all, file.wordings) for file in map(index.points, documents)}
    if near:
        everyone = Neighbours(sketches)
        close = {other for path in near if len(sketches[path]) for other in everyone.of(sketches[path])}
        sketches = {path: sketch for path, sketch in sketches.items() if path in close}
    neighbours, claims = Neighbours(sketches), Search(view, index.points)
    for path in sketches:
        yield from claims.copies(path, [path, *neighbours.after(path)])
