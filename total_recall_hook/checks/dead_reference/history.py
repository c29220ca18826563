"""When a path was removed, and where it went."""

import posixpath
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import cache, cached_property
from typing import NamedTuple
from weakref import WeakKeyDictionary

from total_recall_hook.checks.certainty import is_same_file, stem
from total_recall_hook.checks.dead_reference.files import ProjectFiles
from total_recall_hook.checks.view import View
from total_recall_hook.git.changes import RENAME_LIMIT, Changes, staged_changes
from total_recall_hook.git.history import changes_in, list_files, read_files, read_text, recent_commits
from total_recall_hook.git.repo import GitError, Repo
from total_recall_hook.markdown.document import Document
from total_recall_hook.snapshots.tree import Tree

_MOST_MOVES = 20
_MOST_VERSIONS = 300
_MOST_COMPARED = 50
"""If more files than this keep their names when a folder moves, the rest are not read."""
_ALPHANUMERIC = bytes(byte if bytes([byte]).isalnum() else ord(" ") for byte in range(256))
_Log = list[tuple[str, str, Changes]]
"""The id, the name and the changes of each commit, newest first. Renames have not been looked for."""
_logs: WeakKeyDictionary[Repo, dict[str, _Log]] = WeakKeyDictionary()
"""Each log that has been read, by its tip. The views of a commit and of its parent share one."""


class Step:
    """A `commit`, or else an uncommitted change whose result is `tree`. A newer step has a lower `age`."""

    def __init__(self, repo: Repo, tree: Tree, age: int, commit: str, name: str, listed: Changes) -> None:
        self.repo, self._tree, self.age, self.commit, self._name = repo, tree, age, commit, name
        self.listed, self.parents, self.removed = listed, listed.parents, listed.removed
        self.added: Collection[str] = listed.added if commit else listed.renamed
        self.title = f"Commit {name.split()[0]}" if commit else name.capitalize()
        self._folder_moved_to = cache(self._find_new_folder)
        self._is_same: dict[str, bool] = {}

    @cached_property
    def changes(self) -> Changes:
        """What it changed, with renames. To find those in a commit is slow, so `listed` has none."""
        may_rename = self.commit and self.added and self.removed
        return changes_in(self.repo, self.commit) if may_rename else self.listed

    @cached_property
    def likely_renames(self) -> dict[str, str]:
        """Map removed files to the new names that git pairs them with."""
        return {old: new for new, old in self.changes.renamed.items()}

    def describe(self, verb: str, new_name: str = "") -> str:
        """Return words such as "is moved by this commit to `x`"."""
        words = f"{'was' if self.commit else 'is'} {verb} by {self._name}"
        return f"{words} to `{new_name}`" if new_name else words

    def removed_under(self, folder: str) -> list[str]:
        return sorted(path for path in self.removed if path == folder or path.startswith(f"{folder}/"))

    def moved_to(self, path: str) -> str | None:
        """Return where it moved a file or a folder, if that is certain."""
        if path not in self.changes.removed:
            return self._folder_moved_to(path)
        if new := self._certain_renames([path]).get(path):
            return new
        folder, _, name = path.rpartition("/")
        new_folder = folder and self._folder_moved_to(folder)
        namesake, guess = f"{new_folder}/{name}", self.likely_renames.get(path)
        # Git pairs empty files and copies by chance, so only those may follow their folder against its guess.
        is_likely = guess == namesake or guess in self.changes.doubtful
        return namesake if new_folder and is_likely and namesake in self.changes.paths else None

    def _certain_renames(self, paths: Collection[str]) -> dict[str, str]:
        """Return the new name of each of `paths` that is certainly the same file."""
        changes, likely = self.changes, self.likely_renames
        pairs = {old: likely[old] for old in paths if old in likely and likely[old] not in changes.doubtful}
        # An `__init__.py` that holds only a licence header is the same in every package.
        unproven = [old for old, new in pairs.items() if new in changes.edited or stem(new).startswith("_")]
        unread = [old for old in unproven[:_MOST_COMPARED] if old not in self._is_same]
        befores = read_files(self.repo, [(self.parents[0], old) for old in unread])
        afters = self.read_after([pairs[old] for old in unread])
        for old, before, after in zip(unread, befores, afters, strict=True):
            self._is_same[old] = bool(before and after and is_same_file(old, before, pairs[old], after))
        return {old: new for old, new in pairs.items() if self._is_same.get(old, True)}

    def text_before(self, path: str, is_converted: bool) -> str:
        return read_text(self.repo, [(parent, path) for parent in self.parents], is_converted=is_converted)

    def read_after(self, paths: Collection[str]) -> list[bytes | None]:
        """Return what each file held after this step, or None where this clone cannot tell."""
        if self.commit:
            return read_files(self.repo, [(self.commit, path) for path in paths])
        contents = read_available(self._tree, [path for path in paths if path in self._tree.paths])
        return [contents.get(path) for path in paths]

    def _find_new_folder(self, folder: str) -> str | None:
        """Return the one new folder that took most of a folder's files. To join an old one is no move."""
        files = self.removed_under(folder)
        moved = [(new, old.removeprefix(folder)) for old, new in self._certain_renames(files).items()]
        homes = {new.removesuffix(rest) for new, rest in moved if new.endswith(rest)}
        home = homes.pop() if len(homes) == 1 else None
        if not home or not all(new.startswith(f"{home}/") for new, _ in moved):
            return None
        arrived = sum(home + path.removeprefix(folder) in self.changes.changed for path in files)
        if 2 * arrived <= len(files) or list_files(self.repo, self.parents[0], [home]):
            return None
        return home


class Removal(NamedTuple):
    """A path that a step removed. For a folder, the step removed something in it."""

    path: str
    step: Step


class PathHistory:
    """The removals in a view's change, and with `whole` those in all of history too."""

    def __init__(self, view: View, *, whole: bool) -> None:
        self._view, self.files, self._whole = view, view.once(ProjectFiles), whole
        self._texts: dict[tuple[Step, str], str] = {}

    def removal(self, *paths: str) -> Removal | None:
        """Return the latest removal of the first of `paths` that was ever removed."""
        for path in paths:
            if step := self._removals.get(posixpath.basename(path), {}).get(path):
                return Removal(path, step)
        return None

    def ending_in(self, tail: str) -> list[Removal]:
        """Return the removals of paths that end in `tail`, the latest first."""
        named = self._removals.get(posixpath.basename(tail), {})
        return [Removal(path, step) for path, step in named.items() if f"/{path}".endswith(f"/{tail}")]

    def names_in(self, text: str) -> list[str]:
        """Return the names of removed files and folders that occur in a text."""
        by_word = self._names_by_word
        words = by_word.keys() & [b"", *_words(text)] if by_word else ()
        return [name for word in words for name in by_word[word] if name in text]

    def destination(self, removal: Removal) -> str | None:
        """Return what a file or folder is called now, after any number of moves, if that is certain."""
        if self._was_something_else(removal):
            return None
        for _ in range(_MOST_MOVES):
            new = removal.step.moved_to(removal.path)
            if new is None:
                break
            later = self._next_removal(removal, new)
            if later is None:
                return new if self.files.has(new) else None
            removal = later
        return None

    def describe_fate(self, removal: Removal) -> str:
        """Return words for where a path went, or for its loss if that is not certain."""
        new = self.destination(removal)
        return removal.step.describe("moved", new) if new else self.describe_loss(removal)

    def describe_loss(self, removal: Removal) -> str:
        """Return words for what became of a path that has no `destination`."""
        path, step = removal
        removed, guess = step.describe("removed"), step.likely_renames.get(path)
        if guess and _has_extension(guess) == _has_extension(path) and self.files.has(guess):
            return f"{removed}, perhaps in a move to `{guess}`"
        if (len(step.removed) - len(step.likely_renames)) * len(step.changes.added) > RENAME_LIMIT**2:
            return f"{removed}, perhaps in a move, which is past git's limit for finding one"
        return removed

    def removed_files(self) -> list[str]:
        """Return every file that some step removed, the latest first."""
        return [path for step in self._steps for path in step.removed]

    def former_names(self, path: str) -> Iterator[Removal]:
        """Yield the earlier names of a file that still exists, the latest first."""
        for step in self._steps:
            if path in step.added:
                if path not in step.changes.renamed:
                    return
                path = step.changes.renamed[path]
                yield Removal(path, step)

    def text_before(self, step: Step, document: Document) -> str:
        """Return what a file said just before a step, or "" if it was not there or the clone lacks it."""
        if not self._whole and self._view.change and document.path not in self._view.change.paths:
            return document.text
        if (step, document.path) not in self._texts:
            text = step.text_before(document.path, document.converted)
            formers = self.former_names(document.path)
            while not text and (former := next(formers, None)) and former.step.age <= step.age:
                text = step.text_before(former.path, document.converted)
            self._texts[step, document.path] = text
        return self._texts[step, document.path]

    def versions(self, paths: frozenset[str]) -> Iterator[tuple[Step, str, bytes]]:
        """Yield each of `paths` as it was before each step that changed it, the latest first."""
        changed = ((step, path) for step in self._steps for path in sorted(step.listed.paths & paths))
        wanted = [(step, parent, path) for step, path in changed for parent in step.parents]
        if self._whole:
            del wanted[_MOST_VERSIONS:]
        files = [(parent, path) for _, parent, path in wanted]
        contents = read_files(self._view.repo, files) if self._view.repo else []
        for (step, _, path), content in zip(wanted, contents, strict=True):
            if content is not None:
                yield step, path, content

    def _next_removal(self, move: Removal, new: str) -> Removal | None:
        """Return the later step that took the last of what arrived at `new`, a name that may be reused."""
        arrived = {new + path.removeprefix(move.path) for path in move.step.removed_under(move.path)}
        arrived &= move.step.changes.changed
        for step in reversed(self._steps[: move.step.age]):
            if arrived and arrived.issubset(step.removed):
                return Removal(new, step)
            arrived.difference_update(step.removed)
        return None

    def _was_something_else(self, removal: Removal) -> bool:
        """Return whether a text that names the path may mean what it held before its last removal.

        That is so for a file that took the name of a deleted one, and for a folder that had lost most of
        its files already.
        """
        path, last = removal.path, set(removal.step.removed_under(removal.path))
        older = self._steps[removal.step.age + 1 :]
        if path in last:
            born = next((step.age for step in older if path in step.added), None)
            return born is not None and any(path in step.removed for step in self._steps[born + 1 :])
        lost: set[str] = set()
        for step in older:
            removed = step.removed_under(path)
            if removed and not any(new.startswith(f"{path}/") for new in step.added):  # Or they moved in it.
                lost.update(removed)
        return len(lost - last) > len(last)

    @cached_property
    def _steps(self) -> list[Step]:
        """Return the steps, newest first, so that the `age` of each is its index."""
        view = self._view
        if view.repo is None:
            return []
        sources: _Log = []
        if view.change:
            sources.append(("", "this commit" if view.committing else "this branch", view.change))
        if self._whole and not view.committing and not view.commit:
            with suppress(GitError):
                sources.append(("", "a staged change", staged_changes(view.repo)))
        if self._whole:
            tip = view.commit or (view.change.parents[0] if view.change and view.committing else "HEAD")
            logs = _logs.setdefault(view.repo, {})
            if tip not in logs:
                logs[tip] = list(_read_log(view.repo, tip, view.loading.instructions))
            sources += logs[tip]
        return [Step(view.repo, view.tree, age, *source) for age, source in enumerate(sources)]

    @cached_property
    def _removals(self) -> dict[str, dict[str, Step]]:
        """Return the step that last removed each file or folder, by base name and then by path."""
        removals: dict[str, dict[str, Step]] = {}
        for step in self._steps:
            for path in sorted(step.removed):
                while path:
                    folder, _, name = path.rpartition("/")
                    if path in removals.setdefault(name, {}):
                        break
                    removals[name][path] = step
                    path = folder
        return removals

    @cached_property
    def _names_by_word(self) -> dict[bytes, list[str]]:
        """Index the removed names by their longest word, to spare searching each text for all of them."""
        names: dict[bytes, list[str]] = {}
        for name in self._removals:
            names.setdefault(max(_words(name), key=len, default=b""), []).append(name)
        return names


def read_available(tree: Tree, paths: Collection[str]) -> dict[str, bytes]:
    """Return the content of each file that can be read, which in a partial clone may be none."""
    try:
        return {path: content for path, content in tree.read(paths).items() if isinstance(content, bytes)}
    except GitError:
        return {}


def _read_log(repo: Repo, tip: str, files: Collection[str]) -> Iterator[tuple[str, str, Changes]]:
    for commit, edits in recent_commits(repo, tip, files).items():
        changed = {edit.path for edit in edits if edit.after}
        added = {edit.path for edit in edits if not edit.before}
        removed = {edit.path for edit in edits if not edit.after}
        listed = Changes(changed, removed=removed, added=added, parents=(f"{commit.id}^",))
        yield commit.id, f"{commit.short} ({commit.date})", listed


def _words(text: str) -> list[bytes]:
    """Return the runs of ASCII letters and digits. A regular expression would be several times slower."""
    return text.encode(errors="replace").translate(_ALPHANUMERIC).split()


def _has_extension(path: str) -> bool:
    return bool(posixpath.splitext(path)[1])
