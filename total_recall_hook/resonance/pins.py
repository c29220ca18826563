"""A trigger that the author has set, with `trigger_phrase` in the front matter."""

import re
from collections.abc import Mapping
from itertools import takewhile

import yaml

from total_recall_hook import safe_yaml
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
    if isinstance(value, str):
        value = _loose(document) or value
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


def _loose(document: Document) -> object:
    """The key's own lines as YAML, since a bare glob under another key spoils the block as a whole."""
    lines = document.lines[: document.outline.front_matter.end - 1]
    start = next((n for n, line in enumerate(lines) if re.match(rf"(?i){KEY}\s*:", line)), len(lines))
    own = lines[start : start + 1] + list(takewhile(lambda line: line[:1] in " \t#-", lines[start + 1 :]))
    try:
        fields = safe_yaml.load("\n".join(own).expandtabs(2))
    except (yaml.YAMLError, safe_yaml.OversizedYamlError):
        return None
    return next(iter(fields.values())) if isinstance(fields, dict) else None
