"""When a path went, and where to."""

import posixpath
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from weakref import WeakKeyDictionary

from total_recall_hook.checks.dead_reference.places import Places
from total_recall_hook.checks.view import View
from total_recall_hook.documents.document import Document
from total_recall_hook.git.changes import Changes, staged_changes
from total_recall_hook.git.history import Commit, History, changes_in, files_under, read_files
from total_recall_hook.git.repo import GitError, Repo

_MOST_MOVES = 20
_ALPHANUMERIC = bytes(byte if bytes([byte]).isalnum() else ord(" ") for byte in range(256))
_searched: WeakKeyDictionary[Repo, dict[str, History]] = WeakKeyDictionary()
"""By tip. The project before a commit has the same history as the commit."""


class Step:
    """A commit, or a change that is not one yet."""

    def __init__(self, repo: Repo, age: int, what: Commit | Changes, name: str = "") -> None:
        self._repo, self.age, self._what = repo, age, what
        self.is_pending = isinstance(what, Changes)
        self.removed: Collection[str] = what.removed
        self.parents: tuple[str, ...]
        self.added: Collection[str]
        if isinstance(what, Changes):
            self.name, self.parents, self.added = name, what.parents, what.renamed
        else:
            self.name, self.parents, self.added = f"{what.short} ({what.date})", (f"{what.id}^",), what.added
        self._folder_moves: dict[str, str | None] = {}

    @cached_property
    def changes(self) -> Changes:
        if isinstance(self._what, Changes):
            return self._what
        may_rename = self.added and self.removed
        return (
            changes_in(self._repo, self._what.id)
            if may_rename
            else Changes(set(self.added), removed=set(self.removed))
        )

    def tells(self, verb: str, place: str = "") -> str:
        """As in "is moved by this commit to `x`"."""
        return f"{'is' if self.is_pending else 'was'} {verb} by {self.name}" + (place and f" to `{place}`")

    def paired(self, path: str) -> str | None:
        """The file that git takes for its new name."""
        return self._moves.get(path)

    def moved(self, path: str) -> str | None:
        """Where it took a file or a folder, if that is certain."""
        if path not in self.changes.removed:
            return self._moved_folder(path)
        new = self.paired(path)
        if new is not None and new not in self.changes.doubtful:
            return new
        folder, _, name = path.rpartition("/")
        new_folder = folder and self._moved_folder(folder)
        return f"{new_folder}/{name}" if new_folder and f"{new_folder}/{name}" in self.changes.paths else None

    @cached_property
    def _moves(self) -> dict[str, str]:
        return {old: new for new, old in self.changes.renamed.items()}

    def _moved_folder(self, folder: str) -> str | None:
        """Most of its files went to one new folder. Into one that was there, they were only merged."""
        if folder not in self._folder_moves:
            files = [path for path in self.removed if path.startswith(f"{folder}/")]
            moved = [(self._moves[path], path[len(folder) :]) for path in files if path in self._moves]
            moved = [(new, rest) for new, rest in moved if new not in self.changes.doubtful]
            homes = Counter(new.removesuffix(rest) for new, rest in moved if new.endswith(rest))
            home = next(iter(homes)) if len(homes) == 1 else None
            if home and not (
                all(new.startswith(f"{home}/") for new, _ in moved)
                and 2 * sum(home + path[len(folder) :] in self.changes.changed for path in files) > len(files)
                and not files_under(self._repo, self.parents[0], home)
            ):
                home = None
            self._folder_moves[folder] = home
        return self._folder_moves[folder]


@dataclass(frozen=True)
class Removal:
    path: str
    step: Step


class Past:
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
        """What it is called now, after any number of moves."""
        for _ in range(_MOST_MOVES):
            new = removal.step.moved(removal.path)
            later = self.removal(new) if new else None
            if new is None or self._places.has(new):
                return new
            if later is None or later.step is removal.step:
                break
            removal = later
        return None

    def tells_end(self, removal: Removal) -> str:
        """For one with no `destination`."""
        guess = removal.step.paired(removal.path)
        is_alike = guess and bool(posixpath.splitext(guess)[1]) == bool(posixpath.splitext(removal.path)[1])
        hint = f", perhaps in a move to `{guess}`" if guess and is_alike and self._places.has(guess) else ""
        return removal.step.tells("removed") + hint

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
            text = self._read(step, document.path)
            for former in () if text else self.former_names(document.path):
                if former.step.age > step.age or (text := self._read(step, former.path)):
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

    def _read(self, step: Step, path: str) -> str:
        repo = self._view.repo
        contents = read_files(repo, [(parent, path) for parent in step.parents]) if repo else []
        return b"\n".join(filter(None, contents)).decode(errors="replace")

    @cached_property
    def _pending(self) -> list[Step]:
        view, steps = self._view, []
        if view.repo and view.change:
            steps.append(
                Step(view.repo, -2, view.change, "this commit" if view.committing else "this branch")
            )
        if view.repo and self._whole and not view.committing and not view.commit:
            try:
                steps.append(Step(view.repo, -1, staged_changes(view.repo), "a staged change"))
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
        return {commit: Step(repo, age, commit) for age, commit in enumerate(commits)} if repo else {}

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
