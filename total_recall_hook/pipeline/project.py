"""Find the project, choose files in it, and load them."""

import os
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path

from total_recall_hook.agents.discovery import Discovery
from total_recall_hook.agents.kinds import TOOL_ROOTS, is_left_out, is_markdown
from total_recall_hook.agents.known import NAMES
from total_recall_hook.checks.registry import CHECKS
from total_recall_hook.config.parsing import parse_config
from total_recall_hook.config.settings import CONFIG_PATH, Config, Kind
from total_recall_hook.errors import BadFileError, RecallError
from total_recall_hook.files import is_within, relative_to
from total_recall_hook.git.repo import STATE_FOLDER, Repo, no_repo_error
from total_recall_hook.markdown.document import Document
from total_recall_hook.snapshots.privacy import withheld
from total_recall_hook.snapshots.tree import StagedTree, Tree, walk
from total_recall_hook.store.index import INDEX_PATH
from total_recall_hook.store.triggers import STORE_PATH, Store


class Project:
    """A project's files at one moment, with its config. The class methods choose which files those are."""

    def __init__(self, tree: Tree) -> None:
        self.tree, self.root = tree, tree.root

    @classmethod
    def tracked(cls) -> "Project":
        """Return the files in git's index, as they are on disk."""
        repo = Repo.current()
        return cls(Tree(repo.root, repo, repo.entries))

    @classmethod
    def staged(cls) -> "Project":
        """Return the files in git's index, as they are staged."""
        return cls(StagedTree(Repo.current()))

    @classmethod
    def with_untracked(cls) -> "Project":
        """Return every file of the repository that is on disk and not ignored."""
        return cls(_disk_tree(Repo.current()))

    @classmethod
    def on_disk(cls, arguments: Sequence[str] = ()) -> "Project":
        """Return the files on disk, even outside git. The paths in `arguments` may name another project."""
        start = Path.cwd()
        repo = Repo.find(start)
        root = repo.root if repo else _root_without_git(start)
        named = [Path(os.path.abspath(argument)) for argument in arguments]  # noqa: PTH100 (keeps links)
        if named:
            common = Path(os.path.commonpath(named))
            common = next(path for path in (common, *common.parents) if path.is_dir()).resolve()
            if not any(path.is_relative_to(root) or relative_to(root, path) for path in named):
                repo = Repo.find(common)
                root = repo.root if repo else _root_without_git(common)
            elif inner := _project_within(root, common, in_git=bool(repo)):
                repo, root = Repo.find(inner), inner
        if repo:
            return cls(_disk_tree(repo))
        folders = filter(None, (relative_to(root, path) for path in named or [start]))
        return cls(Tree(root, None, {path for folder in folders for path in walk(root, folder)}))

    @property
    def repo(self) -> Repo:
        if self.tree.repo is None:
            raise no_repo_error()
        return self.tree.repo

    @property
    def state_dir(self) -> Path | None:
        """The folder for caches. It is under the git directory, and linked worktrees share it."""
        return self.tree.repo.common_dir / STATE_FOLDER if self.tree.repo else None

    @cached_property
    def config(self) -> Config:
        return parse_config(self.tree.read_own(CONFIG_PATH), CHECKS, NAMES)

    @cached_property
    def discovery(self) -> Discovery:
        return Discovery(self.tree, self.config)

    def indexed_files(self, store: Store, among: set[str] | None = None) -> dict[str, Kind]:
        """Return the files whose entries are kept current: the discovered ones, and any scanned by name."""
        kinds = self.discovery.find(among)
        stored = store.entries.keys() if among is None else store.entries.keys() & among
        for path in stored - kinds.keys():
            if set(store.readers(path)) & set(self.config.readers) and not self.discovery.is_orphan(path):
                kinds[path] = self.kind(path)
        return dict(sorted(kinds.items()))

    def unstorable(self, paths: Iterable[str]) -> set[str]:
        """Return those of `paths` that get no entry, because it would publish their words."""
        return withheld(self.tree, paths, [STORE_PATH, INDEX_PATH])

    def kind(self, path: str) -> Kind:
        return self.discovery.any_kind(path)

    def resolve(self, argument: str) -> str:
        """Return the real path from the root for a path typed from the current folder, or from the root."""
        typed = Path.cwd() / argument
        near = relative_to(self.root, typed)
        if not os.path.lexists(typed) and not (near and (self.root / self.tree.real(near)).exists()):
            typed = self.root / argument
        path = relative_to(self.root, typed)
        if path is None:
            raise RecallError(f"{argument} leads outside {self.root}. Name files of one project.")
        path = self.tree.real(path)
        if not (self.root / path).exists():
            raise RecallError(f"{argument}: no such file or folder. Check the path.")
        return path

    def select(self, arguments: Sequence[str]) -> dict[str, Kind]:
        """Return the named files, and each named folder's discovered files, or else its Markdown."""
        if not arguments:
            return self.discovery.find()
        kinds = {}
        for argument in arguments:
            path = self.resolve(argument)
            if not (self.root / path).is_dir():
                kinds[path] = self.kind(path)
                continue
            within = {file for file in self.tree.paths if is_within(file, path)}
            kinds |= self.discovery.find(within) or {
                file: self.kind(file)
                for file in within
                if is_markdown(file)
                and not self.discovery.is_orphan(file)
                and not is_left_out(file.removeprefix(f"{path}/"), Kind.DOC)
            }
        return dict(sorted(kinds.items()))

    def load(self, kinds: Mapping[str, Kind]) -> tuple[list[Document], dict[str, BadFileError]]:
        return self.tree.load(kinds)

    def load_named(self, arguments: Sequence[str]) -> tuple[list[Document], dict[str, BadFileError]]:
        """Load the named files and folders, which must have some file to score."""
        kinds = self.select(arguments)
        if not kinds:
            raise RecallError(
                f"Found no Markdown in {', '.join(arguments)} that is not ignored. Name a file."
            )
        return self.load(kinds)

    def load_stored(self, paths: Iterable[str]) -> dict[str, Document]:
        """Return the readable files at these stored paths. One that git does not list is never opened."""
        documents, _ = self.load({path: self.kind(path) for path in paths if path in self.tree.paths})
        return {document.path: document for document in documents}


def _disk_tree(repo: Repo) -> Tree:
    deleted = repo.records("ls-files", "--deleted", "-z")
    return Tree(repo.root, repo, {*repo.entries, *repo.untracked()}.difference(deleted))


def _project_within(root: Path, start: Path, *, in_git: bool) -> Path | None:
    """Return a project below `root` that holds `start`: a repository, or outside git one with a config."""
    marks = [".git"] if in_git else [".git", CONFIG_PATH]
    below = (folder for folder in (start, *start.parents) if root in folder.parents)
    return next((folder for folder in below if any((folder / mark).exists() for mark in marks)), None)


def _root_without_git(start: Path) -> Path:
    for folder in (start, *start.parents):
        if (folder / CONFIG_PATH).is_file():
            return folder
        if folder.name.lower() in TOOL_ROOTS:
            return folder.parent
    return start
