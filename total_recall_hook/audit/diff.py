"""Read what a branch did to the code, in parts that are small enough to choose among."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from itertools import accumulate
from typing import NamedTuple

from total_recall_hook.audit.secrets import is_secret, private_paths, redacted
from total_recall_hook.codebase import roles
from total_recall_hook.git.changes import Changes
from total_recall_hook.git.repo import GitError, Repo
from total_recall_hook.snapshots.tree import Tree

MOST_FILES = 500
_LOSSES = {"-": 1, " ": 0, "+": -1}
_CONTEXT = 2
_LONGEST_PART = 12
_LONGEST_LINE = 200
_WHOLE_FILE = (
    *("-c", f"core.bigFileThreshold={roles.LARGEST_FILE}"),  # Git then takes a larger file for binary.
    *("-c", "diff.suppressBlankEmpty=false", "diff", "--no-ext-diff", "--no-textconv", "--no-color"),
    *("--find-renames=1%", "--ignore-space-change", f"--unified={roles.LARGEST_FILE}"),
)


class DiffLine(NamedTuple):
    sign: str
    """It is "-" for a removed line, "+" for an added one and " " for context. "!" says what befell a file."""
    number: int
    """Where the line is in today's file, or would be."""
    text: str
    loss: int
    """It is 1 if the line tells of something that is gone, -1 if of something new, and otherwise 0."""

    def __str__(self) -> str:
        return f"{self.sign} {self.text}"


class Part(NamedTuple):
    path: str
    lines: tuple[DiffLine, ...]
    old_path: str = ""
    """The file's earlier name, if the part tells of a rename."""

    @property
    def size(self) -> int:
        return sum(len(f"{line}\n".encode(errors="replace")) for line in self.lines)


class Diff(NamedTuple):
    parts: list[Part]
    withheld: set[str]
    """The files that may hold secrets. Not even their names are in `parts`."""
    unread: set[str]
    """The files past `MOST_FILES`, and those that the clone lacks."""


def read_diff(tree: Tree, repo: Repo, change: Changes) -> Diff:
    old_paths = {path: change.renamed.get(path, path) for path in change.paths - {*change.renamed.values()}}
    private = private_paths(repo, change.paths)
    withheld = {path for path, old in old_paths.items() if path in private or old in private}
    paths = sorted(old_paths.keys() - withheld, key=lambda path: (roles.is_test(path), path))
    code = [path for path in paths if roles.is_code(path) and path not in tree.links]

    with ThreadPoolExecutor() as pool:
        patches = dict(
            zip(code, pool.map(partial(_patch, tree, repo, change), code[:MOST_FILES]), strict=False)
        )
    withheld.update(path for path, patch in patches.items() if patch and is_secret(patch))
    parts: list[Part] = []
    for path in paths:
        if path not in withheld:
            parts += _events(path, change, is_new=path in change.added or path not in repo.entries)
            parts += (Part(path, lines) for lines in _changed_stretches(_parse(patches.get(path) or "")))
    return Diff(parts, withheld, {path for path in code if patches.get(path) is None})


def _patch(tree: Tree, repo: Repo, change: Changes, path: str) -> str | None:
    """Return a file's diff as one hunk, which a binary or large file lacks. Return None if git fails."""
    if path in change.changed and path not in repo.entries:
        content = tree.read([path])[path]
        if not isinstance(content, bytes) or b"\0" in content or len(content) > roles.LARGEST_FILE:
            return ""
        return "\n@@\n+" + content.decode(errors="replace").replace("\n", "\n+")
    with suppress(GitError):
        names = (f":(literal){name}" for name in (change.renamed.get(path, path), path))
        return repo.git(*_WHOLE_FILE, change.parents[0], "--", *names).decode(errors="replace")
    return None


def _events(path: str, change: Changes, *, is_new: bool) -> Iterator[Part]:
    """Yield a part that says what happened to a file as a whole, unless it was only edited."""
    if old := change.renamed.get(path):
        yield Part(path, (DiffLine("!", 1, f"{old} is renamed to this path", 1),), old)
    elif path in change.removed:
        yield Part(path, (DiffLine("!", 1, f"{path} is deleted", 1),))
    elif is_new and roles.is_evidence(path):
        yield Part(path, (DiffLine("!", 1, f"{path} is added", -1),))


def _parse(patch: str) -> list[DiffLine]:
    """Return the lines of a patch that has one hunk, without the blank ones."""
    rows = [row for row in patch.partition("\n@@")[2].split("\n")[1:] if row[:1] in _LOSSES]
    numbers = accumulate((row[0] != "-" for row in rows), initial=1)
    return [
        DiffLine(row[0], number, text, _LOSSES[row[0]])
        for row, number in zip(rows, numbers, strict=False)
        if (text := row[1:].lstrip("\ufeff").rstrip())
    ]


def _changed_stretches(lines: Sequence[DiffLine]) -> Iterator[tuple[DiffLine, ...]]:
    """Yield the changed lines with their context, each stretch after the line that opens its block."""
    changed = (place for place, line in enumerate(lines) if line.sign != " ")
    near = {near for place in changed for near in range(place - _CONTEXT, place + _CONTEXT + 1)}
    stretch: list[DiffLine] = []
    opening = None
    for place, line in enumerate(lines):
        if place in near:
            if not stretch and opening and line.text[0].isspace():
                stretch.append(opening)
            stretch.append(line)
        if line.text[0].isalpha():
            opening = line
        if len(stretch) >= _LONGEST_PART or place + 1 not in near or place + 1 == len(lines):
            if any(line.sign != " " for line in stretch):
                yield tuple(map(_shortened, stretch))
            stretch = []


def _shortened(line: DiffLine) -> DiffLine:
    return line._replace(text=redacted(line.text.strip()[: 2 * _LONGEST_LINE])[:_LONGEST_LINE])
