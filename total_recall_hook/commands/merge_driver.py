"""Merge one generated file by entry, and leave the result in OURS. `init` registers this with git."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from total_recall_hook.files import write_atomic
from total_recall_hook.store.baseline import BASELINE_PATH
from total_recall_hook.store.encoding import encode
from total_recall_hook.store.index import INDEX_PATH
from total_recall_hook.store.layout import compact_in_indexes, encode_index, encode_store
from total_recall_hook.store.merging import merge_baselines, merge_indexes, merge_stores

EXAMPLES = """
git config merge.total-recall.driver 'total-recall merge-driver %O %A %B %P'
"""


def add_arguments(parser: ArgumentParser) -> None:
    for side in ("base", "ours", "theirs"):
        parser.add_argument(side, type=Path, metavar=side.upper(), help="a temporary file from git")
    parser.add_argument("path", type=Path, metavar="PATH", help="the file's name in the repository")


def run(args: Namespace) -> int:
    sides = (args.base.read_bytes() or None, args.ours.read_bytes() or None, args.theirs.read_bytes() or None)
    if args.path.name == Path(INDEX_PATH).name:
        merged = encode_index(merge_indexes(sides), compact_in_indexes(sides[1:]))
    elif args.path.name == BASELINE_PATH:
        merged = encode(merge_baselines(sides).data)
    else:
        merged = encode_store(merge_stores(sides).data)
    write_atomic(args.ours, merged)
    return 0
