"""Change a repository's files and stage just those changes, keeping a record for the report."""

import codecs
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from total_recall_hook.errors import RecallError, explain
from total_recall_hook.files import read_optional, write_atomic
from total_recall_hook.git import filters
from total_recall_hook.git.repo import Repo
from total_recall_hook.snapshots.tree import Tree
from total_recall_hook.terminal import shell_paths

TextEdit = Callable[[str], str]
"""A function from a file's text to its new text. Empty text stands for no file."""


class UneditableError(RecallError):
    """An edit cannot be made safely. The message completes "PATH ..."."""


class UnsureError(RecallError):
    """There is no telling whether the hook will run. The message completes "Could not confirm that ..."."""


class FileChange(NamedTuple):
    path: str
    action: str
    purpose: str
    staged: bool


class Editor:
    def __init__(self, repo: Repo) -> None:
        self.repo, self.root = repo, repo.root
        self.changes: list[FileChange] = []
        self.notes: list[str] = []
        self.problems: list[str] = []
        """Each says what keeps the set-up from being complete, and how to finish it."""
        self.unconfirmed = False
        """Whether a note doubts that the hook will run."""

    def read(self, path: str) -> str:
        return _text(self._working(self.real(path)))

    def real(self, path: str) -> str:
        """Return where `path` leads within the repository, through any links."""
        return Tree(self.root, self.repo, self.repo.entries).real(path)

    def first_present(self, paths: Iterable[str]) -> str | None:
        return next((path for path in paths if (self.root / path).is_file()), None)

    def edit(self, path: str, edit: TextEdit, purpose: str, *, executable: bool = False) -> None:
        """Edit the working file and its staged version separately, so that unstaged work stays unstaged."""
        path = self.real(path)
        old, old_staged = self._working(path), self._staged(path)
        tracked = old_staged is not None
        try:
            new = None if tracked and old is None else _apply(edit, old)
            new_staged = _apply(edit, old_staged) if tracked else new
        except UneditableError as error:
            raise RecallError(f"{path} {error}") from None
        if new == old and (not tracked or new_staged == old_staged):
            return
        if new != old:
            self._write(path, new, executable=executable and old is None)
        staged = tracked or (old is None and not self.repo.ignored([path]))
        if staged:
            entry = self.repo.entries.get(path)
            new_mode = "100755" if executable else "100644"
            self.stage(path, new_staged, entry.mode if entry else new_mode)
        elif new is not None and not self.repo.ignored([path]):
            self.notes.append(
                f"{path} is untracked. To share it, run `git add {shell_paths(path)}` at the root."
            )
        exists = (new or new_staged) is not None
        self.record(path, purpose, existed=old is not None or tracked, exists=exists, staged=staged)

    def take_out(self, path: str, edit: TextEdit, purpose: str, traces: Sequence[str]) -> None:
        """Undo an edit, and add a note if any of `traces` is still in the file outside comments."""
        with self.step():
            self.edit(path, edit, purpose)
            lines = (line for line in self.read(path).splitlines() if not line.lstrip().startswith("#"))
            if any(trace in line for line in lines for trace in traces):
                self.note_kept_part(path)

    def note_kept_part(self, path: str) -> None:
        self.notes.append(
            f"Kept total-recall's part of {path}: it is not as init wrote it. Remove it by hand."
        )

    def stage(self, path: str, content: bytes | None, mode: str = "100644") -> None:
        if content is None:
            self.repo.git("update-index", "--force-remove", "--", path)
        else:
            blob = self.repo.save(content, path if self._is_converted(path) else None)
            self.repo.stage([(mode, blob, path)])
        self.repo.entries = self.repo.read_index()

    def add(self, path: str, purpose: str) -> None:
        """Stage the whole of a file of our own, unless git ignores it."""
        before = self.repo.entries.get(path)
        if (self.root / path).is_file() and not self.repo.ignored([path]):
            self.repo.git("-c", "core.safecrlf=false", "update-index", "--add", "--", path)  # We write LF.
            self.repo.entries = self.repo.read_index()
            if self.repo.entries[path] != before:
                self.record(path, purpose, existed=before is not None, staged=True)

    def has_unstaged_edits(self, path: str) -> bool:
        staged = self._staged(path)
        return staged is not None and _text(staged).splitlines() != self.read(path).splitlines()

    def record(
        self, path: str, purpose: str, *, existed: bool = True, exists: bool = True, staged: bool = False
    ) -> None:
        action = "removed" if not exists else "updated" if existed else "created"
        self.changes.append(FileChange(path, action, purpose, staged))

    @contextmanager
    def step(self) -> Iterator[None]:
        """Record an error in the block as a problem, so that the rest of the set-up goes on."""
        try:
            yield
        except RecallError as error:
            self.problems.append(str(error))
        except OSError as error:
            self.problems.append(explain(error))

    @contextmanager
    def noting_doubt(self) -> Iterator[None]:
        """Turn a trial that could not tell into a note."""
        try:
            yield
        except UnsureError as doubt:
            self.unconfirmed = True
            self.notes.append(f"Could not confirm that {doubt}. To check, commit a change to a rule.")

    def _working(self, path: str) -> bytes | None:
        entry = self.repo.entries.get(path)
        content = read_optional(self.root, path)
        return self._staged(path) if content is None and entry and entry.sparse else content

    def _staged(self, path: str) -> bytes | None:
        entry = self.repo.entries.get(path)
        if entry is None:
            return None
        converted = self._is_converted(path)
        content = (
            filters.read_decoded(self.repo, entry.blob, path) if converted else self.repo.blob(entry.blob)
        )
        if not content and self.repo.ask("diff-files", "--diff-filter=A", "--", f":(literal){path}"):
            return None  # It is only there from `git add -N`.
        return content

    def _is_converted(self, path: str) -> bool:
        """Return whether git converts the file. Any other is staged as it is, to keep its line endings."""
        return bool(filters.converted(self.repo, [path]))

    def _write(self, path: str, content: bytes | None, *, executable: bool) -> None:
        """Write a file, or with no content delete it and the folders that are then empty."""
        file = self.root / path
        if content is not None:
            write_atomic(file, content)
            if executable:
                file.chmod(0o755)
            return
        file.unlink(missing_ok=True)
        for folder in file.parents:
            if folder == self.root or not folder.is_dir() or any(folder.iterdir()):
                break
            folder.rmdir()


def _text(content: bytes | None) -> str:
    return (content or b"").decode("utf-8-sig", "surrogateescape")


def _apply(edit: TextEdit, content: bytes | None) -> bytes | None:
    text = _text(content)
    edited = edit(text)
    if edited == text:
        return content
    if edited and content and b"\0" in content:
        raise UneditableError("is not UTF-8 text. Save it as UTF-8 and run this again.")
    bom = codecs.BOM_UTF8 if content and content.startswith(codecs.BOM_UTF8) else b""
    return bom + edited.encode(errors="surrogateescape") if edited else None
