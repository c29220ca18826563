"""One step of history: what it removed, and where each thing went."""

from collections import Counter
from collections.abc import Collection, Mapping
from functools import cached_property

from total_recall_hook.checks.certainty import is_same_file, stem
from total_recall_hook.git.changes import RENAME_LIMIT, Changes
from total_recall_hook.git.history import Commit, changes_in, files_under, read_files
from total_recall_hook.git.repo import GitError, Repo
from total_recall_hook.snapshots.tree import Tree

_MOST_COMPARED = 50
"""Files of one folder. If more than these keep their names in a move, that is evidence enough."""


class Step:
    """A commit, or a change that is not one yet and whose result is `tree`."""

    def __init__(self, repo: Repo, tree: Tree, age: int, what: Commit | Changes, name: str = "") -> None:
        self._repo, self._tree, self.age, self._what = repo, tree, age, what
        self.is_pending = isinstance(what, Changes)
        self.removed: Collection[str] = what.removed
        self.parents: tuple[str, ...]
        self.added: Collection[str]
        if isinstance(what, Changes):
            self.name, self.parents, self.added = name, what.parents, what.renamed
            self.title = name.capitalize()
        else:
            self.name, self.parents, self.added = f"{what.short} ({what.date})", (f"{what.id}^",), what.added
            self.title = f"Commit {what.short}"
        self._folder_moves: dict[str, str | None] = {}
        self._verified: dict[str, bool] = {}

    @cached_property
    def changes(self) -> Changes:
        if isinstance(self._what, Changes):
            return self._what
        if self.added and self.removed:
            return changes_in(self._repo, self._what.id)
        return Changes(set(self.added), removed=set(self.removed))

    @property
    def is_past_rename_limit(self) -> bool:
        """Whether it left so many files unpaired that git did not look for edited renames."""
        changes = self.changes
        return (len(changes.removed) - len(changes.renamed)) * len(changes.added) > RENAME_LIMIT**2

    def tells(self, verb: str, place: str = "") -> str:
        """Return words such as "is moved by this commit to `x`"."""
        return f"{'is' if self.is_pending else 'was'} {verb} by {self.name}" + (place and f" to `{place}`")

    def removed_under(self, place: str) -> list[str]:
        """Return the files that it removed at or under a path."""
        return [path for path in self.removed if path == place or path.startswith(f"{place}/")]

    def paired(self, path: str) -> str | None:
        """Return the likeliest new name of a removed file."""
        return self._pairs.get(path)

    def moved(self, path: str) -> str | None:
        """Return where it took a file or a folder, if that is certain."""
        if path not in self.changes.removed:
            return self._moved_folder(path)
        if new := self._sure([path]).get(path):
            return new
        folder, _, name = path.rpartition("/")
        new_folder = folder and self._moved_folder(folder)
        namesake, guess = f"{new_folder}/{name}", self.paired(path)
        # Git pairs empty files and copies by chance. Any other file that it does not pair so is another.
        is_likely = guess == namesake or guess in self.changes.doubtful
        return namesake if new_folder and is_likely and namesake in self.changes.paths else None

    @cached_property
    def _pairs(self) -> dict[str, str]:
        """Git's pairs. Where it gave up, each file is paired with the only new one that has its stem."""
        pairs = {old: new for new, old in self.changes.renamed.items()}
        if self.is_past_rename_limit:
            gone, added = map(_by_unique_stem, (self.changes.removed - pairs.keys(), self.changes.added))
            pairs |= {old: added[name] for name, old in gone.items() if name in added}
        return pairs

    def _sure(self, paths: Collection[str]) -> dict[str, str]:
        """Return the new name of each of `paths` that is certainly the same file."""
        changes = self.changes
        pairs = {old: new for old in paths if (new := self.paired(old)) and new not in changes.doubtful}
        unproven = [
            old
            for old, new in pairs.items()
            # An `__init__.py` that holds only a licence header is the same in every package.
            if new in changes.edited or new not in changes.renamed or stem(new).startswith("_")
        ]
        self._verify({old: pairs[old] for old in unproven[:_MOST_COMPARED] if old not in self._verified})
        return {old: new for old, new in pairs.items() if self._verified.get(old, True)}

    def _verify(self, pairs: Mapping[str, str]) -> None:
        olds = read_files(self._repo, [(self.parents[0], old) for old in pairs])
        for (old, new), before, after in zip(pairs.items(), olds, self._results(pairs.values()), strict=True):
            self._verified[old] = bool(before and after and is_same_file(old, before, new, after))

    def _results(self, paths: Collection[str]) -> list[bytes | None]:
        """Return what each file held after this step, or None where this clone cannot tell."""
        if isinstance(self._what, Commit):
            return read_files(self._repo, [(self._what.id, path) for path in paths])
        try:
            contents = self._tree.read(path for path in paths if path in self._tree.paths)
        except GitError:
            contents = {}
        return [content if isinstance(content := contents.get(path), bytes) else None for path in paths]

    def _moved_folder(self, folder: str) -> str | None:
        """Most of its files went to one new folder. Into one that was there, they were only merged."""
        if folder not in self._folder_moves:
            files = self.removed_under(folder)
            moved = [(new, old[len(folder) :]) for old, new in self._sure(files).items()]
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


def _by_unique_stem(paths: Collection[str]) -> dict[str, str]:
    names = Counter(map(stem, paths))
    return {stem(path): path for path in paths if names[stem(path)] == 1}
