"""Find the repeats in a project, or those around a commit, and tell which of them a change caused."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from total_recall_hook.checks.finding import Finding
from total_recall_hook.checks.repeat.fresh import Fresh, NewlyCoLoaded, fresh_points
from total_recall_hook.checks.repeat.index import EmbeddingIndex
from total_recall_hook.checks.repeat.points import words
from total_recall_hook.checks.repeat.report import finding, grouped
from total_recall_hook.checks.repeat.runs import FEWEST_POINTS, Repeat, Side
from total_recall_hook.checks.repeat.search import in_order, search
from total_recall_hook.checks.view import View
from total_recall_hook.terminal import count, tell

_CHARACTERS_IN_HOOK = 200_000
"""How much text the hook compares. With an empty cache, the model takes about five seconds for that."""


def find(view: View) -> Iterator[Finding]:
    return (found for found, _ in view.once(_repeats).values())


def is_new(found: Finding, view: View) -> bool:
    """Return whether the change wrote three of the repeated statements, or made the files load together."""
    fresh, co_loading = view.once(_fresh), view.once(NewlyCoLoaded)
    _, group = view.once(_repeats)[found.path, found.line, found.key]
    return any(
        _is_fresh(repeat, fresh) or co_loading.are_new(repeat.kept.file.path, repeat.copy.file.path)
        for repeat in group
    )


def _repeats(view: View) -> dict[tuple[str, int, str], tuple[Finding, list[Repeat]]]:
    """Return each finding with the repeats that it stands for, by its place and its key."""
    if not (view.once(_changed) if view.change else view.loading.instructions):
        return {}
    fresh = view.once(_fresh)

    def rank(side: Side) -> tuple[bool, bool, bool]:
        """Put a finding in a file that was asked for, and there at what is new."""
        path = side.file.path
        return view.wants(path), len(_fresh_in(side, fresh)) >= FEWEST_POINTS, path in fresh

    repeats = _around_commit(view) if view.committing else search(view, view.once(_index), in_order(view))
    found = ((finding(group, rank, view.co_loaded), group) for group in grouped(repeats))
    return {(one.path, one.line, one.key): (one, group) for one, group in found}


def _around_commit(view: View) -> Iterable[Repeat]:
    """Search only if the commit can have caused a repeat, and only in the files that can load with it."""
    fresh, documents = view.once(_fresh), view.loading.instructions
    grown = {path for path, texts in fresh.items() if len(texts) >= FEWEST_POINTS}
    grown |= view.once(NewlyCoLoaded).newcomers
    skipped = set(view.once(_changed)) - fresh.keys()
    order = in_order(view) if grown or skipped else []
    near = [path for path in order if path in grown]
    others = [p for p in order if p not in grown and any(view.co_loaded.together(own, p) for own in near)]
    compared = _within_limit(view, [*near, *others])
    if len(compared) < len(near) + len(others):
        new = {pair for p in near for text in fresh.get(p) or [documents[p].text] for pair in _pairs(text)}
        others.sort(key=lambda path: -len(new & _pairs(documents[path].text)))
        compared = _within_limit(view, [*near, *others])
    if left_out := skipped.intersection(order).union(near, others).difference(compared):
        files = count(len(left_out), "file")
        tell(f"`repeat` left out {files} to keep the commit quick. `total-recall lint` compares them all.")
    near = [path for path in near if path in compared]
    return search(view, view.once(_index), [p for p in order if p in compared], near) if near else ()


def _within_limit(view: View, paths: Sequence[str]) -> list[str]:
    """Return the files that the hook has room for. The limit is on size, so that no cache can change it."""
    if not view.committing or view.config.may_be_error("repeat"):
        return list(paths)
    room, chosen = _CHARACTERS_IN_HOOK, []
    for path in paths:
        if (size := len(view.loading.instructions[path].text)) <= room:
            room -= size
            chosen.append(path)
    return chosen


def _index(view: View) -> EmbeddingIndex:
    return EmbeddingIndex(view.statements)


def _changed(view: View) -> list[str]:
    return sorted(view.change.changed & view.loading.instructions.keys()) if view.change else []


def _fresh(view: View) -> Fresh:
    paths = _within_limit(view, view.once(_changed))
    return fresh_points(view, view.change, paths, view.once(_index)) if view.change else {}


def _is_fresh(repeat: Repeat, fresh: Fresh) -> bool:
    kept, copy = _fresh_in(repeat.kept, fresh), _fresh_in(repeat.copy, fresh)
    return sum(pair.kept in kept or pair.copy in copy for pair in repeat.pairs) >= FEWEST_POINTS


def _fresh_in(side: Side, fresh: Fresh) -> set[int]:
    return {point for point in side.points if side.file.texts[point] in fresh.get(side.file.path, ())}


def _pairs(text: str) -> set[tuple[str, str]]:
    return set(pairwise(words(text)))
