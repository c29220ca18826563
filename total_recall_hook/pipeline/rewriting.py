"""Change people's own files, for `lint --fix` and `split --apply`: all of a change, or none of it."""

import os
import re
import stat
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from total_recall_hook.agents.generators import Origins
from total_recall_hook.config.settings import Kind
from total_recall_hook.errors import BadFileError, RecallError
from total_recall_hook.files import inside, read_optional, write_atomic
from total_recall_hook.git.changes import conflicted
from total_recall_hook.markdown.document import Document, decode
from total_recall_hook.snapshots.privacy import change_of_audience
from total_recall_hook.snapshots.tree import Tree
from total_recall_hook.terminal import shell_paths

_CONFLICT_MARKER = re.compile(r"(?:<{7}|>{7})(?: |$)")


class Rewrite(NamedTuple):
    path: str
    before: bytes | None
    """It is None for a new file."""
    content: bytes
    lines: Sequence[int] = ()
    """The lines of `before` that it changes, moves or follows."""
    new_path: str | None = None
    """The name that the file gets."""


class Refusal(NamedTuple):
    reason: str
    is_error: bool = False
    """Whether the file cannot be written, and is not merely one that is better left alone."""


def refusals(tree: Tree, origins: Origins, rewrites: Iterable[Rewrite]) -> Iterator[Refusal]:
    """Yield the reasons not to make these changes."""
    for path, before, _, lines, new_path in rewrites:
        if before is None:
            continue
        file = inside(tree.root, path)
        if not file.exists():
            is_sparse = tree.repo and path in tree.repo.entries and tree.repo.entries[path].sparse
            command = "git sparse-checkout disable" if is_sparse else f"git restore {shell_paths(path)}"
            yield Refusal(f"{path} is not on disk. Check it out, as with `{command}`, and run this again.")
            continue
        if not (os.access(file, os.W_OK) and file.stat().st_mode & (stat.S_IWUSR | stat.S_IWGRP)):
            yield Refusal(f"{path} is read-only. Make it writable, or edit it by hand.", is_error=True)
        if reason := _why_not_replaceable(file):
            yield Refusal(f"{path} {reason}, which would be lost. Edit it by hand.")
        if new_path and (reason := change_of_audience(tree, path, new_path)):
            yield Refusal(reason)
        with suppress(BadFileError):
            document = Document(path, Kind.DOC, decode(before))
            if line := _conflict_marker(tree, document):
                yield Refusal(f"{path}:{line} has a merge conflict marker. Resolve the conflict first.")
            if origin := next(filter(None, (origins.of(document, line) for line in lines)), None):
                name = origin.generator.name
                yield Refusal(f"{path} is written by {name}, which would undo an edit: {origin.advice}.")


def write(root: Path, rewrites: Sequence[Rewrite], like: str | None = None) -> None:
    """Write in order, and undo all of it after an error. A new file gets the mode and the owner of `like`."""
    begun: list[Rewrite] = []
    folders = {f for rewrite in rewrites for f in inside(root, rewrite.path).parents if not f.is_dir()}
    if file := next(filter(Path.exists, folders), None):
        raise RecallError(f"Could not write {file} as a folder, since it is a file. Fix that and run again.")
    try:
        for rewrite in rewrites:
            file = inside(root, rewrite.path)
            if read_optional(root, rewrite.path) != rewrite.before:
                raise RecallError(f"{rewrite.path} changed while it was being read. Run this again.")
            begun.append(rewrite)
            if rewrite.content != rewrite.before:
                write_atomic(file, rewrite.content, inside(root, like) if like else None)
            if rewrite.new_path:
                file.rename(inside(root, rewrite.new_path))
    except BaseException:
        _undo(root, begun, folders)
        raise


def _why_not_replaceable(file: Path) -> str | None:
    """Return what would be lost by replacing the file. To write it in place could leave it half written."""
    status = file.stat()
    if status.st_nlink > 1:
        return "has a hard link"
    if sys.platform != "win32" and os.geteuid() not in (0, status.st_uid):
        return "has another owner"
    return None


def _undo(root: Path, begun: Sequence[Rewrite], folders: set[Path]) -> None:
    """Undo the rewrites in reverse, and stop at any problem, so that the text is always in some file."""
    with suppress(OSError, RecallError):
        for rewrite in reversed(begun):
            file = inside(root, rewrite.path)
            if rewrite.new_path and not file.exists():
                inside(root, rewrite.new_path).rename(file)
            content = read_optional(root, rewrite.path)
            if content == rewrite.before:
                continue
            if content != rewrite.content:
                return
            if rewrite.before is None:
                file.unlink()
            else:
                write_atomic(file, rewrite.before)
    for folder in sorted(folders, reverse=True):
        with suppress(OSError):
            folder.rmdir()


def _conflict_marker(tree: Tree, document: Document) -> int | None:
    """Return the line of the first marker. One in a code block is an example, unless git says otherwise."""
    candidates = document.lines_with(["<" * 7, ">" * 7])
    lines = [line for line in candidates if _CONFLICT_MARKER.match(document.lines[line - 1])]
    if lines and not (tree.repo and document.path in conflicted(tree.repo)):
        code = [block for block in document.outline.blocks if block.kind == "code"]
        lines = [line for line in lines if not any(block.start <= line <= block.end for block in code)]
    return min(lines, default=None)
