"""Score how many of a prompt's words each file and section holds, counting rare words most."""

import functools
import math
import re
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Generic, TypeVar

from total_recall_hook.recall.sections import CachedValues, SearchSection
from total_recall_hook.resonance import Result
from total_recall_hook.text.words import STOP_WORDS, singular, words

_Key = TypeVar("_Key")

_CACHE_VERSION = "3"
_SMALL_TALK = """
    cant doesnt dont get he here how i if im isnt ive let make me my need our please she them then there they
    up us use using want we what when where which who why you your
"""
_IGNORED = STOP_WORDS | frozenset(_SMALL_TALK.split())
_CHINESE_OR_JAPANESE = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]{2,}")

_TRIGGER_MENTIONS = 2
_USUAL_FILE_BYTES, _USUAL_SECTION_BYTES = 4000, 640
_MAX_TERMS = 50
_SMOOTHING = 4
"""This is added to the prompt's weight, so that one shared word does not make "try again" a full match."""


class WordIndex(Generic[_Key]):
    def __init__(self, packed: Mapping[_Key, bytes], usual_size: int) -> None:
        self._packed, self._usual_size = packed, usual_size
        self._strengths = functools.cache(self._look_up)

    def scores(self, wanted: Sequence[str]) -> dict[_Key, float]:
        """Return each text's BM25 score for a prompt's `key_terms`, scaled from 0 to 1."""
        found = list(map(self._strengths, wanted))
        rarities = [1 - math.log(len(strengths) or 1, len(self._packed) + 1) for strengths in found]
        whole = _SMOOTHING + sum(rarities)
        scores = dict.fromkeys(self._packed, 0.0)
        for strengths, rarity in zip(found, rarities, strict=True):
            for key, strength in strengths.items():
                scores[key] += strength * rarity / whole
        return scores

    def _look_up(self, term: str) -> dict[_Key, float]:
        """Return for each text that has the term a number from 0 to 1, which rises with its mentions."""
        needle = f" {term} ".encode()
        return {
            key: count / (count + 0.6 * (1 + len(text) / self._usual_size))
            for key, text in self._packed.items()
            if (count := text.count(needle))
        }


def word_indexes(
    sections: Mapping[str, Sequence[SearchSection]], triggers: Mapping[str, Result], cached: CachedValues
) -> tuple[WordIndex[str], WordIndex[SearchSection]]:
    """Return an index of the files, each with its trigger, and an index of their sections."""
    packed = cached("words", _CACHE_VERSION, lambda document: b"\n".join(map(_pack, document.lines)))
    by_file, by_section = {}, {}
    for path, trigger in triggers.items():
        text = packed.get(path, b"")
        by_file[path] = text + _pack(" ".join([trigger.phrase, *trigger.convergence])) * _TRIGGER_MENTIONS
        lines = text.split(b"\n")
        for section in sections[path]:
            own = b"".join(lines[section.first - 1 : section.last])
            by_section[section] = own + _pack(" ".join(section.headings))
    return WordIndex(by_file, _USUAL_FILE_BYTES), WordIndex(by_section, _USUAL_SECTION_BYTES)


def key_terms(prompt: str) -> list[str]:
    return list(dict.fromkeys(_terms(prompt)))[:_MAX_TERMS]


def _pack(text: str) -> bytes:
    """Return a text's terms in a form where a plain search counts them, so that there is nothing to parse."""
    return "".join(f" {term} " for term in _terms(text)).encode()


def _terms(text: str) -> list[str]:
    # Chinese and Japanese have no spaces, so each pair of neighbouring characters stands for a word.
    text = _CHINESE_OR_JAPANESE.sub(lambda run: "".join(f" {a}{b} " for a, b in pairwise(run[0])), text)
    return [singular(word) for word in words(text.replace("-", " ")) if word not in _IGNORED]
