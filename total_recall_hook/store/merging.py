"""Three-way merges of the generated files, entry by entry, that lose no reader's results.

Git tells a merge driver of no renames, so they are detected from the entries' content.
"""

import json
import posixpath
from collections.abc import Callable, Iterable, Sequence
from copy import deepcopy
from typing import Any

from total_recall_hook.errors import RecallError
from total_recall_hook.store.baseline import Baseline
from total_recall_hook.store.encoding import Json
from total_recall_hook.store.index import INDEX_PATH, build_index, by_file, by_word, parse_index
from total_recall_hook.store.triggers import Store

Sides = tuple[bytes | None, bytes | None, bytes | None]
"""A file's content in the base, in our branch and in theirs. A side without the file has None."""
Moves = dict[str, str]
"""The new path of each renamed file, by its old path."""

_ABSENT: Any = object()


def merge_stores(sides: Sides, digest_of: Callable[[str], str | None] | None = None) -> Store:
    """Return a merged store that agrees with the merge of the sides' indexes.

    An edit that changes no trigger is not in the index, so it can follow a rename but not outlast a deletion.
    A caller that has the files at hand, and will rebuild the index, passes `digest_of`. The result that was
    made from a file's present text then wins.
    """
    stores = [Store.parse(side) for side in sides]
    entries = [store.entries for store in stores]
    rows = [by_file(build_index(store)) for store in stores]
    moves = _find_renames(rows, entries)
    if not digest_of:  # The index is merged separately, and there files with one trigger look alike.
        guessed = _find_renames(rows)
        index = _merge_renamed(rows, guessed)
        moves = _refine_renames(guessed, moves, rows[0], lambda trial: _merge_renamed(rows, trial) == index)
    _apply_renames(moves, [*rows, *entries])
    merged = Store(deepcopy(_merge([store.data for store in stores], depth=4)))
    merged_rows = _merge(rows, depth=2)
    for path, entry in list(merged.entries.items()):
        base, ours, theirs = (side.get(path) for side in entries)
        if ours == theirs or (base is None and None in (ours, theirs)):
            continue
        digest = digest_of(path) if digest_of else None
        models = entry.get("models", {})
        for reader in merged.readers(path):
            wanted_row = merged_rows.get(path, {}).get(reader)
            results = [
                (store.entries[path]["models"][reader], side.get(path, {}).get(reader))
                for store, side in zip(stores[1:], rows[1:], strict=True)
                if reader in store.readers(path)
            ]
            current = [raw for raw, _ in results if digest and raw.get("digest") == digest]
            candidates = current or [raw for raw, row in results if row == wanted_row]
            if not candidates:
                del models[reader]
            elif models[reader] not in candidates:
                models[reader] = candidates[0]
        if not models and None in (ours, theirs):
            del merged.entries[path]
        elif models and models not in (side.get("models") for side in (ours, theirs) if side):
            merged.update_cross_model_terms(path)
    return merged


def merge_indexes(sides: Sides) -> Json:
    """Return the index of the merged store, from the indexes alone. A merge driver sees only one file."""
    try:
        rows = [{} if side is None else by_file(parse_index(side) or {}) for side in sides]
    except (LookupError, TypeError, AttributeError):
        raise RecallError(f"{INDEX_PATH} cannot be merged. Run `total-recall index` to rebuild it.") from None
    return by_word(_merge_renamed(rows, _find_renames(rows)))


def merge_baselines(sides: Sides) -> Baseline:
    baselines = [Baseline.parse(side) for side in sides]
    entries = [baseline.entries for baseline in baselines]
    # A file that one side has fixed stays off the list, even if the other side has renamed it.
    _apply_renames(_find_renames(entries, dropped_too=True), entries)
    return Baseline(_merge([baseline.data for baseline in baselines], depth=3))


def sides_from_markers(content: bytes) -> Sides:
    """Recover both sides from conflict markers that were committed, when git no longer has them."""
    ours, theirs = bytearray(), bytearray()
    sides_after = {b"<<<<<<<": [ours], b"|||||||": [], b"=======": [theirs], b">>>>>>>": [ours, theirs]}
    open_sides = [ours, theirs]
    for line in content.splitlines(keepends=True):
        if line[:7] in sides_after:
            open_sides = sides_after[line[:7]]
        else:
            for side in open_sides:
                side += line
    return None, bytes(ours), bytes(theirs)


def _merge_renamed(rows: list[Json], moves: Moves) -> Any:
    moved = [dict(side) for side in rows]
    _apply_renames(moves, moved)
    return _merge(moved, depth=2)


def _merge(sides: list[Any], depth: int) -> Any:
    """Merge `depth` levels of objects by key. Below that ours wins, and an edit beats a deletion."""
    base, ours, theirs = sides
    if ours in (base, theirs):
        return theirs
    if theirs == base:
        return ours
    if not (depth and isinstance(ours, dict) and isinstance(theirs, dict)):
        return theirs if ours is _ABSENT else ours
    sides = [base if isinstance(base, dict) else {}, ours, theirs]
    merged = {key: _merge([side.get(key, _ABSENT) for side in sides], depth - 1) for key in ours | theirs}
    return {key: value for key, value in merged.items() if value is not _ABSENT}


def _find_renames(
    sides: Sequence[Json], details: Sequence[Json] = ({}, {}, {}), *, dropped_too: bool = False
) -> Moves:
    """Return the paths whose value one side has moved, and that the other side has under either name.

    With `dropped_too`, the other side may also have deleted the path. Each side's `details` tell apart the
    paths that have the same value.
    """
    base, ours, theirs = sides
    our_moves = _moves(base, ours, details[0], details[1])
    their_moves = _moves(base, theirs, details[0], details[2])
    found: Moves = {}
    taken: set[str] = set()
    for moves, other, other_moves in ((our_moves, theirs, their_moves), (their_moves, ours, our_moves)):
        for old, new in moves.items():
            kept = (old in other) != (new in other)
            dropped = old not in other and old not in other_moves
            if (kept or (dropped and dropped_too)) and old not in found and new not in taken:
                found[old] = new
                taken.add(new)
    return found


def _refine_renames(moves: Moves, better: Moves, base: Json, allows: Callable[[Moves], bool]) -> Moves:
    """Return `moves`, with the pairing of `better` for each group of equal entries where `allows` agrees."""
    result = moves
    for value in sorted({_key(base[old]) for old, _ in moves.items() ^ better.items()}):
        trial = {old: new for old, new in result.items() if _key(base[old]) != value}
        trial |= {old: new for old, new in better.items() if _key(base[old]) == value}
        if len(set(trial.values())) == len(trial) and allows(trial):
            result = trial
    return result


def _apply_renames(moves: Moves, tables: Iterable[Json]) -> None:
    for table in tables:
        table.update({new: table.pop(old) for old, new in moves.items() if old in table})


def _moves(before: Json, after: Json, old_details: Json, new_details: Json) -> Moves:
    """Pair removed paths with added ones of the same value: by details, by file name, and then in order."""
    moves: Moves = {}
    for by_detail, by_name in ((True, True), (True, False), (False, True), (False, False)):
        added: dict[str, list[str]] = {}
        for path in sorted(after.keys() - before.keys() - set(moves.values()), reverse=True):
            name = by_name and posixpath.basename(path)
            key = _key([after[path], by_detail and new_details.get(path), name])
            added.setdefault(key, []).append(path)
        for path in sorted(before.keys() - after.keys() - moves.keys()):
            name = by_name and posixpath.basename(path)
            key = _key([before[path], by_detail and old_details.get(path), name])
            if added.get(key):
                moves[path] = added[key].pop()
    return moves


def _key(value: object) -> str:
    return json.dumps(value, sort_keys=True)
