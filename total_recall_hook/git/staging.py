"""Put generated files into the commit in progress, without overwriting anybody's work."""

import json
import os
import posixpath
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from total_recall_hook.errors import RecallError
from total_recall_hook.files import read_optional, write_atomic
from total_recall_hook.git.changes import HEAD_QUERY, Changes
from total_recall_hook.git.filters import checked_out, read_decoded
from total_recall_hook.git.frameworks import hidden_edits
from total_recall_hook.git.listing import Listing
from total_recall_hook.git.repo import STATE_FOLDER, GitError, Repo
from total_recall_hook.terminal import shell_paths

_REMEMBERED_WRITES = 60


class WriteLog:
    """The hook's latest writes, each as the digests of what it was made from and of what was written."""

    def __init__(self, repo: Repo) -> None:
        self._file = repo.git_dir / STATE_FOLDER / "written"
        lines = self._file.read_bytes().splitlines() if self._file.exists() else []
        self._writes = [(pair[0], pair[1]) for pair in map(bytes.split, lines) if len(pair) == 2]

    def add(self, base: bytes | None, content: bytes) -> None:
        self._writes.append((_digest(base), _digest(content)))

    def save(self) -> None:
        write_atomic(self._file, b"\n".join(map(b" ".join, self._writes[-_REMEMBERED_WRITES:])))

    def wrote(self, content: bytes | None) -> bool:
        """Return whether the hook has written this content."""
        return _digest(content) in {written for _, written in self._writes}

    def derives(self, base: bytes | None, content: bytes) -> bool:
        """Return whether `content` is `base`, or comes from it by the hook's writes alone."""
        reached = {_digest(base)}
        for source, written in self._writes:
            if source in reached:
                reached.add(written)
        return _digest(content) in reached


def _last_write(repo: Repo) -> Path:
    """Return the record of HEAD and the blobs of the hook's last write. It goes once no cleanup is due."""
    return repo.git_dir / STATE_FOLDER / "last-write"


def _with_lf(content: bytes | None) -> bytes:
    """Return content with LF line endings, in which form all copies of a file are compared."""
    return (content or b"").replace(b"\r\n", b"\n")


def _digest(content: bytes | None) -> bytes:
    import hashlib

    return hashlib.sha256(_with_lf(content)).hexdigest().encode()


class UnstagedWorkError(RecallError):
    """Staging would endanger work that is not in this commit. Nothing was touched."""


class Update(NamedTuple):
    path: str
    base: bytes | None
    """What the new content was derived from."""
    content: bytes


def write_and_stage(repo: Repo, updates: Sequence[Update], unchanged: Sequence[Update]) -> None:
    """Write generated files to disk and stage them. The caller must hold the lock.

    Frameworks fail a hook that only writes or only stages. What an aborted commit left of the hook's own
    writes is replaced, in the `unchanged` files too.
    """
    copies = _Copies(repo)
    endangered = [update.path for update in updates if not copies.can_be_overwritten(update)]
    if endangered:
        raise _refusal(endangered, in_path_commit=bool(copies.real_index))
    changing = {update.path for update in updates}
    others = (update for update in unchanged if update.path not in changing)
    updates = [*updates, *filter(copies.are_from_aborted_commit, others)]

    ignored = repo.ignored(update.path for update in updates)
    records, blobs, contents = [], {}, {}
    for update in updates:
        path, content = update.path, update.content
        if path not in ignored:
            blobs[path] = repo.save(content, path)
            mode = repo.entries[path].mode if path in repo.entries else "100644"
            records.append((mode, blobs[path], path))
            # Applying a patch leaves this form, and git takes a file whose size has changed for modified.
            content = checked_out(repo, blobs[path], path) or content
        contents[path] = content
        copies.log.add(update.base, content)
    copies.log.save()
    write_atomic(_last_write(repo), json.dumps([repo.ask(*HEAD_QUERY), blobs]).encode())
    for patch in copies.patches:  # This comes first, so that the patch applies even if the run is killed.
        patch.drop(contents)
    for path, content in contents.items():
        write_atomic(repo.root / path, content)
    if records:
        for index in filter(None, (repo.commit_index, copies.real_index)):
            repo.stage(records, index)


def cleanup_updates(repo: Repo, changes: Changes, unchanged: Callable[[], Iterable[Update]]) -> list[Update]:
    """Return the updates that clear away what an aborted commit left, for one that writes nothing else.

    If the hook's last write was committed, this asks git nothing and does not call `unchanged`.
    """
    try:
        head, blobs = json.loads(_last_write(repo).read_bytes())
        is_staged = all(path in repo.entries and repo.entries[path].blob == blobs[path] for path in blobs)
    except (OSError, ValueError, TypeError):
        return []
    is_settled = not blobs or (is_staged and head != changes.parents[0])
    found = [] if is_settled else list(filter(_Copies(repo).are_from_aborted_commit, unchanged()))
    # If this commit holds one of the files, the record is still needed, since it may be aborted too.
    if not found and changes.paths.isdisjoint(blobs):
        with suppress(OSError):
            _last_write(repo).unlink()
    return found


class _Copies:
    """The copies of a file that a write affects: on disk, in a framework's patch, and in the real index."""

    def __init__(self, repo: Repo) -> None:
        self._repo = repo
        self.log = WriteLog(repo)
        self.patches = hidden_edits(repo)
        self.real_index = _index_behind_path_commit(repo)
        self._staged = repo.read_index(self.real_index) if self.real_index else Listing()

    def can_be_overwritten(self, update: Update) -> bool:
        return all(self._is_ours(update, copy) for copy in self._differing(update))

    def are_from_aborted_commit(self, update: Update) -> bool:
        """Return whether some copies differ from the commit's, and the hook itself wrote all of those."""
        copies = list(self._differing(update)) if update.path in self._repo.entries else []
        return bool(copies) and all(self.log.wrote(copy) and self._is_ours(update, copy) for copy in copies)

    def _differing(self, update: Update) -> Iterator[bytes | None]:
        """Yield each copy that is not as in the commit, or None for one that cannot be read."""
        path, entry = update.path, self._repo.entries.get(update.path)
        disk = read_optional(self._repo.root, path)
        if disk is not None and _with_lf(disk) != _with_lf(update.base):
            yield disk
        if path in self._staged and not (entry and entry.blob == self._staged[path].blob):
            yield self._read(self._staged[path].blob, path)
        for patch in self.patches:
            for blob in patch.resulting_blobs(path):
                yield self._read(blob, path) if blob else None

    def _is_ours(self, update: Update, copy: bytes | None) -> bool:
        """Return whether a copy holds only the hook's work on the staged or the last committed version."""
        if copy is None:
            return False
        if _with_lf(copy) == _with_lf(update.content) or self.log.derives(update.base, copy):
            return True
        return self.log.wrote(copy) and self.log.derives(self._read(f"HEAD:{update.path}", update.path), copy)

    def _read(self, name: str, path: str) -> bytes | None:
        with suppress(GitError):
            return read_decoded(self._repo, name, path)
        return None


def _index_behind_path_commit(repo: Repo) -> Path | None:
    """Return the index that stays after `git commit PATH`, which commits a temporary one."""
    lock = repo.git_dir / "index.lock"
    temporary = repo.commit_index and re.fullmatch(r"next-index-\d+\.lock", repo.commit_index.name)
    return lock if temporary and lock.exists() else None


def _refusal(endangered: Sequence[str], *, in_path_commit: bool) -> UnstagedWorkError:
    typed_in = os.environ.get("GIT_PREFIX") or "."  # The folder where `git commit` was run.
    paths = shell_paths(*(posixpath.relpath(path, typed_in) for path in sorted(endangered)))
    fix = (
        f"Add {paths} to the paths that you give `git commit`"
        if in_path_commit
        else f"Run `git add {paths}` to keep them or `git restore {paths}` to drop them, and commit again"
    )
    return UnstagedWorkError(
        f"Generated files have changes that are not in this commit, so nothing was touched. {fix}."
    )
