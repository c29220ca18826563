"""Renames in a three-way merge of tables by path. Git tells a merge driver of none, so they go by content."""

import json
import posixpath
from collections.abc import Callable, Iterable, Mapping, Sequence

from total_recall_hook.store.encoding import Json


def renames(
    sides: Sequence[Json], details: Sequence[Json] = ({}, {}, {}), *, dropped_too: bool = False
) -> dict[str, str]:
    """The new path by the old, where one side has moved a value that the other has under either path.

    Or under none, if `dropped_too`. Each side's `details` tell apart the paths that have the same value.
    """
    base, ours, theirs = sides
    mine, yours = (_moves(base, sides[side], details[0], details[side]) for side in (1, 2))
    found: dict[str, str] = {}
    taken: set[str] = set()
    for moves, other, its_moves in ((mine, theirs, yours), (yours, ours, mine)):
        for old, new in moves.items():
            kept = (old in other) != (new in other)
            dropped = old not in other and old not in its_moves
            if (kept or (dropped and dropped_too)) and old not in found and new not in taken:
                found[old] = new
                taken.add(new)
    return found


def refine(
    moves: Mapping[str, str], better: Mapping[str, str], base: Json, allows: Callable[[dict[str, str]], bool]
) -> dict[str, str]:
    """`moves`, but as `better` has it for each set of paths with one value in `base`, if that is allowed."""
    result = dict(moves)
    for value in sorted({_key(base[old]) for old, _ in moves.items() ^ better.items()}):
        trial = {old: new for old, new in result.items() if _key(base[old]) != value}
        trial |= {old: new for old, new in better.items() if _key(base[old]) == value}
        if len(set(trial.values())) == len(trial) and allows(trial):
            result = trial
    return result


def follow(moves: Mapping[str, str], tables: Iterable[Json]) -> None:
    for table in tables:
        table.update({new: table.pop(old) for old, new in moves.items() if old in table})


def _moves(before: Json, after: Json, old_details: Json, new_details: Json) -> dict[str, str]:
    """Paths that are gone, paired with new ones of the same value: by detail, by file name, then in order."""
    moves: dict[str, str] = {}
    for by_detail, by_name in ((True, True), (True, False), (False, True), (False, False)):
        added: dict[str, list[str]] = {}
        for path in sorted(after.keys() - before.keys() - set(moves.values()), reverse=True):
            key = _key(
                [after[path], by_detail and new_details.get(path), by_name and posixpath.basename(path)]
            )
            added.setdefault(key, []).append(path)
        for path in sorted(before.keys() - after.keys() - moves.keys()):
            key = _key(
                [before[path], by_detail and old_details.get(path), by_name and posixpath.basename(path)]
            )
            if found := added.get(key):
                moves[path] = found.pop()
    return moves


def _key(value: object) -> str:
    return json.dumps(value, sort_keys=True)
