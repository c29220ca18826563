"""What earlier commits did. Nothing here fetches objects, or fails because a clone lacks them."""

import os
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from total_recall_hook.git.changes import EXACT_RENAMES, RAW, RENAMES, Changes, read_diff
from total_recall_hook.git.filters import checked_out
from total_recall_hook.git.listing import LIST_TREE, SUBMODULE_MODE
from total_recall_hook.git.process import split_records
from total_recall_hook.git.repo import Repo, split_batch

RECENT = 500
"""This many of the latest commits are read on all merged branches. Before them, only first parents are."""
MARGIN = 200
"""The search goes this many commits past the one that added the oldest file."""
SHALLOW_NOTICE = (
    "This clone is shallow, so some dead paths, dead names and stale values may go unreported. "
    "`git fetch --unshallow` gets the rest."
)
_MOST_PATHSPECS = 100
"""For more paths than this, the whole tree is listed."""


class Commit(NamedTuple):
    id: str
    short: str
    date: str
    parent: str = ""
    """Its first parent, or "" for a root commit."""


class FileEdit(NamedTuple):
    path: str
    before: str
    after: str
    """These two are blobs, or "" where the file did not exist."""
    is_submodule: bool = False


def list_commits(repo: Repo, tip: str, *options: str) -> list[Commit]:
    """Return the commits up to `tip` that some options of `rev-list` select, newest first."""
    out, _ = repo.offline("rev-list", "--format=%H %h %cs %P", *options, tip, "--")
    return [Commit(*row.split()[:4]) for row in out.decode().splitlines()[1::2]]


def compare(repo: Repo, pairs: Mapping[Commit, str]) -> dict[Commit, list[FileEdit]]:
    """Return the edits that lead to each commit from the one that it is paired with.

    The result ends at the first pair whose trees the clone lacks.
    """
    listed = "".join(f"{newer.id} {older}".strip() + "\n" for newer, older in pairs.items()).encode()
    command = ("diff-tree", "--stdin", "--always", "-r", "-z", "--no-renames")
    records = iter(split_records(repo.offline(*command, stdin=listed)[0]) if pairs else ())
    edits: list[list[FileEdit]] = []
    for record in records:
        if not record.startswith(":"):
            edits.append([])
        elif path := next(records, ""):
            *modes, before, after, status = record[1:].split()
            before, after = "" if status == "A" else before, "" if status == "D" else after
            edits[-1].append(FileEdit(path, before, after, SUBMODULE_MODE in modes))
    return dict(zip(pairs, edits, strict=False))


def recent_commits(repo: Repo, tip: str, files: Collection[str]) -> dict[Commit, list[FileEdit]]:
    """Return each commit's edits, from `tip` back to a little before the oldest of `files` was added.

    Commits from long before a file was written say little about it, and would take most of the time.
    """
    recent = list_commits(repo, tip, "--no-merges", f"--max-count={RECENT}")
    edits = compare(repo, {commit: commit.parent for commit in recent})
    if len(recent) == RECENT:
        waiting = set(list_files(repo, tip, files if len(files) <= _MOST_PATHSPECS else ())) & set(files)
        main_line = _main_line(repo, tip, dict(edits))
        for commit, own in main_line if waiting else ():
            edits[commit] = own
            waiting.difference_update(edit.path for edit in own if not edit.before)
            if not waiting:
                break
        edits.update(islice(main_line, MARGIN))
    return edits


def _main_line(
    repo: Repo, tip: str, known: Mapping[Commit, list[FileEdit]]
) -> Iterator[tuple[Commit, list[FileEdit]]]:
    """Yield the commits along first parents with their edits, which are read in batches unless `known`."""
    while tip and (batch := list_commits(repo, tip, "--first-parent", f"--max-count={MARGIN}")):
        edits = {**known, **compare(repo, {commit: commit.parent for commit in batch if commit not in known})}
        for commit in batch:
            if commit not in edits:
                return
            yield commit, edits[commit]
        tip = batch[-1].parent


def changes_in(repo: Repo, commit: str) -> Changes:
    """Return what a commit changed. If blobs are missing, only unedited files count as renamed."""
    for renames in (RENAMES, EXACT_RENAMES):
        out, whole = repo.offline("diff-tree", "-r", *RAW, renames, f"{commit}^", commit, "--")
        if whole:
            return replace(read_diff(split_records(out)), parents=(f"{commit}^",))
    return Changes()


def list_files(repo: Repo, commit: str, places: Collection[str]) -> list[str]:
    """Return a commit's files at or under some paths, or all of its files if no path is given."""
    out, _ = repo.offline(*LIST_TREE, "--name-only", commit, "--", *(f":(literal){path}" for path in places))
    return split_records(out)


def read_files(repo: Repo, files: Collection[tuple[str, str]]) -> list[bytes | None]:
    """Return the content of each commit and path, or None. Git may stop at the first that a clone lacks."""
    names = ["" if "\n" in path else f"{commit}:{path}" for commit, path in files]
    out = repo.offline("cat-file", "--batch", stdin=os.fsencode("\n".join(names) + "\n"))[0] if names else b""
    contents = list(split_batch(out))
    return contents + [None] * (len(names) - len(contents))


def read_text(repo: Repo, files: Collection[tuple[str, str]], *, is_converted: bool) -> str:
    """Return the joined text of each commit and path that the clone has, as a checkout would write it."""
    found = {file: content for file, content in zip(files, read_files(repo, files), strict=True) if content}
    if is_converted:
        found = {(commit, path): checked_out(repo, f"{commit}:{path}", path) or b"" for commit, path in found}
    return b"\n".join(filter(None, found.values())).decode(errors="replace")
