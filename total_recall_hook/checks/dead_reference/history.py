"""When a path went, and where to."""

import posixpath
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from weakref import WeakKeyDictionary

from total_recall_hook.checks.dead_reference.places import Places
from total_recall_hook.checks.dead_reference.step import Step
from total_recall_hook.checks.view import View
from total_recall_hook.git.changes import staged_changes
from total_recall_hook.git.filters import checked_out
from total_recall_hook.git.history import Commit, History, read_files
from total_recall_hook.git.repo import GitError, Repo
from total_recall_hook.markdown.document import Document

_MOST_MOVES = 20
_ALPHANUMERIC = bytes(byte if bytes([byte]).isalnum() else ord(" ") for byte in range(256))
_searched: WeakKeyDictionary[Repo, dict[str, History]] = WeakKeyDictionary()
"""By tip. The project before a commit has the same history as the commit."""


@dataclass(frozen=True)
class Removal:
    path: str
    step: Step


class PathHistory:
    """The change alone, or with `whole` all of history too."""

    def __init__(self, view: View, places: Places, *, whole: bool) -> None:
        self._view, self._places, self._whole = view, places, whole
        self._texts: dict[tuple[Step, str], str] = {}

    def removal(self, path: str) -> Removal | None:
        """The last of a file, or of anything in a folder."""
        step = self._removals.get(posixpath.basename(path), {}).get(path)
        return Removal(path, step) if step else None

    def ending_in(self, tail: str) -> list[Removal]:
        """The latest first."""
        named = self._removals.get(posixpath.basename(tail), {})
        return [Removal(path, step) for path, step in named.items() if f"/{path}".endswith(f"/{tail}")]

    def names_in(self, text: str) -> list[str]:
        """The names of removed files and folders that the text has, whole or as part of something else."""
        by_word = self._names_by_word
        words = by_word.keys() & [b"", *_words(text)] if by_word else ()
        return [name for word in words for name in by_word[word] if name in text]

    def destination(self, removal: Removal) -> str | None:
        """Return what a file or folder is called now, after any number of moves, if that is certain."""
        if self._was_something_else(removal):
            return None
        for _ in range(_MOST_MOVES):
            new = removal.step.moved(removal.path)
            if new is None:
                break
            later = self._next_removal(removal, new)
            if later is None:
                return new if self._places.has(new) else None
            removal = later
        return None

    def tells_end(self, removal: Removal) -> str:
        """Return what became of a path that has no `destination`."""
        step, guess = removal.step, removal.step.paired(removal.path)
        is_alike = guess and bool(posixpath.splitext(guess)[1]) == bool(posixpath.splitext(removal.path)[1])
        if guess and is_alike and self._places.has(guess):
            return f"{step.tells('removed')}, perhaps in a move to `{guess}`"
        if step.is_past_rename_limit:
            return f"{step.tells('removed')}, perhaps in a move, which is past git's limit for finding one"
        return step.tells("removed")

    def _next_removal(self, move: Removal, new: str) -> Removal | None:
        """Find the later step that took the last of what arrived at `new`. The name may have been reused."""
        arrived = {new + path[len(move.path) :] for path in move.step.removed_under(move.path)}
        arrived &= move.step.changes.changed
        for step in reversed(self._steps):
            if step.age < move.step.age and arrived:
                arrived.difference_update(step.removed)
                if not arrived:
                    return Removal(new, step)
        return None

    def _was_something_else(self, removal: Removal) -> bool:
        """Return whether a text that names the path may mean what it held before its last removal.

        That is so for a file that took the name of a deleted one, and for a folder that had lost most of
        its files already.
        """
        path, last = removal.path, set(removal.step.removed_under(removal.path))
        older = [step for step in self._steps if step.age > removal.step.age]
        if path in last:
            born = next((step.age for step in older if path in step.added), None)
            return born is not None and any(step.age > born and path in step.removed for step in older)
        left: set[str] = set()
        for step in older:
            removed = step.removed_under(path)
            if removed and not any(new.startswith(f"{path}/") for new in step.added):  # Or they moved in it.
                left.update(removed)
        return len(left - last) > len(last)

    def former_names(self, path: str) -> Iterator[Removal]:
        """Of a file that is there, the latest first."""
        for step in self._steps:
            if path in step.added:
                if path not in step.changes.renamed:
                    return
                path = step.changes.renamed[path]
                yield Removal(path, step)

    def text_before(self, step: Step, document: Document) -> str:
        """What the file said just before `step`. Empty if it was not there, or the clone lacks it."""
        if not self._whole and self._view.change and document.path not in self._view.change.paths:
            return document.text
        if (step, document.path) not in self._texts:
            text = self._read(step, document.path, document.converted)
            for former in () if text else self.former_names(document.path):
                if former.step.age > step.age or (text := self._read(step, former.path, document.converted)):
                    break
            self._texts[step, document.path] = text
        return self._texts[step, document.path]

    def versions(self, paths: Collection[str]) -> Iterator[tuple[Step, str, bytes]]:
        """Each of `paths` as it was before each step that changed it, the latest first."""
        repo = self._view.repo
        if repo is None:
            return
        for step in self._pending:
            files = [
                (parent, path) for parent in step.parents for path in paths if path in step.changes.paths
            ]
            for (_, path), content in zip(files, read_files(repo, files), strict=True):
                if content is not None:
                    yield step, path, content
        for commit, path, content in self._history.versions(paths) if self._history else ():
            yield self._committed[commit], path, content

    def _read(self, step: Step, path: str, is_converted: bool) -> str:
        repo = self._view.repo
        contents = read_files(repo, [(parent, path) for parent in step.parents]) if repo else []
        if repo and is_converted and all(contents):
            contents = [checked_out(repo, f"{parent}:{path}", path) for parent in step.parents]
        return b"\n".join(filter(None, contents)).decode(errors="replace")

    @cached_property
    def _pending(self) -> list[Step]:
        view, steps = self._view, []
        if view.repo and view.change:
            steps.append(
                Step(
                    view.repo, view.tree, -2, view.change, "this commit" if view.committing else "this branch"
                )
            )
        if view.repo and self._whole and not view.committing and not view.commit:
            try:
                steps.append(Step(view.repo, view.tree, -1, staged_changes(view.repo), "a staged change"))
            except GitError:
                return steps
        return steps

    @cached_property
    def _history(self) -> History | None:
        view = self._view
        if view.repo is None or not self._whole:
            return None
        tip = view.commit or (view.change.parents[0] if view.change and view.committing else "HEAD")
        searched = _searched.setdefault(view.repo, {})
        if tip not in searched:
            searched[tip] = History(view.repo, tip, view.loading.instructions)
        return searched[tip]

    @cached_property
    def _committed(self) -> dict[Commit, Step]:
        repo, commits = self._view.repo, self._history.commits if self._history else []
        return (
            {commit: Step(repo, self._view.tree, age, commit) for age, commit in enumerate(commits)}
            if repo
            else {}
        )

    @cached_property
    def _steps(self) -> list[Step]:
        return [*self._pending, *self._committed.values()]

    @cached_property
    def _removals(self) -> dict[str, dict[str, Step]]:
        return _by_name(self._steps)

    @cached_property
    def _names_by_word(self) -> dict[bytes, list[str]]:
        """By the longest of each, so that a text need not be searched for every name of a long history."""
        names: dict[bytes, list[str]] = {}
        for name in self._removals:
            names.setdefault(max(_words(name), key=len, default=b""), []).append(name)
        return names


def _words(text: str) -> list[bytes]:
    """The runs of ASCII letters and digits."""
    return text.encode(errors="replace").translate(_ALPHANUMERIC).split()


def _by_name(steps: Iterable[Step]) -> dict[str, dict[str, Step]]:
    removals: dict[str, dict[str, Step]] = {}
    for step in steps:
        for path in sorted(step.removed):
            while path:
                folder, _, name = path.rpartition("/")
                if path in removals.setdefault(name, {}):
                    break
                removals[name][path] = step
                path = folder
    return removals
