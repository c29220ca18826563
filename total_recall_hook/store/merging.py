"""Three-way merges of the generated files, entry by entry, that lose no reader's results."""

from collections.abc import Callable
from typing import Any

from total_recall_hook.errors import RecallError
from total_recall_hook.store.baseline import Baseline
from total_recall_hook.store.encoding import Json
from total_recall_hook.store.index import INDEX_PATH, by_file, by_word, parse_index, respell
from total_recall_hook.store.triggers import Store

Sides = tuple[bytes | None, bytes | None, bytes | None]
"""Base, ours and theirs. None is a side without the file."""

_ABSENT: Any = object()


def merge_stores(sides: Sides, digest_of: Callable[[str], str | None] = lambda path: None) -> Store:
    """Where both sides rescanned a file, the result for its present text wins.

    Failing that it is ours, unless only theirs has a new trigger, which the merged index will then have too.
    """
    base, ours, theirs = (Store.parse(side) for side in sides)
    merged = Store(_merge([base.data, ours.data, theirs.data], depth=4))
    for path in merged.entries.keys() & ours.entries.keys() & theirs.entries.keys():
        if ours.entries[path] == theirs.entries[path]:
            continue
        digest = digest_of(path)
        for reader in set(merged.readers(path)) & set(theirs.readers(path)):
            kept, other = (store.entries[path]["models"][reader] for store in (merged, theirs))
            if digest and digest in (kept.get("digest"), other.get("digest")):
                take_theirs = kept.get("digest") != digest
            else:
                before, mine, yours = (_trigger(side, path, reader) for side in (base, merged, theirs))
                take_theirs = before == mine != yours
            if take_theirs:
                merged.entries[path]["models"][reader] = other
        if merged.entries[path].get("models") not in (s.entries[path].get("models") for s in (ours, theirs)):
            merged.update_cross_model_terms(path)
    return merged


def merge_indexes(sides: Sides) -> Json:
    """The index of the merged store, for a merge driver, which is shown one file at a time."""
    empty: Json = {"models": {}}
    try:
        base, ours, theirs = (by_file(empty if side is None else parse_index(side) or {}) for side in sides)
        respell((base, ours, theirs))
    except (LookupError, TypeError, AttributeError):
        raise RecallError(f"{INDEX_PATH} cannot be merged. Run `total-recall index` to rebuild it.") from None
    readers = {*base["models"], *ours["models"], *theirs["models"]}
    models = {r: _merge([s["models"].get(r, {}) for s in (base, ours, theirs)], depth=1) for r in readers}
    cross = _merge([side["crossModel"] for side in (base, ours, theirs)], depth=1)
    return by_word({"models": models, "crossModel": cross})


def merge_baselines(sides: Sides) -> Baseline:
    base, ours, theirs = (Baseline.parse(side) for side in sides)
    return Baseline(_merge([base.data, ours.data, theirs.data], depth=3))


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


def _trigger(store: Store, path: str, reader: str) -> tuple[str, set[str]] | None:
    result = store.get(path, reader)
    return (result.phrase, set(result.convergence)) if result else None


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
