"""One document from the two forms that a file has when git converts it."""

from contextlib import suppress
from functools import partial
from typing import NamedTuple

from total_recall_hook.config.settings import Kind
from total_recall_hook.documents.document import Document, decode
from total_recall_hook.errors import BadFileError

Content = bytes | BadFileError


class Forms(NamedTuple):
    working: Content
    """As it is, or would be, on disk."""
    stored: Content | None = None
    """As git has it, or would. None if git does not convert the file."""


def to_document(path: str, kind: Kind, forms: Forms) -> Document:
    """Git's form is the same in every clone, so it is the one to read, unless it only stands for the text."""
    form = partial(Document, path, kind, converted=forms.stored is not None)
    stored = None
    if isinstance(forms.stored, bytes):
        with suppress(BadFileError):
            stored = form(decode(forms.stored))
    try:
        if isinstance(forms.working, BadFileError):
            raise forms.working
        working = form(decode(forms.working))
    except BadFileError:
        if stored is None:
            raise
        return stored
    if stored is None or stored == working:
        return working
    if _stands_for(stored.text, working.text):
        return form(working.text, blob_digest=stored.digest)
    return form(stored.text, working_digest=working.digest)


def _stands_for(stored: str, working: str) -> bool:
    """A pointer or a cipher has few of the text's words. A text with a value filled in has nearly all."""
    words, known = stored.split(), set(working.split())
    return 2 * sum(word in known for word in words) <= len(words)
