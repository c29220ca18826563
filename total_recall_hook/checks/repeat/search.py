"""Search files for repeats. Each in turn, from the most widely loaded, finds its copies in the rest."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import filterfalse

import numpy as np

from total_recall_hook.checks.repeat.files import ComparedFile, best_cosines
from total_recall_hook.checks.repeat.matching import FEWEST_STATEMENTS, Excerpt, Repeat, repeats
from total_recall_hook.checks.repeat.pairing import candidate_runs
from total_recall_hook.checks.view import View
from total_recall_hook.config.settings import Kind
from total_recall_hook.terminal import progress

_NEIGHBOUR_COSINE = 0.33
"""Two files are compared only if a chunk of one shares this much with a chunk of the other."""
_MOST_MISSES = 12
"""A search ends after so many neighbours with no copy, or files from one template would cost all pairs."""


def widest_first(view: View) -> list[str]:
    """Return the files that can load, the most widely loaded first, and among equals an overview first."""
    groups = view.co_loaded.groups()
    ever = Counter(path for paths in groups.values() for path in paths)
    always = Counter(file.path for agent in groups for file in view.loading.context(agent))

    def rank(path: str) -> tuple[int, int, int, bool, str]:
        is_overview = view.loading.instructions[path].kind is Kind.OVERVIEW
        return -always[path], -ever[path], len(view.loading.folder(path)), not is_overview, path

    return sorted(ever, key=rank)


def search(view: View, paths: Sequence[str], near: Collection[str] | None) -> Iterator[Repeat]:
    """Yield the repeats among `paths`, which are `widest_first`. With `near`, look only around those."""
    files = [ComparedFile(view.loading.instructions[path], view.statements) for path in paths]
    files = [file for file in files if file.statements]
    index = _ChunkIndex(view, files)
    originals = files if near is None else index.connected([file for file in files if file.path in near])
    finder = _CopyFinder(view, files)
    for original in progress(originals, len(originals), "repeat"):
        yield from finder.copies(original, index.neighbours(original, only_later=True))


class _ChunkIndex:
    """Finds the files that share enough wording with a file, and load with it."""

    def __init__(self, view: View, files: Sequence[ComparedFile]) -> None:
        self._view, self._files = view, files
        self._positions = {file: position for position, file in enumerate(files)}
        chunks = [file.chunk_vectors for file in files]
        self._starts = np.cumsum([0, *map(len, chunks)])
        self._all = np.concatenate(chunks or [np.zeros((0, 0), np.float32)])

    def neighbours(self, file: ComparedFile, *, only_later: bool = False) -> Iterator[ComparedFile]:
        """Yield the file itself, and then the others that are close to it, closest first."""
        yield file
        first = self._positions[file] if only_later else 0
        cosines = best_cosines(self._all[self._starts[first] :], among=file.chunk_vectors)
        by_file = np.maximum.reduceat(cosines, self._starts[first:-1] - self._starts[first]).round(3)
        order = np.argsort(-by_file, kind="stable")[: np.count_nonzero(by_file >= _NEIGHBOUR_COSINE)]
        for other in (self._files[first + number] for number in order.tolist()):
            if other is not file and self._view.co_loaded.together(file.path, other.path):
                yield other

    def connected(self, wanted: Sequence[ComparedFile]) -> list[ComparedFile]:
        """Return the wanted files and those that a chain of possible repeats joins to them, in order.

        Every neighbour of a wanted file is tried, since any might hold its original.
        """
        found, waiting = set(wanted), list(wanted)
        while waiting and len(found) < len(self._files):
            file, misses = waiting.pop(), 0
            for other in filterfalse(found.__contains__, self.neighbours(file)):
                original, copy = sorted((file, other), key=self._positions.__getitem__)
                if any(candidate_runs(original, copy, np.ones(len(copy.texts), bool))):
                    found.add(other)
                    waiting.append(other)
                    continue
                misses += 1
                if misses == _MOST_MISSES and file not in wanted:
                    break
        return [file for file in self._files if file in found]


class _CopyFinder:
    """A statement is free until it is found to be a copy, so that a text is not reported for each pair."""

    def __init__(self, view: View, files: Iterable[ComparedFile]) -> None:
        self._view = view
        self._free = {file: np.ones(len(file.statements), bool) for file in files}

    def copies(self, original: ComparedFile, others: Iterable[ComparedFile]) -> Iterator[Repeat]:
        """Yield the copies of a file's text in the `others`."""
        misses = 0
        for other in others:
            if misses == _MOST_MISSES or self._is_all_copied(original):
                return
            if not self._is_all_copied(other):
                found = list(self._compare(original, other))
                if not found:
                    misses += 1
                yield from found

    def _is_all_copied(self, file: ComparedFile) -> bool:
        return int(self._free[file].sum()) < FEWEST_STATEMENTS

    def _compare(self, original: ComparedFile, copy: ComparedFile) -> Iterator[Repeat]:
        for repeat in repeats(original, copy, self._free[copy]):
            is_copy_itself = self._free[original][repeat.original.indexes].mean() <= 0.5
            if not (is_copy_itself or self._is_exempt(repeat.original) or self._is_exempt(repeat.copy)):
                self._free[copy][repeat.copy.indexes] = False
                yield repeat

    def _is_exempt(self, excerpt: Excerpt) -> bool:
        view, file, line = self._view, excerpt.file, excerpt.lines[0]
        return view.is_exempt("repeat", file.path, line) or bool(view.origins.of(file.document, line))
