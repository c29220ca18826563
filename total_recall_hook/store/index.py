"""`.claude/recall-index.json`: an inverted index of the store, from words to files."""

from collections.abc import Callable, Iterable

from total_recall_hook.errors import RecallError
from total_recall_hook.store.encoding import ForeignFileError, Json, decode
from total_recall_hook.store.triggers import VERSION, Store, strings
from total_recall_hook.text.plurals import headword
from total_recall_hook.text.words import STOP_WORDS, singular, split_words, words

INDEX_PATH = ".claude/recall-index.json"

_LEAST_WEIGHT = 0.2  # The plugin prunes below this. We keep every word, so that the index can be merged.
_CROSS_MODEL = "\0"
"""This stands in for a reader's name, for the terms that readers share."""


def keys(texts: Iterable[str]) -> list[str]:
    """Return the words under which the index lists a file that has these phrases and terms."""
    return sorted({headword(word) for text in texts for word in words(text) if word not in STOP_WORDS})


def _keys_of_0_1(texts: Iterable[str]) -> list[str]:
    """Return the keys as release 0.1 made them, which cut the "s" off "saas" too."""
    return sorted({singular(word) for text in texts for word in split_words(text) if word not in STOP_WORDS})


def build_index(store: Store, keys_of: Callable[[Iterable[str]], list[str]] = keys) -> Json:
    files: Json = {}
    for path, entry in store.entries.items():
        files[path] = {_CROSS_MODEL: {"words": keys_of(strings(entry.get("crossModelTerms")))}}
        for reader in store.readers(path):
            raw = entry["models"][reader]
            found = keys_of((raw["phrase"], *strings(raw.get("convergence"))))
            files[path][reader] = {"phrase": raw["phrase"], "words": found}
    return by_word(files)


def parse_index(content: bytes | None) -> Json | None:
    """Return the index, or None if it is missing or damaged, since it can always be rebuilt."""
    if content is None:
        return None
    try:
        return decode(content, INDEX_PATH, keys=("models", "index"), newest=VERSION)
    except ForeignFileError:
        raise
    except RecallError:
        return None


def is_current(content: bytes | None, store: Store) -> bool:
    """Return whether an index matches the store, with today's keys or with those of release 0.1."""
    if content is None:
        return not store.entries
    index = parse_index(content)
    return index == build_index(store) or index == build_index(store, _keys_of_0_1)


def by_word(files: Json) -> Json:
    """Return the index, given each file's phrase and words by reader."""
    tables: Json = {}
    for path in sorted(files):
        for reader, listed in files[path].items():
            for word in listed["words"]:
                tables.setdefault(reader, {}).setdefault(word, {"files": []})["files"].append(path)
    for reader, table in tables.items():
        for row in table.values():
            row["weight"] = max(_LEAST_WEIGHT, round(0.95 / len(row["files"]) ** 0.8, 2))
            listings = [files[path][reader] for path in row["files"]]
            phrases = [listed["phrase"] for listed in listings if "phrase" in listed]
            if phrases:
                row["phrase"] = phrases[0]
            if len(phrases) > 1:
                row["phrases"] = phrases
    cross_model = tables.pop(_CROSS_MODEL, {})
    return {"version": VERSION, "models": tables, "crossModel": cross_model}


def by_file(index: Json) -> Json:
    """Return each file's phrase and words by reader, given the index."""
    files: Json = {}
    for reader, table in (*index["models"].items(), (_CROSS_MODEL, index.get("crossModel", {}))):
        for word, row in sorted(table.items()):
            for position, path in enumerate(row["files"]):
                listed = files.setdefault(path, {}).setdefault(reader, {"words": []})
                listed["words"].append(word)
                if "phrase" in row:
                    listed["phrase"] = row["phrases"][position] if "phrases" in row else row["phrase"]
    return files
