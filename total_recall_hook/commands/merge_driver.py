"""Merge one generated file by entry, and leave the result in OURS. `init` registers this with git."""

import json
from argparse import ArgumentParser, Namespace
from contextlib import suppress
from pathlib import Path

from total_recall_hook.files import write_atomic
from total_recall_hook.git.filters import converted, read_decoded
from total_recall_hook.git.repo import GitError, Repo
from total_recall_hook.store.baseline import BASELINE_PATH
from total_recall_hook.store.encoding import encode, encode_index, encode_store
from total_recall_hook.store.index import INDEX_PATH
from total_recall_hook.store.merging import Sides, merge_baselines, merge_indexes, merge_stores

EXAMPLES = """
git config merge.total-recall.driver 'total-recall merge-driver %O %A %B %P'
"""


def add_arguments(parser: ArgumentParser) -> None:
    for side in ("base", "ours", "theirs"):
        parser.add_argument(side, type=Path, metavar=side.upper(), help="a temporary file from git")
    parser.add_argument("path", type=Path, metavar="PATH", help="the file's name in the repository")


def run(args: Namespace) -> int:
    base, ours, theirs = (side.read_bytes() or None for side in (args.base, args.ours, args.theirs))
    path = args.path.as_posix()
    repo = None
    with suppress(GitError):  # A bare repository can merge too.
        repo = Repo.find(Path.cwd())
    if repo and converted(repo, [path]):  # Git hands over blobs, and wants one back.
        base, ours, theirs = (side and _unfiltered(repo, side, path) for side in (base, ours, theirs))
        merged = repo.blob(repo.save(_merge((base, ours, theirs), args.path.name), path))
    else:
        merged = _merge((base, ours, theirs), args.path.name)
    write_atomic(args.ours, merged)
    return 0


def _unfiltered(repo: Repo, blob: bytes, path: str) -> bytes:
    """Undo the git filter on one side, unless that side is from before the filter and would be garbled."""
    content = read_decoded(repo, repo.save(blob), path)
    return blob if not _is_legible(content) and _is_legible(blob) else content


def _is_legible(content: bytes) -> bool:
    with suppress(ValueError, TypeError, RecursionError):
        return "version" in json.loads(content)
    return False


def _merge(sides: Sides, name: str) -> bytes:
    if name == Path(INDEX_PATH).name:
        return encode_index(merge_indexes(sides))
    if name == BASELINE_PATH:
        return encode(merge_baselines(sides).data)
    return encode_store(merge_stores(sides).data)
