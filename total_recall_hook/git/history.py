"""What earlier commits did. Nothing here fetches objects, or fails because a clone lacks them."""

import os
from collections.abc import Collection, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from itertools import islice

from total_recall_hook.git.changes import EXACT_RENAMES, RAW, RENAMES, Changes, read_diff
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
_MOST_VERSIONS = 300
_MOST_PATHSPECS = 100
"""For more paths than this, the whole tree is listed."""
_LIST_FILES = ("ls-tree", "-r", "-z", "--name-only", "--full-tree")


@dataclass(eq=False)
class Commit:
    id: str
    short: str
    date: str
    added: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    edited: list[str] = field(default_factory=list)


class RecentCommits:
    """The commits up to `tip`, newest first, back to a little before the oldest of `files` was added.

    Commits from long before a file was written say little about it, and would take most of the time.
    """

    def __init__(self, repo: Repo, tip: str, files: Collection[str]) -> None:
        self._repo, self._tip = repo, tip
        recent = self._first_parents("--no-merges", f"--max-count={RECENT}")
        if len(recent) < RECENT:
            self.commits = list(self._compare(recent).values())
            return
        with ThreadPoolExecutor(1) as pool:
            latest = pool.submit(self._compare, recent)
            earlier = self._until_added(self._main_line(recent, latest), files)
        self.commits = [*latest.result().values(), *(c for c in earlier if c.id not in recent)]

    def versions(self, paths: Collection[str]) -> Iterator[tuple[Commit, str, bytes]]:
        """Yield each of `paths` as it was before each commit that edited or removed it, newest first."""
        wanted = [(c, path) for c in self.commits for path in (*c.edited, *c.removed) if path in paths]
        wanted = wanted[:_MOST_VERSIONS]
        contents = read_files(self._repo, [(f"{commit.id}^", path) for commit, path in wanted])
        for (commit, path), content in zip(wanted, contents, strict=True):
            if content is not None:
                yield commit, path, content

    def _until_added(self, commits: Iterator[Commit], files: Collection[str]) -> list[Commit]:
        """Take commits until all of `files` have been added, and then `MARGIN` more."""
        waiting = self._at_tip(files)
        taken = []
        while waiting:
            commit = next(commits, None)
            if commit is None:
                break
            waiting.difference_update(commit.added)
            taken.append(commit)
        return [*taken, *islice(commits, MARGIN)]

    def _main_line(self, recent: Collection[str], latest: Future[dict[str, Commit]]) -> Iterator[Commit]:
        """Yield the commits along first parents, read in batches. The `recent` ones come from `latest`."""
        skipped, number = 0, 5 * MARGIN
        while parents := self._first_parents("--first-parent", f"--skip={skipped}", f"--max-count={number}"):
            ids = list(parents)
            for start in range(0, len(ids), MARGIN):
                batch = ids[start : start + MARGIN]
                commits = self._compare({name: parents[name] for name in batch if name not in recent})
                for name in batch:
                    commit = commits.get(name) or latest.result().get(name)
                    if commit is None:
                        return
                    yield commit
            skipped += len(ids)
            number *= 2

    def _first_parents(self, *options: str) -> dict[str, str]:
        """Return the first parent of each commit that `rev-list` selects, or "" for a root commit."""
        out = self._repo.offline("rev-list", "--parents", *options, self._tip, "--")[0]
        return {row[0]: "".join(row[1:2]) for row in map(str.split, out.decode().splitlines())}

    def _compare(self, parents: dict[str, str]) -> dict[str, Commit]:
        """Return the files that each commit changed, up to the first commit whose trees the clone lacks."""
        form = ("--always", "--name-status", "--abbrev", "--format=%H %h %cs", "-z")
        pairs = "".join(f"{name} {parent}".strip() + "\n" for name, parent in parents.items()).encode()
        command = ("diff-tree", "--stdin", "-r", "--no-renames", *form)
        out = self._repo.offline(*command, stdin=pairs)[0] if pairs else b""
        return {commit.id: commit for commit in _parse_commits(split_records(out))}

    def _at_tip(self, files: Collection[str]) -> set[str]:
        """Return those of `files` that the latest commit has."""
        only = [f":(literal){path}" for path in files] if len(files) <= _MOST_PATHSPECS else []
        out, _ = self._repo.offline(*_LIST_FILES, self._tip, "--", *only)
        return {path for path in split_records(out) if path in files}


def changes_in(repo: Repo, commit: str) -> Changes:
    """Return what a commit changed. If blobs are missing, only unedited files count as renamed."""
    for renames in (RENAMES, EXACT_RENAMES):
        out, whole = repo.offline("diff-tree", "-r", *RAW, renames, f"{commit}^", commit, "--")
        if whole:
            return replace(read_diff(split_records(out)), parents=(f"{commit}^",))
    return Changes()


def files_under(repo: Repo, commit: str, place: str) -> list[str]:
    out, _ = repo.offline(*_LIST_FILES, commit, "--", f":(literal){place}")
    return split_records(out)


def read_files(repo: Repo, files: Collection[tuple[str, str]]) -> list[bytes | None]:
    """Return the content of each commit and path, or None. Git may stop at the first that a clone lacks."""
    names = ["" if "\n" in path else f"{commit}:{path}" for commit, path in files]
    out = repo.offline("cat-file", "--batch", stdin=os.fsencode("\n".join(names) + "\n"))[0] if names else b""
    contents = list(split_batch(out))
    return contents + [None] * (len(names) - len(contents))


def _parse_commits(output: list[str]) -> list[Commit]:
    """Parse the records of `diff-tree`: a commit's header, and then a letter and a path for each file."""
    commits: list[Commit] = []
    records = iter(output)
    for record in records:
        status = record.strip()
        if len(status) > 1:
            name, short, date = status.split()[-3:]
            commits.append(Commit(name, short, date))
        elif path := next(records, ""):
            if status == "A":
                commits[-1].added.append(path)
            elif status == "D":
                commits[-1].removed.append(path)
            else:
                commits[-1].edited.append(path)
    return commits
