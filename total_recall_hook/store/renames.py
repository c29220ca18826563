"""Renames in a three-way merge of tables by path. Git tells a merge driver of none, so they go by content."""

import json
import posixpath
from collections.abc import Iterable, Mapping, Sequence

from total_recall_hook.store.encoding import Json


def renames(sides: Sequence[Json], *, dropped_too: bool = False) -> dict[str, str]:
    """The new path by the old, where one side has moved a value that the other has kept, or `dropped_too`."""
    base, ours, theirs = sides
    mine, yours = _moves(base, ours), _moves(base, theirs)
    return {
        old: new
        for moves, other, its_moves in ((mine, theirs, yours), (yours, ours, mine))
        for old, new in moves.items()
        if new not in other and old not in its_moves and (old in other or dropped_too)
    }


def follow(moves: Mapping[str, str], tables: Iterable[Json]) -> None:
    for table in tables:
        table.update({new: table.pop(old) for old, new in moves.items() if old in table})


def _moves(before: Json, after: Json) -> dict[str, str]:
    """Paths that are gone, paired with new ones of the same value: by file name first, then in order."""
    moves: dict[str, str] = {}
    for name in (posixpath.basename, lambda path: ""):
        added: dict[tuple[str, str], list[str]] = {}
        for path in sorted(after.keys() - before.keys() - set(moves.values()), reverse=True):
            added.setdefault((name(path), _key(after[path])), []).append(path)
        for path in sorted(before.keys() - after.keys() - moves.keys()):
            if found := added.get((name(path), _key(before[path]))):
                moves[path] = found.pop()
    return moves


def _key(value: object) -> str:
    return json.dumps(value, sort_keys=True)
