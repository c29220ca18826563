"""How much of a prompt's wording each file holds, counting rare words most."""

import functools
import math
import re
from collections.abc import Mapping, Sequence
from itertools import pairwise

from total_recall_hook.documents.cache import Cache
from total_recall_hook.documents.document import Document
from total_recall_hook.documents.words import STOP_WORDS, singular, words

_RECIPE = "2"
_TALK = """
    cant doesnt dont get he here how i if im isnt ive let make me my need our please she them then there they
    up us use using want we what when where which who why you your
"""
_IGNORED = STOP_WORDS | frozenset(_TALK.split())
_UNSPACED = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]{2,}")

_TRIGGER_MENTIONS = 2
_USUAL_BYTES = 4000
_MAX_TERMS = 50
_DOUBT = 4
"""Added to the prompt's weight, so that one shared word does not make "try again" a full match."""


class Wording:
    def __init__(self, documents: Sequence[Document], triggers: Mapping[str, str], cache: Cache) -> None:
        cached = cache.get("words", _RECIPE, documents, lambda document: _pack(document.text))
        self._packed = {
            path: cached.get(path, b"") + _pack(trigger) * _TRIGGER_MENTIONS
            for path, trigger in triggers.items()
        }
        self._damping = {path: 0.6 * (1 + len(text) / _USUAL_BYTES) for path, text in self._packed.items()}
        self._strengths = functools.cache(self._look_up)

    def scores(self, prompt: str) -> dict[str, float]:
        """From 0 to 1 by path: BM25 over each file's text and trigger words, as a share of the prompt."""
        held = [self._strengths(term) for term in list(dict.fromkeys(_terms(prompt)))[:_MAX_TERMS]]
        rarities = [1 - math.log(len(strengths) or 1, len(self._packed) + 1) for strengths in held]
        whole = _DOUBT + sum(rarities)
        scores = dict.fromkeys(self._packed, 0.0)
        for strengths, rarity in zip(held, rarities, strict=True):
            for path, strength in strengths.items():
                scores[path] += strength * rarity / whole
        return scores

    def _look_up(self, term: str) -> dict[str, float]:
        """For each file that has the term: from 0 to 1, rising with its mentions."""
        needle = f" {term} ".encode()
        mentions = {path: text.count(needle) for path, text in self._packed.items()}
        return {path: count / (count + self._damping[path]) for path, count in mentions.items() if count}


def _pack(text: str) -> bytes:
    """A form in which a term is counted by a plain search, with nothing to parse."""
    return "".join(f" {term} " for term in _terms(text)).encode()


def _terms(text: str) -> list[str]:
    """Chinese and Japanese have no spaces, so each pair of neighbouring characters stands for a word."""
    text = _UNSPACED.sub(lambda run: "".join(f" {a}{b} " for a, b in pairwise(run[0])), text)
    return [singular(word) for word in words(text.replace("-", " ")) if word not in _IGNORED]
