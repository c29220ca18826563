"""The five readings of a file's name. Each weighs other evidence, by weights fitted to labelled names."""

import json
import math
from collections.abc import Collection, Mapping, Sequence
from functools import cache
from pathlib import Path

from total_recall_hook.readers.local.evidence import Evidence, Signals
from total_recall_hook.readers.local.keyphrases import NAME_WORDS, Phrase, is_filler, is_vague
from total_recall_hook.text.vocabulary import (
    ACTIVITIES,
    AGENT_NAMES,
    FILLER,
    HEADS,
    LANGUAGES,
    TECHNOLOGIES,
    WEAK,
)
from total_recall_hook.text.words import singular

Fit = Sequence[Mapping[str, float]]
"""For each reading, the weight of each signal. `benchmarks/scoring/triggers.py --write` makes it."""

FIT_PATH = Path(__file__).with_name("angles.json")

ANGLES = (
    (Evidence.title, Evidence.opening, Evidence.meaning),
    (Evidence.title, Evidence.headings, Evidence.prose),
    (Evidence.title, Evidence.code, Evidence.headings, Evidence.meaning),
    (Evidence.title, Evidence.opening, Evidence.prose, Evidence.code),
    (Evidence.opening, Evidence.headings, Evidence.prose, Evidence.code, Evidence.meaning),
)
"""Three readings see each kind of evidence but the title, so that one kind alone can win the vote."""

_MOST_ADDED = 2
_LANGUAGES = frozenset(LANGUAGES.values())
_TOO_LITTLE = FILLER | WEAK | AGENT_NAMES
_NEED_AN_OBJECT = ("handling", "management")
_UNSEEN_WORDS = 2.0
"""Allows for the words of the right name that are not among the candidates."""


@cache
def shipped() -> Fit:
    fit: Fit = json.loads(FIT_PATH.read_bytes())
    return fit


def signals(evidence: Evidence) -> list[list[Signals]]:
    """What each reading sees of each word."""
    kinds = {kind: kind(evidence) for kind in (Evidence.form, *{k for angle in ANGLES for k in angle})}
    readings = []
    for angle in ANGLES:
        rows = []
        for number in range(len(evidence.words)):
            seen = {
                f"{kind.__name__} {name}": float(value)
                for kind in (Evidence.form, *angle)
                for name, value in kinds[kind][number].items()
            }
            rows.append({"bias": 1.0} | seen | _by_role(seen))
        readings.append(rows)
    return readings


def chances(rows: Sequence[Signals], weights: Mapping[str, float]) -> list[float]:
    """How likely each word is to be in the name that a person would give."""
    logits = (sum(weights.get(name, 0) * value for name, value in row.items()) for row in rows)
    return [(1 + math.tanh(logit / 2)) / 2 for logit in logits]


def choose(evidence: Evidence, likely: Sequence[float]) -> set[str]:
    """The likeliest words that go together, as many as can be expected to match that name best."""
    ranked: list[str] = []
    chance = dict(zip(evidence.words, likely, strict=True))
    for word in sorted(chance, key=lambda word: -chance[word]):
        if len(ranked) < NAME_WORDS and _goes_with(word, ranked, evidence):
            ranked.append(word)
    expected = sum(likely) + _UNSEEN_WORDS
    sizes = range(2 if ranked[1:] and says_little(ranked[:1]) else min(1, len(ranked)), len(ranked) + 1)
    return set(ranked[: max(sizes, key=lambda n: sum(chance[w] for w in ranked[:n]) / (n + expected))])


def says_little(name: Collection[str]) -> bool:
    """Whether it is no name, or one word such as "code"."""
    return len(name) < 2 and all(singular(word) in _TOO_LITTLE for word in name)


def _goes_with(word: str, name: Sequence[str], evidence: Evidence) -> bool:
    """Words that are each likely can still make a heap, so few may join those that the author chose."""
    if word in evidence.named:
        return True
    if is_filler(word) or (word in _NEED_AN_OBJECT and name and says_little(name)):
        return False
    if word in TECHNOLOGIES:  # One language and one tool.
        return all((other in _LANGUAGES) != (word in _LANGUAGES) for other in TECHNOLOGIES.intersection(name))
    added = [other for other in name if other not in evidence.named and other not in TECHNOLOGIES]
    beside = any(evidence.follows(word, other) or evidence.follows(other, word) for other in name)
    usual = word in evidence.topical or singular(word) in ACTIVITIES
    return len(added) < _MOST_ADDED and (not added or beside or usual)


def arrange(chosen: set[str], evidence: Evidence) -> Phrase:
    """The author's words in the author's order, and each other where it reads best."""
    name = evidence.authors_order(chosen)
    for word in evidence.words:
        if word in chosen and word not in name:
            name.insert(_place(word, name, evidence), word)
    return tuple(name)


def _by_role(seen: Signals) -> Signals:
    """To keep a word of the title is one question. To add a word is another, and easier in a short title."""
    if "title named" not in seen:
        return {}
    role, scale = ("keep", 1.0) if seen["title named"] else ("add", 2 * seen["title room"])
    return {f"{role}: {name}": scale * value for name, value in seen.items()}


def _place(word: str, name: list[str], evidence: Evidence) -> int:
    if not name:
        return 0
    pairs = [(evidence.follows(word, other), n + 1) for n, other in enumerate(name)]
    pairs += [(evidence.follows(other, word), n) for n, other in enumerate(name)]
    times, position = max(pairs)
    if singular(word) in HEADS and singular(name[-1]) not in HEADS:
        return len(name)
    if times > 1:
        return position
    if word in TECHNOLOGIES:
        verb = name[0].endswith("ing") and is_vague(name[0]) and name[0] not in AGENT_NAMES
        return int(verb and len(name) > 1)  # "adding python packages", but "python coding style".
    if times:
        return position
    ends = singular(name[-1]) in HEADS and singular(word) not in HEADS
    return len(name) - ends
