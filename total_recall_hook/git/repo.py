"""One repository, through git's plumbing commands.

Only GitPython's command wrapper is used. Its `Repo` ignores GIT_INDEX_FILE, and fails on index v4, split
and sparse indexes, SHA-256 and reftable.
"""

import os
from collections.abc import Iterable, Mapping
from contextlib import AbstractContextManager
from functools import cached_property
from pathlib import Path

from total_recall_hook.errors import RecallError
from total_recall_hook.files import lineage
from total_recall_hook.git.environment import DIR, INDEX, WORK_TREE, hook_folder, inherited, without
from total_recall_hook.git.listing import LIST_INDEX, Listing
from total_recall_hook.git.process import Answer, Arguments, ahead, execute

STATE_FOLDER = "total-recall"
"""Ours, under the git directory."""
_ABSOLUTE = ("rev-parse", "--path-format=absolute")
_PLACES = ("--show-toplevel", "--git-dir", "--git-common-dir")
_OFFLINE = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "none"}
"""The second stops the fetch of a git that is too old to know the first."""


class GitError(RecallError):
    pass


class Repo:
    def __init__(self, root: Path, git_dir: Path, common_dir: Path) -> None:
        self.root, self.git_dir, self.common_dir = root, git_dir, common_dir
        self.commit_index: Path | None = None
        """The index that git is about to commit. Set only while git runs a hook."""

    @classmethod
    def current(cls, *, committing: bool = False) -> "Repo":
        """As `find` from the current folder, for a command that needs a repository and its index."""
        repo = cls.find(Path.cwd(), committing=committing)
        if repo is None:
            raise no_repo()
        repo._require_index()
        return repo

    @classmethod
    def find(cls, start: Path, *, committing: bool = False) -> "Repo | None":
        """The repository that holds `start`, or that git's variables name.

        A hook that has gone into another repository gets that one, unless it asks for the one `committing`.
        """
        given = inherited()
        with without(given):
            try:
                here = cls._locate(start, {})
            except GitError:
                if DIR not in given:
                    raise
                here = None
            repo = here
            if given and not (here and here._is_named_by(given)):
                top = hook_folder()
                try:
                    repo = cls._locate(top or start, given)
                except GitError:
                    if not top:
                        raise
                    return here  # The hook of a bare repository.
                if top and here and not committing and not (repo and here._shares_files_with(repo)):
                    return here
        if repo and INDEX in given:
            repo.commit_index = repo.root / given[INDEX]
        return repo

    def _is_named_by(self, given: Mapping[str, str]) -> bool:
        """Whether the variables, read from our root, mean this repository."""
        places = {name: (self.root / value).resolve() for name, value in given.items()}
        if INDEX in places and DIR not in places:
            places[DIR] = places[INDEX].parent
        return (places.get(DIR, self.git_dir), places.get(WORK_TREE, self.root)) == (self.git_dir, self.root)

    def _shares_files_with(self, other: "Repo") -> bool:
        return self.common_dir == other.common_dir or other.root.is_relative_to(self.root)

    @classmethod
    def _locate(cls, start: Path, variables: Mapping[str, str]) -> "Repo | None":
        try:
            status, out, err = execute(start, (*_ABSOLUTE, *_PLACES), variables)
        except FileNotFoundError:  # `lint` can do without git.
            return None
        if status and "not a git repository" in err:
            return None
        if status:
            raise _failure("rev-parse", err)
        if out.startswith(b"--path-format"):  # Older git echoes an option that it does not know.
            raise GitError("This needs git 2.31 or later. Upgrade git.")
        answers = out.split(b"\n")[:-1]
        if len(answers) != len(_PLACES):  # A name has a newline, and `rev-parse` has no -z.
            answers = [execute(start, (*_ABSOLUTE, place), variables).out[:-1] for place in _PLACES]
        return cls(*(Path(os.fsdecode(answer)).resolve() for answer in answers))

    def git(
        self,
        *arguments: str,
        stdin: bytes | None = None,
        index: Path | None = None,
        env: Mapping[str, str] | None = None,
    ) -> bytes:
        status, out, err = self._run(arguments, stdin, index, env)
        if status:
            raise _failure(arguments[2 if arguments[0] == "-c" else 0], err)
        return out

    def offline(self, *arguments: str, stdin: bytes | None = None) -> tuple[bytes, bool]:
        """What a command prints from the objects at hand, and whether it got to its end."""
        status, out, _ = self._run(arguments, stdin, None, _OFFLINE)
        return out, not status

    def has_match(self, *searches: Arguments) -> bool:
        """Return whether any search may match in git's index. Each is a pattern and its pathspecs."""
        queries = [("grep", "--cached", "--quiet", "--extended-regexp", "-e", *search) for search in searches]
        with ahead(self.root, self._variables() | _OFFLINE, *queries):
            return any(self._run(query, None, None, _OFFLINE).status != 1 for query in queries)

    def ahead(self, *queries: Arguments) -> AbstractContextManager[None]:
        """Git works on these while the block runs, which must not change their answers."""
        return ahead(self.root, self._variables(), *queries)

    def _run(
        self, arguments: Arguments, stdin: bytes | None, index: Path | None, env: Mapping[str, str] | None
    ) -> Answer:
        return execute(self.root, arguments, self._variables(index) | dict(env or {}), stdin)

    def _variables(self, index: Path | None = None) -> dict[str, str]:
        index = index or self.commit_index
        env = {INDEX: str(index)} if index else {}
        if inherited():  # They may be partial, relative or about another repository.
            env = {DIR: str(self.git_dir), WORK_TREE: str(self.root), INDEX: str(self._index)} | env
        return env

    def ask(self, *arguments: str, stdin: bytes | None = None) -> str | None:
        """The trimmed output of a command whose failure only means "no"."""
        try:
            return os.fsdecode(self.git(*arguments, stdin=stdin)).strip()
        except GitError:
            return None

    def records(self, *arguments: str, stdin: bytes | None = None, index: Path | None = None) -> list[str]:
        """The output of a command that was given `-z`."""
        return os.fsdecode(self.git(*arguments, stdin=stdin, index=index)).split("\0")[:-1]

    @property
    def _index(self) -> Path:
        return self.commit_index or self.git_dir / "index"

    def _require_index(self) -> None:
        """Git takes a missing index for an empty one, in which every file looks deleted."""
        if self._index.exists():
            return
        if self.commit_index:
            raise GitError(f"{INDEX} names {self._index}, which does not exist. Correct it or unset it.")
        if self.ask("ls-tree", "HEAD"):
            raise GitError(f"Git's index, {self._index}, is missing. Run `git reset` to rebuild it.")

    @cached_property
    def entries(self) -> Listing:
        return self.read_index()

    def read_index(self, index: Path | None = None) -> Listing:
        return Listing(self.git(*LIST_INDEX, index=index))

    @cached_property
    def is_shallow(self) -> bool:
        return self.ask("rev-parse", "--is-shallow-repository") == "true"

    def untracked(self) -> list[str]:
        return self.records("ls-files", "--others", "--exclude-standard", "-z")

    def ignored(self, paths: Iterable[str]) -> set[str]:
        """Those of `paths` that are untracked and match an ignore pattern."""
        # Git refuses the whole list for one path behind a link, and takes a leading ":" for magic.
        names = {path: f"./{self._up_to_link(path)}" for path in paths if path not in self.entries}
        if not names:
            return set()
        try:
            found = set(
                self.records("check-ignore", "-z", "--stdin", stdin=os.fsencode("\0".join(names.values())))
            )
        except GitError:  # As when none is ignored.
            return set()
        return {path for path, name in names.items() if name in found}

    def _up_to_link(self, path: str) -> str:
        is_link = os.path.islink  # Unlike Path's, it has an answer for a name that is too long.
        return next((part for part in lineage(path) if is_link(self.root / part)), path)

    def blob(self, name: str) -> bytes:
        return self.git("cat-file", "blob", name)

    def save(self, content: bytes, path: str | None = None) -> str:
        """Store `content` as it is, or as `git add` would convert it at `path`. Returns the blob."""
        how = f"--path={path}" if path else "--no-filters"
        blob = self.git("-c", "core.safecrlf=false", "hash-object", "-w", how, "--stdin", stdin=content)
        return blob.decode().strip()

    def stage(self, files: Iterable[tuple[str, str, str]], index: Path | None = None) -> None:
        """Each file is its mode, blob and path. Without the refresh, git would list them as modified."""
        records = (word for file in files for word in ("--cacheinfo", ",".join(file)))
        self.git("update-index", "--add", *records, "-q", "--refresh", index=index)

    def blobs(self, ids: Iterable[str], limit: int) -> dict[str, bytes]:
        """The content of each blob of up to `limit` bytes."""
        wanted = "".join(f"{blob}\n" for blob in set(ids)).encode()
        if not wanted:
            return {}
        sizes = {}
        for line in self.git("cat-file", "--batch-check", stdin=wanted).decode().splitlines():
            blob, *_, size = line.split()
            if size == "missing":
                raise GitError(
                    f"git has lost the staged object {blob}. `git fsck --name-objects` names its file, and "
                    "`git add --renormalize FILE` stages that again."
                )
            if int(size) <= limit:
                sizes[blob] = int(size)
        out = self.git("cat-file", "--batch", stdin="".join(f"{blob}\n" for blob in sizes).encode())
        found, position = {}, 0
        for blob, length in sizes.items():
            start = out.index(b"\n", position) + 1
            found[blob], position = out[start : start + length], start + length + 1
        return found


def locating() -> AbstractContextManager[None]:
    """Git works on what `Repo.current` asks first, while the block runs."""
    return ahead(Path.cwd(), {}, (*_ABSOLUTE, *_PLACES))


def no_repo() -> RecallError:
    return RecallError(
        "This is not a git repository. Run `git init`, or `total-recall lint`, which needs none."
    )


def _failure(command: str, stderr: str) -> GitError:
    return GitError(f"git {command} failed: {' '.join(stderr.split())}")
