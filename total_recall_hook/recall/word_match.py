"""How much of a prompt's wording each file and section holds, counting rare words most."""

import functools
import math
import re
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Generic, TypeVar

from total_recall_hook.disk_cache import Cache
from total_recall_hook.markdown.document import Document
from total_recall_hook.recall.sections import Section
from total_recall_hook.text.words import STOP_WORDS, singular, words

_Key = TypeVar("_Key")

_RECIPE = "3"
_TALK = """
    cant doesnt dont get he here how i if im isnt ive let make me my need our please she them then there they
    up us use using want we what when where which who why you your
"""
_IGNORED = STOP_WORDS | frozenset(_TALK.split())
_UNSPACED = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]{2,}")

_TRIGGER_MENTIONS = 2
_USUAL_FILE, _USUAL_SECTION = 4000, 640
"""In bytes of packed terms."""
_MAX_TERMS = 50
_DOUBT = 4
"""Added to the prompt's weight, so that one shared word does not make "try again" a full match."""


class Wording:
    def __init__(
        self,
        documents: Sequence[Document],
        sections: Mapping[str, Sequence[Section]],
        triggers: Mapping[str, str],
        cache: Cache,
    ) -> None:
        cached = cache.get("words", _RECIPE, documents, lambda d: b"\n".join(map(_pack, d.lines)))
        files, parts = {}, {}
        for path, trigger in triggers.items():
            files[path] = cached.get(path, b"") + _pack(trigger) * _TRIGGER_MENTIONS
            lines = cached.get(path, b"").split(b"\n")
            for section in sections[path]:
                own = b"".join(lines[section.first - 1 : section.last])
                parts[section] = own + _pack(" ".join(section.trail))
        self._files, self._sections = _Texts(files, _USUAL_FILE), _Texts(parts, _USUAL_SECTION)

    def scores(self, wanted: Sequence[str]) -> tuple[dict[str, float], dict[Section, float]]:
        """For a prompt's `key_terms`: from 0 to 1 for each file, with its trigger, and for each section."""
        return self._files.scores(wanted), self._sections.scores(wanted)


class _Texts(Generic[_Key]):
    def __init__(self, packed: Mapping[_Key, bytes], usual: int) -> None:
        self._packed, self._usual = packed, usual
        self._strengths = functools.cache(self._look_up)

    def scores(self, wanted: Sequence[str]) -> dict[_Key, float]:
        """BM25, as a share of the prompt."""
        held = list(map(self._strengths, wanted))
        rarities = [1 - math.log(len(strengths) or 1, len(self._packed) + 1) for strengths in held]
        whole = _DOUBT + sum(rarities)
        scores = dict.fromkeys(self._packed, 0.0)
        for strengths, rarity in zip(held, rarities, strict=True):
            for key, strength in strengths.items():
                scores[key] += strength * rarity / whole
        return scores

    def _look_up(self, term: str) -> dict[_Key, float]:
        """For each text that has the term: from 0 to 1, rising with its mentions."""
        needle = f" {term} ".encode()
        return {
            key: count / (count + 0.6 * (1 + len(text) / self._usual))
            for key, text in self._packed.items()
            if (count := text.count(needle))
        }


def key_terms(prompt: str) -> list[str]:
    return list(dict.fromkeys(_terms(prompt)))[:_MAX_TERMS]


def _pack(text: str) -> bytes:
    """A form in which a term is counted by a plain search, with nothing to parse."""
    return "".join(f" {term} " for term in _terms(text)).encode()


def _terms(text: str) -> list[str]:
    """Chinese and Japanese have no spaces, so each pair of neighbouring characters stands for a word."""
    text = _UNSPACED.sub(lambda run: "".join(f" {a}{b} " for a, b in pairwise(run[0])), text)
    return [singular(word) for word in words(text.replace("-", " ")) if word not in _IGNORED]
