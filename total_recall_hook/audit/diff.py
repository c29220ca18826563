"""Read what a branch did to the code, in parts that are small enough to choose among."""

import codecs
import posixpath
import tempfile
import textwrap
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from total_recall_hook.audit.secrets import is_secret, private_paths, redacted
from total_recall_hook.codebase import roles
from total_recall_hook.git.changes import Changes
from total_recall_hook.git.repo import GitError, Repo
from total_recall_hook.snapshots.forms import Content, looks_like_cipher
from total_recall_hook.snapshots.tree import Tree

MOST_FILES = 500
_LOSSES = {"-": 1, " ": 0, "+": -1}
_CONTEXT = 2
_LONGEST_PART = 12
_LONGEST_LINE = 300
_AS_ONE_HUNK = ("--no-ext-diff", "--no-textconv", "--no-color", "--text", f"--unified={roles.LARGEST_FILE}")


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
    withheld = _withheld(repo, change)
    paths = change.paths - withheld - {*change.renamed.values()} - repo.entries.submodules
    code = [path for path in paths if roles.is_code(path) and path not in tree.links]
    code.sort(key=lambda path: (roles.is_test(path), path))
    parts: list[Part] = []
    unread = set(code[MOST_FILES:])
    with ThreadPoolExecutor() as pool:
        for path, lines in zip(
            code, pool.map(partial(_compare, tree, repo, change), code[:MOST_FILES]), strict=False
        ):
            if lines is None:
                unread.add(path)
            elif any(is_secret("\n".join(n.text for n in lines if n.sign != sign)) for sign in "+-"):
                withheld.add(path)
            else:
                parts += (Part(path, stretch) for stretch in _changed_stretches(lines))
    events = [part for path in paths - withheld for part in _events(repo, change, path)]
    return Diff(sorted([*events, *parts], key=lambda part: part.path), withheld, unread)


def _withheld(repo: Repo, change: Changes) -> set[str]:
    """Return the private files, and those that may have been private before the change."""
    private = private_paths(repo, change.paths)
    private.update(new for new, old in change.renamed.items() if old in private)
    if private & change.removed:  # Git does not see a move to an untracked file as a rename.
        private.update(path for path in change.changed if path not in repo.entries)
    rules = (path for path in change.removed if posixpath.basename(path) in (".gitignore", ".gitattributes"))
    folders = tuple(
        posixpath.join(posixpath.dirname(path), "") for path in rules if path not in change.renamed.values()
    )
    return private | {
        path for path in change.removed - {*change.renamed.values()} if path.startswith(folders)
    }


def _is_new(repo: Repo, change: Changes, path: str) -> bool:
    return path in change.added or (path not in repo.entries and path not in change.removed)


def _events(repo: Repo, change: Changes, path: str) -> Iterator[Part]:
    """Yield a part that says what happened to a file as a whole, unless it was only edited."""
    if old := change.renamed.get(path):
        yield Part(path, (DiffLine("!", 1, f"{old} is renamed to this path", 1),), old)
    elif path not in change.changed:
        yield Part(path, (DiffLine("!", 1, f"{path} is deleted", 1),))
    elif _is_new(repo, change, path) and roles.is_evidence(path):
        yield Part(path, (DiffLine("!", 1, f"{path} is added", -1),))


def _compare(tree: Tree, repo: Repo, change: Changes, path: str) -> list[DiffLine] | None:
    """Return both versions of a file as one diff, without blank lines, or None if the clone lacks one.

    Git compares copies, since a pathspec can match other files too, and attributes can convert them.
    """
    old_name = f"{change.parents[0]}:{change.renamed.get(path, path)}"
    try:
        old = _plain(b"" if _is_new(repo, change, path) else repo.blob(old_name))
        new = _plain(tree.read([path])[path] if path in change.changed else b"")
    except GitError:
        return None
    if old is None or new is None or old == new:
        return []
    with tempfile.TemporaryDirectory() as folder:
        copies = {Path(folder, "old"): old, Path(folder, "new"): new}
        for copy, content in copies.items():
            copy.write_bytes(content)
        patch, _ = repo.offline("diff", "--no-index", *_AS_ONE_HUNK, "--", *map(str, copies))
    rows = patch.decode(errors="replace").partition("\n@@")[2].split("\n")[1:]
    numbers = accumulate((not row.startswith(("-", "\\")) for row in rows), initial=1)
    return [
        DiffLine(row[0], number, row[1:], _LOSSES[row[0]])
        for row, number in zip(rows, numbers, strict=False)
        if row[1:] and row[0] in _LOSSES
    ]


def _plain(content: Content) -> bytes | None:
    """Return a file with no BOM, trailing spaces or CRLF, or None if it is too large or is not text."""
    if not isinstance(content, bytes) or len(content) > roles.LARGEST_FILE or looks_like_cipher(content):
        return None
    return b"".join(line.rstrip() + b"\n" for line in content.removeprefix(codecs.BOM_UTF8).splitlines())


def _changed_stretches(lines: Sequence[DiffLine]) -> Iterator[tuple[DiffLine, ...]]:
    """Yield the changed lines with their context, each stretch after the line that opens its block."""
    changed = (place for place, line in enumerate(lines) if line.sign != " ")
    near = {near for place in changed for near in range(place - _CONTEXT, place + _CONTEXT + 1)}
    stretch: list[DiffLine] = []
    opening: Sequence[DiffLine] = ()
    above = opening
    for place, line in enumerate(lines):
        if place in near:
            if not stretch:
                above = opening if line.text[0].isspace() else ()
            stretch.append(line)
        if line.text[0].isalpha():
            opening = [line]
        if len(stretch) >= _LONGEST_PART or place + 1 not in near or place + 1 == len(lines):
            if any(line.sign != " " for line in stretch):
                yield *_shortened(above), *_shortened(stretch)
            stretch = []


def _shortened(lines: Sequence[DiffLine]) -> Iterator[DiffLine]:
    """Yield lines without their shared indentation, their secrets, or the end of a long one."""
    texts = textwrap.dedent("\n".join(line.text[: 2 * _LONGEST_LINE] for line in lines)).split("\n")
    for line, text in zip(lines, texts, strict=False):
        yield line._replace(text=redacted(text)[:_LONGEST_LINE])
