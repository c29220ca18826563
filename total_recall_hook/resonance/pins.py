"""A trigger that the author has set, with `trigger_phrase` in the front matter."""

from collections.abc import Mapping

from total_recall_hook.config.settings import CLAUDE_TIERS, LOCAL
from total_recall_hook.documents.document import Document
from total_recall_hook.documents.words import MAX_PHRASE_WORDS, terms, words
from total_recall_hook.readers.samples import MAX_PHRASE_CHARACTERS

KEY = "trigger_phrase"

_ORDER = (LOCAL, "sonnet", "opus", "haiku")
"""Whose phrase a reader takes if it has none of its own. Sonnet is the plugin's default."""
_NOTHING = ("null", "true", "false")


def pinned(document: Document, reader: str) -> str:
    """The phrase that `reader` is to give the file, or "" if the author has set none."""
    if KEY not in document.text.lower():
        return ""
    value = document.outline.front_matter.fields.get(KEY)
    if not isinstance(value, Mapping):
        return _phrase(value)
    phrases = {str(name).lower(): _phrase(phrase) for name, phrase in value.items()}
    family = [name for name in CLAUDE_TIERS if name in reader]
    return next(filter(None, map(phrases.get, (reader, *family, *_ORDER, *sorted(phrases)))), "")


def _phrase(value: object) -> str:
    """Words alone, as from any reader. Of a list, the first item that has some."""
    if isinstance(value, list):
        return next(filter(None, map(_phrase, value)), "")
    found = words(value) if isinstance(value, str) and value.lower() not in _NOTHING else []
    phrase = " ".join(found[:MAX_PHRASE_WORDS])[:MAX_PHRASE_CHARACTERS].strip(" -")
    return phrase if terms(phrase) else ""
