"""`.claude/triggers.json`, in the Total Recall plugin's version 2 format.

The parsed JSON is edited in place, so that fields and readers that we don't know survive.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from total_recall_hook.config.settings import LOCAL
from total_recall_hook.markdown.document import Document
from total_recall_hook.store.encoding import Json, damaged, decode

if TYPE_CHECKING:  # Every commit parses the store, and few ask it for a result.
    from total_recall_hook.resonance import Result
    from total_recall_hook.text.subjects import Subject

STORE_PATH = ".claude/triggers.json"
VERSION = 2

_VERSION_1_FIELDS = ("phrase", "samples", "convergence", "confidence", "phases")
_VERSION_1_READER = "haiku"
_OPTIONAL_FIELDS = ("skipped", "advisory", "blobDigest")
"""These are left out of an entry when they have no value."""


class Store:
    def __init__(self, data: Json | None = None) -> None:
        self.data: Json = data or {"version": VERSION, "triggers": {}}
        self.entries: dict[str, Json] = self.data["triggers"]

    @classmethod
    def parse(cls, content: bytes | None) -> "Store":
        if content is None:
            return cls()
        data = decode(content, STORE_PATH, keys=("triggers",), newest=VERSION)
        for path, entry in data["triggers"].items():
            if not isinstance(entry, dict) or not isinstance(entry.get("models", {}), dict):
                raise damaged(STORE_PATH, f"the entry for {path} is not an object of models")
            _upgrade(entry)
        return cls(data | {"version": VERSION})

    def readers(self, path: str) -> list[str]:
        """Return the readers that have a result for this file."""
        models = self.entries.get(path, {}).get("models", {})
        return sorted(name for name, raw in models.items() if _has_phrase(raw))

    def has_paid_entry(self, path: str) -> bool:
        """Return whether the file has an entry that the local reader cannot make again for free."""
        return any(reader != LOCAL for reader in self.readers(path))

    def get(self, path: str, reader: str) -> "Result | None":
        raw = self.entries.get(path, {}).get("models", {}).get(reader)
        return parse_result(raw) if _has_phrase(raw) else None

    def current(self, document: Document, reader: str) -> "Result | None":
        """Return the stored result if it was made from this text, in git's form or in the one on disk."""
        result = self.get(document.path, reader)
        if not (result and result.digest):
            return None
        made_from = (result.digest, self.entries[document.path]["models"][reader].get("blobDigest"))
        same = any(digest in made_from for digest in document.digests)
        return replace(result, digest=document.digest) if same else None

    def put(self, path: str, reader: str, result: "Result", blob_digest: str | None = None) -> None:
        """Store a result. `blob_digest` keeps it current in a clone that has only a pointer or cipher."""
        models = self.entries.setdefault(path, {}).setdefault("models", {})
        old = models[reader] if isinstance(models.get(reader), dict) else {}
        new = old | result_json(result) | {"blobDigest": blob_digest}
        models[reader] = {name: value for name, value in new.items() if value or name not in _OPTIONAL_FIELDS}
        if reader != LOCAL:
            self.update_cross_model_terms(path)

    def borrow(self, other: "Store", documents: Iterable[Document], readers: Sequence[str] = ()) -> None:
        """Copy the current results that `other` has and this store lacks, for `readers` or for all."""
        for document in documents:
            for reader in readers or other.readers(document.path):
                result = other.current(document, reader)
                if result and not self.current(document, reader):
                    self.put(document.path, reader, result, document.blob_digest)

    def update_cross_model_terms(self, path: str) -> None:
        """Store the terms that converge for every model but `local`, on which no agent runs."""
        from total_recall_hook.readers.convergence import shared_terms

        models = self.entries[path]["models"]
        found = [strings(models[name].get("convergence")) for name in self.readers(path) if name != LOCAL]
        self.entries[path].pop("crossModelTerms", None)
        if len(found) > 1:
            self.entries[path]["crossModelTerms"] = shared_terms(found)


def result_json(result: "Result") -> Json:
    """Return a result as it would be parsed from JSON, with lists in place of tuples."""
    return vars(result) | {
        "samples": list(result.samples),
        "convergence": list(result.convergence),
        "subjects": [subject_json(subject) for subject in result.subjects],
    }


def subject_json(subject: "Subject") -> Json:
    return {"phrase": subject.phrase, "lines": [list(span) for span in subject.lines]}


def strings(value: object) -> tuple[str, ...]:
    """Return the strings in a list. A model may have written the store, so no field's type is trusted."""
    return tuple(item for item in value if isinstance(item, str)) if isinstance(value, list) else ()


def fraction(value: object) -> float | None:
    """Return the value if it is a number from 0 to 1."""
    return float(value) if isinstance(value, int | float) and 0 <= value <= 1 else None


def _upgrade(entry: Json) -> None:
    """Convert a flat entry of version 1. The plugin leaves such entries in version 2 files too."""
    if "phrase" in entry and _VERSION_1_READER not in entry.get("models", {}):
        from total_recall_hook.readers.protocol import READINGS

        flat = {field: entry.pop(field) for field in _VERSION_1_FIELDS if field in entry}
        flat.setdefault("phases", 2 if len(strings(flat.get("samples"))) > READINGS else 1)
        entry.setdefault("models", {})[_VERSION_1_READER] = flat


def _has_phrase(raw: object) -> bool:
    return isinstance(raw, dict) and isinstance(raw.get("phrase"), str)


def parse_result(raw: Json) -> "Result":
    """Return the result that `result_json` gave. A field of the wrong type is taken as absent."""
    from total_recall_hook.resonance import Result

    texts = {field: value for field, value in raw.items() if isinstance(value, str)}
    confidence = fraction(raw.get("confidence"))
    judged = confidence is not None or texts.get("skipped")
    return Result(
        digest=texts.get("digest") if judged else None,  # An entry with no verdict must not count as current.
        phrase=raw["phrase"],
        samples=strings(raw.get("samples")),
        convergence=strings(raw.get("convergence")),
        confidence=confidence,
        agreement=fraction(raw.get("agreement")),
        focus=fraction(raw.get("focus")),
        subjects=_subjects(raw.get("subjects")),
        phases=2 if raw.get("phases") == 2 else 1,
        skipped=texts.get("skipped"),
        scorer=texts.get("scorer"),
        advisory=texts.get("advisory"),
    )


def _subjects(raw: Any) -> tuple["Subject", ...]:
    from total_recall_hook.text.subjects import Subject

    try:
        return tuple(
            Subject(str(item["phrase"]), tuple((int(start), int(end)) for start, end in item["lines"]))
            for item in raw
            if item["lines"]
        )
    except (TypeError, ValueError, LookupError, OverflowError):
        return ()
