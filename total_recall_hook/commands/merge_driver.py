"""Merge one generated file by entry, and leave the result in OURS. `init` registers this with git."""

import codecs
from argparse import ArgumentParser, Namespace
from pathlib import Path

from total_recall_hook.files import write_atomic
from total_recall_hook.git.filters import converted, plain
from total_recall_hook.git.repo import Repo
from total_recall_hook.store.baseline import BASELINE_PATH
from total_recall_hook.store.encoding import encode
from total_recall_hook.store.index import INDEX_PATH
from total_recall_hook.store.layout import compact_in_indexes, encode_index, encode_store
from total_recall_hook.store.merging import Sides, merge_baselines, merge_indexes, merge_stores

EXAMPLES = """
git config merge.total-recall.driver 'total-recall merge-driver %O %A %B %P'
"""

_BLANK = codecs.BOM_UTF8 + b" \t\r\n"


def add_arguments(parser: ArgumentParser) -> None:
    for side in ("base", "ours", "theirs"):
        parser.add_argument(side, type=Path, metavar=side.upper(), help="a temporary file from git")
    parser.add_argument("path", type=Path, metavar="PATH", help="the file's name in the repository")


def run(args: Namespace) -> int:
    base, ours, theirs = (side.read_bytes() or None for side in (args.base, args.ours, args.theirs))
    path = args.path.as_posix()
    # Git hands over blobs, and a filter may have made those something other than JSON.
    hidden = any(side and not side.lstrip(_BLANK).startswith(b"{") for side in (base, ours, theirs))
    repo = Repo.find(Path.cwd()) if hidden else None
    if repo and converted(repo, [path]):
        base, ours, theirs = (side and plain(repo, repo.save(side), path) for side in (base, ours, theirs))
        merged = repo.blob(repo.save(_merge((base, ours, theirs), args.path.name), path))
    else:
        merged = _merge((base, ours, theirs), args.path.name)
    write_atomic(args.ours, merged)
    return 0


def _merge(sides: Sides, name: str) -> bytes:
    if name == Path(INDEX_PATH).name:
        return encode_index(merge_indexes(sides), compact_in_indexes(sides[1:]))
    if name == BASELINE_PATH:
        return encode(merge_baselines(sides).data)
    return encode_store(merge_stores(sides).data)
