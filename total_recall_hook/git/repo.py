"""One repository, through git's plumbing commands.

Only GitPython's command wrapper is used. Its `Repo` ignores GIT_INDEX_FILE, and fails on index v4, split
and sparse indexes, SHA-256 and reftable.
"""

import io
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import AbstractContextManager
from functools import cached_property
from pathlib import Path

from total_recall_hook.errors import RecallError
from total_recall_hook.files import path_prefixes
from total_recall_hook.git import process
from total_recall_hook.git.listing import LIST_INDEX, Listing
from total_recall_hook.git.process import GIT_DIR, GIT_INDEX_FILE, GIT_WORK_TREE, Arguments, run_git

STATE_FOLDER = "total-recall"
"""The folder for caches, locks and logs, under the git directory."""
_ABSOLUTE = ("rev-parse", "--path-format=absolute")
_PLACES = ("--show-toplevel", "--git-dir", "--git-common-dir")
_OFFLINE = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "none"}
"""These keep a partial clone from fetching. The second is for a git that is too old to know the first."""


class GitError(RecallError):
    pass


class Repo:
    def __init__(self, root: Path, git_dir: Path, common_dir: Path) -> None:
        self.root, self.git_dir, self.common_dir = root, git_dir, common_dir
        self.commit_index: Path | None = None
        """The index that git is about to commit. It is set only while git runs a hook."""

    @classmethod
    def current(cls, *, committing: bool = False) -> "Repo":
        """Return the repository of the current folder. Raise if there is none, or if it has no index."""
        repo = cls.find(Path.cwd(), committing=committing)
        if repo is None:
            raise no_repo_error()
        repo._require_index()
        return repo

    @classmethod
    def find(cls, start: Path, *, committing: bool = False) -> "Repo | None":
        """Return the repository that holds `start`, or that git's variables name.

        A hook that has gone into another repository gets that one, unless it asks for the one `committing`.
        """
        variables = process.inherited_variables()
        with process.unset(variables):
            try:
                here = _locate(start, {})
            except GitError:
                if GIT_DIR not in variables:
                    raise
                here = None
            repo = here
            if variables and not (here and here._is_named_by(variables)):
                hook_folder = _hook_folder()
                try:
                    repo = _locate(hook_folder or start, variables)
                except GitError:
                    if not hook_folder:
                        raise
                    return here  # The hook belongs to a bare repository.
                if hook_folder and here and not committing and not (repo and here._shares_files_with(repo)):
                    return here
        if repo and GIT_INDEX_FILE in variables:
            repo.commit_index = repo.root / variables[GIT_INDEX_FILE]
        return repo

    def _is_named_by(self, variables: Mapping[str, str]) -> bool:
        """Return whether git's variables, read from this repository's root, point to it."""
        paths = {name: (self.root / value).resolve() for name, value in variables.items()}
        if GIT_INDEX_FILE in paths:
            paths.setdefault(GIT_DIR, paths[GIT_INDEX_FILE].parent)
        return (
            paths.get(GIT_DIR, self.git_dir) == self.git_dir
            and paths.get(GIT_WORK_TREE, self.root) == self.root
        )

    def _shares_files_with(self, other: "Repo") -> bool:
        return self.common_dir == other.common_dir or other.root.is_relative_to(self.root)

    def git(self, *arguments: str, stdin: bytes | None = None, env: dict[str, str] | None = None) -> bytes:
        """Run a git command and return its output. Raise GitError if it fails."""
        status, out, err = run_git(self.root, arguments, self._variables() | (env or {}), stdin)
        if status:
            raise _failure(arguments[2 if arguments[0] == "-c" else 0], err)
        return out

    def ask(self, *arguments: str, stdin: bytes | None = None) -> str | None:
        """Return the trimmed output of a git command, or None if it fails."""
        try:
            return os.fsdecode(self.git(*arguments, stdin=stdin)).strip()
        except GitError:
            return None

    def records(self, *arguments: str, stdin: bytes | None = None) -> list[str]:
        """Run a git command that has the option `-z`, and return its records."""
        return process.split_records(self.git(*arguments, stdin=stdin))

    def offline(self, *arguments: str, stdin: bytes | None = None) -> tuple[bytes, bool]:
        """Run a git command without fetching objects. Return its output, and whether it succeeded."""
        status, out, _ = run_git(self.root, arguments, self._variables() | _OFFLINE, stdin)
        return out, not status

    def has_match(self, *searches: Arguments) -> bool:
        """Return whether any search may match in git's index. Each is a pattern and its pathspecs."""
        queries = [("grep", "--cached", "--quiet", "--extended-regexp", "-e", *search) for search in searches]
        with self.prefetch(*queries, offline=True):
            return any(
                run_git(self.root, query, self._variables() | _OFFLINE).status != 1 for query in queries
            )

    def prefetch(self, *queries: Arguments, offline: bool = False) -> AbstractContextManager[None]:
        """Run queries in the background during a block, which must not change their results."""
        return process.prefetch(self.root, self._variables() | (_OFFLINE if offline else {}), *queries)

    def _variables(self) -> dict[str, str]:
        if process.inherited_variables():  # They may be partial, relative or about another repository.
            return {GIT_DIR: str(self.git_dir), GIT_WORK_TREE: str(self.root), **_using(self._index)}
        return _using(self.commit_index)

    @property
    def _index(self) -> Path:
        return self.commit_index or self.git_dir / "index"

    def _require_index(self) -> None:
        """Raise if the index is missing. Git takes it for empty, so every file would look deleted."""
        if self._index.exists():
            return
        if self.commit_index:
            raise GitError(
                f"{GIT_INDEX_FILE} names {self._index}, which does not exist. Correct it or unset it."
            )
        if self.ask("ls-tree", "HEAD"):
            raise GitError(f"Git's index, {self._index}, is missing. Run `git reset` to rebuild it.")

    @cached_property
    def entries(self) -> Listing:
        """Return the files in git's index, as they were when first asked for."""
        return self.read_index()

    def read_index(self, index: Path | None = None) -> Listing:
        return Listing(self.git(*LIST_INDEX, env=_using(index)))

    @cached_property
    def is_shallow(self) -> bool:
        return self.ask("rev-parse", "--is-shallow-repository") == "true"

    def untracked(self) -> list[str]:
        return self.records("ls-files", "--others", "--exclude-standard", "-z")

    def ignored(self, paths: Iterable[str]) -> set[str]:
        """Return those of `paths` that are untracked and match an ignore pattern."""
        # Git refuses the whole list for one path behind a link, and takes a leading ":" for magic.
        names = {path: f"./{self._up_to_link(path)}" for path in paths if path not in self.entries}
        if not names:
            return set()
        listed = os.fsencode("\0".join(names.values()))
        try:
            found = set(self.records("check-ignore", "-z", "--stdin", stdin=listed))
        except GitError:  # The command also fails when no path is ignored.
            return set()
        return {path for path, name in names.items() if name in found}

    def _up_to_link(self, path: str) -> str:
        """Return `path` as far as its first symbolic link."""
        is_link = os.path.islink  # `Path.is_symlink` raises for a name that is too long.
        return next((part for part in path_prefixes(path) if is_link(self.root / part)), path)

    def blob(self, name: str) -> bytes:
        return self.git("cat-file", "blob", name)

    def save(self, content: bytes, path: str | None = None) -> str:
        """Store `content` as it is, or as `git add` would convert it at `path`. Return the blob's id."""
        how = f"--path={path}" if path else "--no-filters"
        blob = self.git("-c", "core.safecrlf=false", "hash-object", "-w", how, "--stdin", stdin=content)
        return blob.decode().strip()

    def stage(self, files: Iterable[tuple[str, str, str]], index: Path | None = None) -> None:
        """Put each mode, blob and path in the index. Without the refresh, git would list them as edited."""
        records = (word for file in files for word in ("--cacheinfo", ",".join(file)))
        self.git("update-index", "--add", *records, "-q", "--refresh", env=_using(index))

    def blobs(self, ids: Iterable[str], limit: int) -> dict[str, bytes]:
        """Return the content of each of these blobs that has up to `limit` bytes."""
        wanted = "".join(f"{blob}\n" for blob in set(ids)).encode()
        if not wanted:
            return {}
        small = []
        for line in self.git("cat-file", "--batch-check", stdin=wanted).decode().splitlines():
            blob, *_, size = line.split()
            if size == "missing":
                raise GitError(
                    f"git has lost the staged object {blob}. `git fsck --name-objects` names its file, and "
                    "`git add --renormalize FILE` stages that again."
                )
            if int(size) <= limit:
                small.append(blob)
        out = self.git("cat-file", "--batch", stdin="".join(f"{blob}\n" for blob in small).encode())
        return {blob: content or b"" for blob, content in zip(small, split_batch(out), strict=True)}


def split_batch(output: bytes) -> Iterator[bytes | None]:
    """Yield each object in the output of `git cat-file --batch`, or None for one that is missing."""
    stream = io.BytesIO(output)
    for header in stream:
        size = header.rpartition(b" ")[2].strip()
        if size.isdigit():
            yield stream.read(int(size))
            stream.readline()
        else:
            yield None


def prefetch_location() -> AbstractContextManager[None]:
    """Run the first query of `Repo.current` in the background during a block."""
    return process.prefetch(Path.cwd(), {}, (*_ABSOLUTE, *_PLACES))


def no_repo_error() -> RecallError:
    return RecallError(
        "This is not a git repository. Run `git init`, or `total-recall lint`, which needs none."
    )


def _locate(start: Path, variables: Mapping[str, str]) -> Repo | None:
    try:
        status, out, err = run_git(start, (*_ABSOLUTE, *_PLACES), variables)
    except FileNotFoundError:  # `lint` can do without git.
        return None
    if status and "not a git repository" in err:
        return None
    if status:
        raise _failure("rev-parse", err)
    if out.startswith(b"--path-format"):  # Older git echoes an option that it does not know.
        raise GitError("This needs git 2.31 or later. Upgrade git.")
    paths = out.split(b"\n")[:-1]
    if len(paths) != len(_PLACES):  # A name has a newline, and `rev-parse` has no -z.
        paths = [run_git(start, (*_ABSOLUTE, place), variables).out[:-1] for place in _PLACES]
    return Repo(*(Path(os.fsdecode(path)).resolve() for path in paths))


def _hook_folder() -> Path | None:
    """Return the working folder of the git that started this process, if one did."""
    if "GIT_PREFIX" not in os.environ:  # Git sets it for whatever it runs.
        return None
    for parent in process.parent_processes():
        if process.process_name(parent).removesuffix(".exe") in ("git", "git-commit"):
            folder = parent.as_dict(["cwd"])["cwd"]
            return Path(folder) if folder else None
    return None


def _using(index: Path | None) -> dict[str, str]:
    """Return the environment that makes git use this index file."""
    return {GIT_INDEX_FILE: str(index)} if index else {}


def _failure(command: str, stderr: str) -> GitError:
    return GitError(f"git {command} failed: {' '.join(stderr.split())}")
