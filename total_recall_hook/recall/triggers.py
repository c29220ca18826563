"""Whose trigger to give for a file."""

from total_recall_hook.config.settings import LOCAL, tier
from total_recall_hook.markdown.document import Document
from total_recall_hook.resonance import Result
from total_recall_hook.store.triggers import Store

DEFAULT_MODEL = "sonnet"


def nearest_trigger(store: Store, document: Document, model: str) -> Result | None:
    """The model's own, another Claude model's, then `local`'s. One read from an older text comes last."""
    results = {
        reader: result
        for reader in store.readers(document.path)
        if (result := store.get(document.path, reader)) and result.phrase.strip()
    }

    def distance(reader: str) -> tuple[bool, bool, bool, int]:
        stale = results[reader].digest not in (None, *document.digests)
        return stale, reader != model, reader == LOCAL, abs(tier(reader) - tier(model))

    return results[min(results, key=distance)] if results else None
