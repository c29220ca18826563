"""Three-way merges of the generated files, entry by entry, that lose no reader's results."""

from collections.abc import Callable
from copy import deepcopy
from typing import Any

from total_recall_hook.errors import RecallError
from total_recall_hook.store.baseline import Baseline
from total_recall_hook.store.encoding import Json
from total_recall_hook.store.index import INDEX_PATH, build_index, by_file, by_word, parse_index
from total_recall_hook.store.renames import follow, refine, renames
from total_recall_hook.store.triggers import Store

Sides = tuple[bytes | None, bytes | None, bytes | None]
"""Base, ours and theirs. None is a side without the file."""

_ABSENT: Any = object()
_CROSS = "\0"
"""In place of a reader, for the terms that readers share."""


def merge_stores(sides: Sides, digest_of: Callable[[str], str | None] | None = None) -> Store:
    """The store whose index is the merge of the sides' indexes, unless a file's present text says otherwise.

    An edit that changes no trigger is not in the index, so it can follow a rename but not outlast a deletion.
    `digest_of` is for a caller that has the files at hand, and that builds the index from the result.
    """
    stores = [Store.parse(side) for side in sides]
    rows = [_rows(by_file(build_index(store))) for store in stores]
    moves = renames(rows, [store.entries for store in stores])
    if not digest_of:  # The index is merged apart, and there files with one trigger look alike.
        guessed = renames(rows)
        index = _merge_moved(rows, guessed)
        moves = refine(guessed, moves, rows[0], lambda trial: _merge_moved(rows, trial) == index)
    follow(moves, [*rows, *(store.entries for store in stores)])
    merged = Store(deepcopy(_merge([store.data for store in stores], depth=4)))
    indexed = _merge(rows, depth=2)
    for path, entry in list(merged.entries.items()):
        base, ours, theirs = (store.entries.get(path) for store in stores)
        if ours == theirs or (base is None and None in (ours, theirs)):
            continue
        digest, models = digest_of and digest_of(path), entry.get("models", {})
        for reader in merged.readers(path):
            wanted = indexed.get(path, {}).get(reader)
            results = [
                (store.entries[path]["models"][reader], side.get(path, {}).get(reader))
                for store, side in zip(stores[1:], rows[1:], strict=True)
                if reader in store.readers(path)
            ]
            present = [raw for raw, _ in results if digest and raw.get("digest") == digest]
            fitting = present or [raw for raw, row in results if row == wanted]
            if not fitting:
                del models[reader]
            elif models[reader] not in fitting:
                models[reader] = fitting[0]
        if not models and None in (ours, theirs):
            del merged.entries[path]
        elif models and models not in (side.get("models") for side in (ours, theirs) if side):
            merged.update_cross_model_terms(path)
    return merged


def merge_indexes(sides: Sides) -> Json:
    """The index of the merged store, for a merge driver, which is shown one file at a time."""
    empty: Json = {"models": {}}
    try:
        tables = [by_file(empty if side is None else parse_index(side) or {}) for side in sides]
    except (LookupError, TypeError, AttributeError):
        raise RecallError(f"{INDEX_PATH} cannot be merged. Run `total-recall index` to rebuild it.") from None
    rows = [_rows(table) for table in tables]
    models: Json = {}
    for path, by_reader in _merge_moved(rows, renames(rows)).items():
        for reader, row in by_reader.items():
            models.setdefault(reader, {})[path] = row
    return by_word({"crossModel": models.pop(_CROSS, {}), "models": models})


def merge_baselines(sides: Sides) -> Baseline:
    baselines = [Baseline.parse(side) for side in sides]
    entries = [baseline.entries for baseline in baselines]
    follow(renames(entries, dropped_too=True), entries)  # A file that one side has fixed stays off the list.
    return Baseline(_merge([baseline.data for baseline in baselines], depth=3))


def sides_from_markers(content: bytes) -> Sides:
    """For conflict markers that were committed, after git has forgotten the sides."""
    ours, theirs = bytearray(), bytearray()
    moves = {b"<<<<<<<": [ours], b"|||||||": [], b"=======": [theirs], b">>>>>>>": [ours, theirs]}
    open_sides = [ours, theirs]
    for line in content.splitlines(keepends=True):
        if line[:7] in moves:
            open_sides = moves[line[:7]]
        else:
            for side in open_sides:
                side += line
    return None, bytes(ours), bytes(theirs)


def _rows(table: Json) -> Json:
    """What an index says of each file, by reader. `table` is as `by_file` gives it."""
    rows: Json = {}
    for reader, files in (*table["models"].items(), (_CROSS, table["crossModel"])):
        for path, row in files.items():
            rows.setdefault(path, {})[reader] = row
    return rows


def _merge_moved(rows: list[Json], moves: dict[str, str]) -> Any:
    moved = [dict(side) for side in rows]
    follow(moves, moved)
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
