"""Texts as bags of words. They need no language, and they count the names that the model cannot know."""

import re
import zlib
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from total_recall_hook.embedding.embedder import Vectors
from total_recall_hook.text.words import STOP_WORDS, singular

_BUCKETS = 4096
_STEM = 6
_UNSPACED = "\u0e00-\u0e7f\u30a0-\u30ff\u3400-\u9fff\uac00-\ud7af"
"""Thai, katakana, Han and Hangul, where two characters in a row stand in for a word."""
_HIRAGANA = "\u3040-\u309f"  # Mostly grammar.
_WORD = re.compile(rf"[^\W\d_{_UNSPACED}{_HIRAGANA}]{{3,}}")
_PAIR = re.compile(rf"(?=([{_UNSPACED}]{{2}}))")
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")


@lru_cache(maxsize=1000)
def stems(text: str) -> frozenset[str]:
    found = set(_WORD.findall(_CAMEL_HUMP.sub(" ", text).lower())) - STOP_WORDS
    return frozenset({singular(word)[:_STEM] for word in found}.union(_PAIR.findall(text)))


def bags(texts: Sequence[frozenset[str]]) -> Vectors:
    """A unit vector for each set of stems."""
    rows = np.zeros((len(texts), _BUCKETS), np.float32)
    for row, found in zip(rows, texts, strict=True):
        row[[zlib.crc32(stem.encode()) % _BUCKETS for stem in found]] = 1
    scaled: Vectors = rows / np.sqrt(np.maximum(rows.sum(1, keepdims=True), 1))
    return scaled
