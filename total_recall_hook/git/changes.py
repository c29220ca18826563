"""Which files a commit or a branch changes."""

import posixpath
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from total_recall_hook.errors import RecallError
from total_recall_hook.git.filters import read_decoded
from total_recall_hook.git.process import Arguments
from total_recall_hook.git.repo import GitError, Repo

_CONFLICTS = ("--unmerged", "--resolve-undo")
HEAD_QUERY = ("rev-parse", "--verify", "--quiet", "HEAD")
_STAGED = ("diff-index", "--cached", "--ita-invisible-in-index")
RENAMES = "--find-renames"
EXACT_RENAMES = "--find-renames=100%"
"""This needs no file's content, which a partial clone may lack."""
RENAME_LIMIT = 1000
"""Git looks for edited renames only among this many removed files times as many added ones."""
RAW = ("--raw", "--no-abbrev", "-z", f"-l{RENAME_LIMIT}")
_EMPTY_BLOBS = ("e69de29bb2d1d6434b8b29ae775ad8c2", "473a0f4c3be8a93681a267e3b1e9a7dc")
"""The id of an empty file begins with one of these, in SHA-1 and in SHA-256."""


@dataclass
class Changes:
    changed: set[str] = field(default_factory=set)
    """The added, edited and renamed files. In a merge, only those that differ from every parent."""
    merged: set[str] = field(default_factory=set)
    """The files that a merge takes unchanged from one parent."""
    removed: set[str] = field(default_factory=set)
    """The deleted files, and the old paths of renamed ones."""
    renamed: dict[str, str] = field(default_factory=dict)
    """The old path of each renamed file, by its new path."""
    parents: tuple[str, ...] = ()
    """The commits that the files are compared with. For a branch, this is the merge base."""
    doubtful: set[str] = field(default_factory=set)
    """The renamed files that git paired by chance, because they are empty or one of several copies."""
    edited: set[str] = field(default_factory=set)
    """The renamed files whose content changed too."""
    added: set[str] = field(default_factory=set)
    """The new files that git paired with no old file."""

    @property
    def paths(self) -> set[str]:
        return self.changed | self.merged | self.removed


def staged_queries() -> tuple[Arguments, ...]:
    """Return the queries that `staged_changes` makes, unless the commit is a merge or the first."""
    return HEAD_QUERY, _query(*_STAGED, "HEAD")


def staged_changes(repo: Repo) -> Changes:
    """Return what the commit in progress changes. Files from `git add -N` are not part of it."""
    merge_head = repo.git_dir / "MERGE_HEAD"
    others = merge_head.read_text(encoding="ascii").split() if merge_head.exists() else []
    head = repo.ask(*HEAD_QUERY)
    first = "HEAD" if head else repo.ask("mktree", stdin=b"") or "HEAD"  # The empty tree.
    diffs = [_diff(repo, *_STAGED, parent) for parent in (first, *others)]
    changed = set.intersection(*(diff.changed for diff in diffs))
    return Changes(
        changed=changed,
        merged=set.union(*(diff.changed for diff in diffs)) - changed,
        removed=set.union(*(diff.removed for diff in diffs)),
        renamed={new: old for diff in diffs for new, old in diff.renamed.items()},
        parents=(head or first, *others),
        doubtful=set.union(*(diff.doubtful for diff in diffs)),
        edited=set.union(*(diff.edited for diff in diffs)),
        added=set.union(*(diff.added for diff in diffs)),
    )


def changes_since(repo: Repo, ref: str) -> Changes:
    """Return what the working tree has changed since the branch left `ref`."""
    commit = repo.ask("rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}")
    base = commit and repo.ask("merge-base", commit, "HEAD")
    if base:
        changes = _diff(repo, "diff", "--no-relative", base)
        changes.changed.update(repo.untracked())
        changes.parents = (base,)
        return changes
    if repo.is_shallow:
        raise RecallError(
            f"--since {ref} needs history that this shallow clone lacks. Run `git fetch --unshallow origin "
            "'+refs/heads/*:refs/remotes/origin/*'`, or set fetch-depth: 0 on actions/checkout or "
            "GIT_DEPTH: 0 in GitLab."
        )
    if not commit:
        raise RecallError(
            f"--since {ref}: git knows no such commit. Check the name (a remote's branch is origin/NAME), or "
            "run `git fetch origin '+refs/heads/*:refs/remotes/origin/*'`."
        )
    raise RecallError(f"--since {ref} shares no history with HEAD. Name the branch that this one left.")


def renamed_after(repo: Repo, path: str) -> dict[str, str]:
    """Return the old path of each file, by its new one, that was renamed since `path` was committed."""
    commit = repo.ask("rev-list", "-1", "HEAD", "--", f":(literal){path}")
    return _diff(repo, "diff", "--cached", "--no-relative", commit).renamed if commit else {}


def conflicted(repo: Repo) -> set[str]:
    """Return the files that are in conflict, or whose conflict was resolved and not yet forgotten."""
    return {record.split("\t", 1)[1] for record in repo.records("ls-files", *_CONFLICTS, "-z")}


def sides_in_progress(repo: Repo) -> list[str]:
    """Return the commits that an unfinished merge, rebase, cherry-pick or revert is bringing together."""
    names = ("MERGE_HEAD", "REBASE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD^")
    commits = [repo.ask("rev-parse", "--verify", "--quiet", name) for name in names]
    others = [commit for commit in commits if commit]
    return ["HEAD", *others] if others else []


def conflict_sides(repo: Repo, path: str) -> tuple[bytes | None, bytes | None, bytes | None] | None:
    """Return the base, ours and theirs of a conflicted file. Git remembers them even after `git add`."""
    for listing in _CONFLICTS:
        stages = {}
        for record in repo.records("ls-files", listing, "-z", "--", f":(literal){path}"):
            _, blob, stage = record.split()[:3]
            stages[stage] = read_decoded(repo, blob, path)
        if stages:
            return stages.get("1"), stages.get("2"), stages.get("3")
    return None


def read_diff(output: Iterable[str]) -> Changes:
    """Parse the records of a diff that was made with the options `RAW`."""
    changes, records = Changes(), iter(output)
    lost: list[tuple[str, str]] = []  # These two hold each file's blob and base name.
    gained: list[tuple[str, str]] = []
    renames = []
    for details in records:
        *_, old_blob, new_blob, status = details.split()
        path = old = next(records)
        if status[0] in "DR":
            changes.removed.add(path)
            lost.append((old_blob, posixpath.basename(path)))
        if status[0] == "R":
            path = next(records)
            changes.renamed[path] = old
            renames.append((path, old, old_blob))
            if status != "R100":
                changes.edited.add(path)
        if status[0] == "A":
            changes.added.add(path)
        if status[0] in "AR":
            gained.append((new_blob, posixpath.basename(path)))
        if status[0] != "D":
            changes.changed.add(path)
    same_name_copies = Counter(lost) | Counter(gained)
    copies = Counter(blob for blob, _ in lost) | Counter(blob for blob, _ in gained)
    for path, old, blob in renames:
        name, is_empty = posixpath.basename(path), blob.startswith(_EMPTY_BLOBS)
        if name == posixpath.basename(old):
            is_sure = same_name_copies[blob, name] == 1 and not (is_empty and name.startswith(("_", ".")))
        else:
            is_sure = copies[blob] == 1 and not is_empty
        if not is_sure:
            changes.doubtful.add(path)
    return changes


def _diff(repo: Repo, *command: str) -> Changes:
    try:
        return read_diff(repo.records(*_query(*command)))
    except GitError:
        return read_diff(repo.records(*_query(*command, renames=EXACT_RENAMES)))


def _query(*command: str, renames: str = RENAMES) -> Arguments:
    return *command, *RAW, renames, "--"
