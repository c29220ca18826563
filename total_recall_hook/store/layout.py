"""How the store and the index are laid out in lines.

Entries from the first release's scorers, and the index's rows for them, keep its layout of a line for each
value, so that an upgrade reformats nothing. The others are compact. Either way an entry has a first and a
last line that never change, since git cannot merge edits to lines that touch.
"""

import json
import re
from collections.abc import Collection, Iterable

from total_recall_hook.store.encoding import Inline, Json, encode

_FIRST_SCORING = "/1"
"""How each `scorer` of the first release ends."""
_SHORT = 10
_FILES_ON_A_LINE = 3
_COMPACT_FILES = re.compile(rb'^ +"files": (\[(?:"(?:[^"\\\n]|\\.)*+"(?:, (?="))?)++\])', re.MULTILINE)


def encode_store(data: Json) -> bytes:
    entries = {path: e if _is_spread(e) else _compact(e) for path, e in data["triggers"].items()}
    return encode(data | {"triggers": entries})


def encode_index(index: Json, compact: Collection[str]) -> bytes:
    """`compact` has the files whose entries are."""

    def table(rows: Json) -> Json:
        return {
            word: _row(row) if all(f in compact for f in row["files"]) else row for word, row in rows.items()
        }

    models = {reader: table(rows) for reader, rows in index["models"].items()}
    return encode(index | {"models": models, "crossModel": table(index["crossModel"])})


def compact_in_store(data: Json) -> set[str]:
    return {path for path, entry in data["triggers"].items() if not _is_spread(entry)}


def compact_in_indexes(contents: Iterable[bytes | None]) -> set[str]:
    """As `compact_in_store`, for a merge driver, which is not shown the store."""
    lists = (found for content in contents for found in _COMPACT_FILES.findall(content or b""))
    return {path for found in lists for path in json.loads(found)}


def _is_spread(entry: Json) -> bool:
    scorers = (raw.get("scorer") for raw in entry.get("models", {}).values() if isinstance(raw, dict))
    return all(not isinstance(scorer, str) or scorer.endswith(_FIRST_SCORING) for scorer in scorers)


def _compact(value: object) -> object:
    if isinstance(value, dict):
        return {key: _compact(item) for key, item in value.items()}
    if isinstance(value, list):
        return Inline(value) if len(value) <= _SHORT else [Inline(item) for item in value]
    return value


def _row(row: Json) -> object:
    return Inline(row) if len(row["files"]) <= _FILES_ON_A_LINE else _compact(row)
