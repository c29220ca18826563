"""What earlier commits did, as far as the objects at hand can say. Nothing here downloads or fails."""

import os
from collections.abc import Collection, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from itertools import islice

from total_recall_hook.git.changes import EXACT_RENAMES, RAW, RENAMES, Changes, read_diff
from total_recall_hook.git.repo import Repo

RECENT = 500
"""How many commits are searched on every merged branch. Before them, a merge stands for its branch."""
MARGIN = 200
"""How far along the first parents the search goes past the oldest file."""
_MOST_VERSIONS = 300
_MOST_PATHSPECS = 100


@dataclass(eq=False)
class Commit:
    id: str
    short: str
    date: str
    added: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    edited: list[str] = field(default_factory=list)


class History:
    """The commits up to `tip`, newest first, back to a little before the oldest of `files` was added.

    What went long before a file was written says little about it, and costs most of the time.
    """

    def __init__(self, repo: Repo, tip: str, files: Collection[str]) -> None:
        self._repo, self._tip = repo, tip
        recent = self._list("--no-merges", f"--max-count={RECENT}")
        if len(recent) < RECENT:
            self.commits = list(self._compare(recent).values())
            return
        with ThreadPoolExecutor(1) as pool:
            latest = pool.submit(self._compare, recent)
            earlier = self._until_added(self._main_line(recent, latest), files)
        self.commits = [*latest.result().values(), *(c for c in earlier if c.id not in recent)]

    def versions(self, paths: Collection[str]) -> Iterator[tuple[Commit, str, bytes]]:
        """Each of `paths` as it was before each commit that edited or removed it, newest first."""
        wanted = [(c, path) for c in self.commits for path in (*c.edited, *c.removed) if path in paths]
        wanted = wanted[:_MOST_VERSIONS]
        contents = read_files(self._repo, [(f"{commit.id}^", path) for commit, path in wanted])
        for (commit, path), content in zip(wanted, contents, strict=True):
            if content is not None:
                yield commit, path, content

    def _until_added(self, commits: Iterator[Commit], files: Collection[str]) -> list[Commit]:
        older, taken = self._among(self._tip, files), []
        while older and (commit := next(commits, None)):
            older.difference_update(commit.added)
            taken.append(commit)
        return [*taken, *islice(commits, MARGIN)]

    def _main_line(self, recent: Collection[str], latest: Future[dict[str, Commit]]) -> Iterator[Commit]:
        """Along first parents, for as long as it is asked."""
        skipped, number = 0, 5 * MARGIN
        while parents := self._list("--first-parent", f"--skip={skipped}", f"--max-count={number}"):
            ids = list(parents)
            for batch in (ids[start : start + MARGIN] for start in range(0, len(ids), MARGIN)):
                commits = self._compare({name: parents[name] for name in batch if name not in recent})
                for name in batch:
                    if not (commit := commits.get(name) or latest.result().get(name)):
                        return
                    yield commit
            skipped, number = skipped + len(ids), 2 * number

    def _list(self, *options: str) -> dict[str, str]:
        """Each commit's first parent. The very first has "" for one."""
        out = self._repo.offline("rev-list", "--parents", *options, self._tip, "--")[0]
        return {row[0]: "".join(row[1:2]) for row in map(str.split, out.decode().splitlines())}

    def _compare(self, parents: dict[str, str]) -> dict[str, Commit]:
        """Git stops at the first commit whose trees the clone lacks."""
        form = ("--always", "--name-status", "--abbrev", "--format=%H %h %cs", "-z")
        pairs = "".join(f"{name} {parent}".strip() + "\n" for name, parent in parents.items()).encode()
        command = ("diff-tree", "--stdin", "-r", "--no-renames", *form)
        out = self._repo.offline(*command, stdin=pairs)[0] if pairs else b""
        return {commit.id: commit for commit in _commits(_records(out))}

    def _among(self, commit: str, files: Collection[str]) -> set[str]:
        only = [f":(literal){path}" for path in files] if len(files) <= _MOST_PATHSPECS else []
        listed = self._repo.offline("ls-tree", "-r", "-z", "--name-only", "--full-tree", commit, "--", *only)
        return {path for path in _records(listed[0]) if path in files}


def changes_in(repo: Repo, commit: str) -> Changes:
    """Where blobs are missing, only files that moved unchanged count as renamed."""
    for renames in (RENAMES, EXACT_RENAMES):
        out, whole = repo.offline("diff-tree", "-r", *RAW, renames, f"{commit}^", commit, "--")
        if whole:
            return replace(read_diff(_records(out)), parents=(f"{commit}^",))
    return Changes()


def files_under(repo: Repo, commit: str, place: str) -> list[str]:
    listing = ("ls-tree", "-r", "-z", "--name-only", "--full-tree")
    return _records(repo.offline(*listing, commit, "--", f":(literal){place}")[0])


def read_files(repo: Repo, files: Collection[tuple[str, str]]) -> list[bytes | None]:
    """The content of each path at its commit. Git may stop at the first that a partial clone lacks."""
    names = ["" if "\n" in path else f"{commit}:{path}" for commit, path in files]
    out = repo.offline("cat-file", "--batch", stdin=os.fsencode("\n".join(names) + "\n"))[0] if names else b""
    contents: list[bytes | None] = []
    position = 0
    while (end := out.find(b"\n", position)) >= 0:
        size, position = out[position:end].rpartition(b" ")[2], end + 1
        contents.append(out[position : position + int(size)] if size.isdigit() else None)
        position += int(size) + 1 if size.isdigit() else 0
    return contents + [None] * (len(names) - len(contents))


def _records(out: bytes) -> list[str]:
    return os.fsdecode(out).split("\0")[:-1]


def _commits(output: list[str]) -> list[Commit]:
    commits: list[Commit] = []
    records = iter(output)
    for record in records:
        status = record.strip()
        if len(status) > 1:
            name, short, date = status.split()[-3:]
            commits.append(Commit(name, short, date))
        elif path := next(records, ""):
            commit = commits[-1]
            (commit.added if status == "A" else commit.removed if status == "D" else commit.edited).append(
                path
            )
    return commits
