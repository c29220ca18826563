"""`.claude/recall-index.json`: the store turned inside out, from words to files."""

from collections.abc import Callable, Iterable

from total_recall_hook.errors import RecallError
from total_recall_hook.store.encoding import ForeignFileError, Json, decode
from total_recall_hook.store.triggers import VERSION, Store, strings
from total_recall_hook.text.plurals import headword
from total_recall_hook.text.words import STOP_WORDS, singular, split_words, words

INDEX_PATH = ".claude/recall-index.json"

_LEAST_WEIGHT = 0.2  # The plugin prunes below this. We keep every word, so that the index can be merged.


def keys(texts: Iterable[str]) -> list[str]:
    return sorted({headword(word) for text in texts for word in words(text) if word not in STOP_WORDS})


def _stems(texts: Iterable[str]) -> list[str]:
    """The keys of an index from release 0.1.0, which cut the "s" off "saas" too."""
    return sorted({singular(word) for text in texts for word in split_words(text) if word not in STOP_WORDS})


def build_index(store: Store, keys_of: Callable[[Iterable[str]], list[str]] = keys) -> Json:
    models: dict[str, Json] = {}
    cross = {}
    for path, entry in store.entries.items():
        for reader in store.readers(path):
            raw = entry["models"][reader]
            found = keys_of((raw["phrase"], *strings(raw.get("convergence"))))
            models.setdefault(reader, {})[path] = {"phrase": raw["phrase"], "words": found}
        cross[path] = {"words": keys_of(strings(entry.get("crossModelTerms")))}
    return by_word({"models": models, "crossModel": cross})


def parse_index(content: bytes | None) -> Json | None:
    """None if there is nothing worth keeping, since the index can always be rebuilt."""
    try:
        return (
            None if content is None else decode(content, INDEX_PATH, keys=("models", "index"), newest=VERSION)
        )
    except ForeignFileError:
        raise
    except RecallError:
        return None


def is_current(content: bytes | None, store: Store) -> bool:
    """Return whether an index matches the store, with today's keys or with those of release 0.1."""
    if content is None:
        return not store.entries
    index = parse_index(content)
    return index == build_index(store) or index == build_index(store, _stems)


def by_word(files: Json) -> Json:
    """The index, from each file's phrase and words."""
    models = {reader: _invert(table) for reader, table in files["models"].items()}
    return {
        "version": VERSION,
        "models": {reader: table for reader, table in models.items() if table},
        "crossModel": _invert(files["crossModel"]),
    }


def by_file(index: Json) -> Json:
    """The inverse of `by_word`."""
    models = {reader: _revert(table) for reader, table in index["models"].items()}
    return {"models": models, "crossModel": _revert(index.get("crossModel", {}))}


def _invert(files: Json) -> Json:
    table: Json = {}
    for path in sorted(files):
        for word in files[path]["words"]:
            table.setdefault(word, {"files": []})["files"].append(path)
    for row in table.values():
        row["weight"] = max(_LEAST_WEIGHT, round(0.95 / len(row["files"]) ** 0.8, 2))
        phrases = [files[path]["phrase"] for path in row["files"] if "phrase" in files[path]]
        if phrases:
            row["phrase"] = phrases[0]
        if len(phrases) > 1:
            row["phrases"] = phrases
    return table


def _revert(table: Json) -> Json:
    files: Json = {}
    for word, row in sorted(table.items()):
        for position, path in enumerate(row["files"]):
            file = files.setdefault(path, {"words": []})
            file["words"].append(word)
            if "phrase" in row:
                file["phrase"] = row["phrases"][position] if "phrases" in row else row["phrase"]
    return files
