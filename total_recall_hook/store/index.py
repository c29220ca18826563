"""`.claude/recall-index.json`: the store turned inside out, from words to files."""

from collections import ChainMap
from collections.abc import Callable, Iterable, Sequence

from total_recall_hook.documents.plurals import headword
from total_recall_hook.documents.words import STOP_WORDS, singular, split_words, words
from total_recall_hook.errors import RecallError
from total_recall_hook.store.encoding import ForeignFileError, Json, decode
from total_recall_hook.store.triggers import VERSION, Store, strings

INDEX_PATH = ".claude/recall-index.json"

_LEAST_WEIGHT = 0.2  # The plugin prunes below this. We keep every word, so that the index can be merged.


def keys(texts: Iterable[str]) -> list[str]:
    return sorted({headword(word) for text in texts for word in words(text) if word not in STOP_WORDS})


def stems(texts: Iterable[str]) -> list[str]:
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


def respell(sides: Sequence[Json]) -> None:
    """Where one side of a merge has stems for keys and another has words, give them all words.

    Each side is as `by_file` gives it. A stem's word is in the file's phrases, or among the newer keys.
    """
    rows: dict[str, list[Json]] = {}
    for side in sides:
        for table in (*side["models"].values(), side["crossModel"]):
            for path, row in table.items():
                rows.setdefault(path, []).append(row)
    if not any(_has_words(row) for found in rows.values() for row in found):
        return  # All by stems, so the merge is too, and `check` accepts it.
    known = _spellings(key for found in rows.values() for row in found for key in row["words"])
    for found in rows.values():
        phrases = _spellings(row.get("phrase", "") for row in found)
        for row in found:
            spelled = ChainMap(_spellings([row.get("phrase", "")]), phrases, known)
            whole = (word for key in row["words"] for word in words(spelled.get(key, key)))
            row["words"] = sorted(set(map(headword, whole)))


def _has_words(row: Json) -> bool:
    """Whether a file's keys cannot be those that `stems` gave."""
    phrase = [row.get("phrase", "")]
    return stems(row["words"]) != row["words"] or not set(row["words"]).issuperset(stems(phrase))


def _spellings(texts: Iterable[str]) -> dict[str, str]:
    """The longest word for each stem."""
    found = sorted({word for text in texts for word in split_words(text)}, key=lambda word: (len(word), word))
    return {singular(word): word for word in found}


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
