"""Make one document from the two forms that a file has when git converts it: on disk, and in git."""

import re
from functools import partial
from typing import NamedTuple

from total_recall_hook.config.settings import Kind
from total_recall_hook.errors import BadFileError, LockedFileError
from total_recall_hook.markdown.document import Document, decode

Content = bytes | BadFileError

LFS_DRIVER, _LFS_POINTER = "lfs", b"version https://git-lfs."
_ENCODED_RUN = re.compile(rb"[A-Za-z0-9+/=]{40}")
_BYTES_PER_SPACE = 20
"""Prose has a space every six bytes or so. A cipher in base64 or hexadecimal has next to none."""


class Forms(NamedTuple):
    working: Content
    """The file as it is, or would be, on disk."""
    stored: Content | None = None
    """The file as git has it, or would. None if git does not convert it, or if its filter failed."""
    driver: str = ""
    """The name of its git filter."""

    @property
    def is_lfs(self) -> bool:
        is_pointer = isinstance(self.stored, bytes) and self.stored.startswith(_LFS_POINTER)
        return is_pointer or self.driver == LFS_DRIVER

    @property
    def is_locked(self) -> bool:
        """Return whether the file is a cipher on disk too, because this clone has no key."""
        return isinstance(self.working, bytes) and looks_like_cipher(self.working) and self.is_encrypted

    @property
    def is_encrypted(self) -> bool:
        """Return whether a filter keeps the text from being read in git. One that fails is assumed to."""
        if not self.driver or self.is_lfs:
            return False
        if not isinstance(self.stored, bytes):
            return True
        if looks_like_cipher(self.stored):
            return True
        if self.working == self.stored:
            return False
        text, stored = _text_or_none(self.working), _text_or_none(self.stored)
        if text is None:  # Then git's form is the one that is read.
            return False
        return stored is None or _is_stand_in(stored, text)


def to_document(path: str, kind: Kind, forms: Forms) -> Document:
    """Return git's form, which is the same in every clone, unless it is a pointer or a cipher."""
    if forms.driver and forms.is_locked:
        raise LockedFileError("is encrypted, and this clone has no key, so it was not checked.")
    document = partial(Document, path, kind, converted=forms.stored is not None, encrypted=forms.is_encrypted)
    stored = _text_or_none(forms.stored)
    if stored is None:
        if isinstance(forms.working, BadFileError):
            raise forms.working
        return document(decode(forms.working))
    working = _text_or_none(forms.working)
    if working is None or working == stored:
        return document(stored)
    if _is_stand_in(stored, working):
        return document(working, blob_digest=document(stored).digest)
    return document(stored, working_digest=document(working).digest)


def looks_like_cipher(content: bytes) -> bool:
    """Return whether the bytes are binary, or look like base64 or hexadecimal."""
    has_few_spaces = content.count(b" ") * _BYTES_PER_SPACE < len(content)
    return b"\0" in content or (has_few_spaces and content.isascii() and bool(_ENCODED_RUN.search(content)))


def _text_or_none(content: Content | None) -> str | None:
    try:
        return decode(content) if isinstance(content, bytes) else None
    except BadFileError:
        return None


def _is_stand_in(stored: str, working: str) -> bool:
    """Return whether `stored` lacks half of the text's words, as a pointer or a cipher does."""
    words, kept = re.findall(r"\w+", working.casefold()), set(re.findall(r"\w+", stored.casefold()))
    return bool(words) and 2 * sum(word in kept for word in words) <= len(words)
