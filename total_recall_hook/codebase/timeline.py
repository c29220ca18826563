"""Earlier states of the code, at which the instructions may have been true.

To read every version of every file would take minutes. A line is likeliest to be true when it is written, so
apart from the latest commits, only one commit is kept from each day on which an instruction file changed.
"""

import os
from collections.abc import Collection
from itertools import pairwise
from typing import NamedTuple

from total_recall_hook.codebase.code import Code
from total_recall_hook.codebase.roles import is_evidence
from total_recall_hook.git.history import Commit, FileEdit, compare, list_commits
from total_recall_hook.git.process import split_records
from total_recall_hook.git.repo import Repo

_LATEST = 30
"""This many of the latest commits are all kept."""
_RECENT = 10
"""A name that was lost within this many commits is a warning, and an older one a note."""
_DEPTH = 5000
"""No more commits than this are looked at, along first parents."""


class Interval(NamedTuple):
    """What happened to the code between the commit `start` and the next state that is kept."""

    start: str
    edits: list[FileEdit]
    actor: str
    """Words such as "this commit"."""
    is_recent: bool = True
    """Whether it is one of the last `_RECENT` commits, or later still."""
    is_current: bool = False
    """Whether it ends at the present. Its edits then have no `after`, which is to be read from the `Code`."""


def history(code: Code, instructions: Collection[str]) -> list[Interval]:
    """Return the intervals that lead up to the present, newest first."""
    repo = code.blobs.repo
    commits = list_commits(repo, "HEAD", "--first-parent", f"--max-count={_DEPTH}")
    if not commits:
        return []
    pairs = list(pairwise(_kept(repo, commits, instructions)))
    edits = compare(repo, {commits[newer]: commits[older].id for newer, older in pairs})
    code.blobs.lacking.update(commits[older].id for newer, older in pairs if commits[newer] not in edits)
    staged = split_records(repo.offline("diff-index", "--cached", "--name-only", "-z", "HEAD", "--")[0])
    intervals = [up_to_present(code, commits[0].id, {*staged, *code.unstaged}, "uncommitted work")]
    for newer, older in pairs:
        end, start = commits[newer], commits[older]
        words, named = ("commit", end) if older == newer + 1 else ("a commit after", start)
        own = [edit for edit in edits.get(end, ()) if is_evidence(edit.path) and not edit.is_submodule]
        intervals.append(Interval(start.id, own, f"{words} {named.short} ({named.date})", older <= _RECENT))
    return intervals


def up_to_present(code: Code, commit: str, changed: Collection[str], actor: str) -> Interval:
    """Return the interval from a commit to the present, in which these paths have changed."""
    paths = sorted(filter(is_evidence, changed))
    before = Code.at(code.blobs, commit).entries if paths else {}
    edits = [FileEdit(path, before[path].blob if path in before else "", "") for path in paths]
    return Interval(commit, edits, actor, is_current=True)


def _kept(repo: Repo, commits: list[Commit], instructions: Collection[str]) -> list[int]:
    """Return the indexes of the commits that are kept."""
    latest, earlier = commits[: _LATEST + 1], commits[_LATEST + 1 :]
    last_of_day: dict[str, int] = {}
    if earlier:
        limits = [earlier[0].id, f"^{earlier[-1].id}"] if len(commits) == _DEPTH else [earlier[0].id]
        paths = (f":(literal){path}" for path in instructions if "\n" not in path)
        query = os.fsencode("\n".join((*limits, "--", *paths, "")))
        writing = set(repo.offline("rev-list", "--first-parent", "--stdin", stdin=query)[0].decode().split())
        for index, commit in enumerate(earlier, len(latest)):
            if commit.id in writing:
                last_of_day.setdefault(commit.date, index)
    return [*range(len(latest)), *last_of_day.values()]
