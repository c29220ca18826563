"""Choose and order the words of a file's name. Each reading has a logistic model of its own."""

import json
import math
from collections.abc import Collection, Mapping, Sequence
from functools import cache
from pathlib import Path

from total_recall_hook.readers.local.evidence import NameEvidence
from total_recall_hook.readers.local.features import Features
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
"""The weight of each feature in each reading. `benchmarks/scoring/triggers.py --write` fits them."""

FIT_PATH = Path(__file__).with_name("word_weights.json")

EVIDENCE_BY_READING = (
    (NameEvidence.title, NameEvidence.opening, NameEvidence.meaning),
    (NameEvidence.title, NameEvidence.headings, NameEvidence.prose),
    (NameEvidence.title, NameEvidence.code, NameEvidence.headings, NameEvidence.meaning),
    (NameEvidence.title, NameEvidence.opening, NameEvidence.prose, NameEvidence.code),
    (
        NameEvidence.opening,
        NameEvidence.headings,
        NameEvidence.prose,
        NameEvidence.code,
        NameEvidence.meaning,
    ),
)
"""Three readings see each kind of evidence but the title, so that one kind alone can win the vote."""

_MAX_ADDED = 2
_LANGUAGES = frozenset(LANGUAGES.values())
_VAGUE = FILLER | WEAK | AGENT_NAMES
_NEED_AN_OBJECT = ("handling", "management")
_UNSEEN_WORDS = 2.0
"""The expected number of words of the right name that are not among the candidates."""


@cache
def shipped() -> Fit:
    fit: Fit = json.loads(FIT_PATH.read_bytes())
    return fit


def word_features(evidence: NameEvidence) -> list[list[Features]]:
    """Return, for each reading, the features of each candidate word."""
    by_kind = {kind: kind(evidence) for kind in {NameEvidence.form}.union(*EVIDENCE_BY_READING)}
    readings = []
    for kinds in EVIDENCE_BY_READING:
        rows = []
        for number in range(len(evidence.words)):
            features = {
                f"{kind.__name__} {name}": float(value)
                for kind in (NameEvidence.form, *kinds)
                for name, value in by_kind[kind][number].items()
            }
            rows.append({"bias": 1.0} | features | _by_role(features))
        readings.append(rows)
    return readings


def chances(rows: Sequence[Features], weights: Mapping[str, float]) -> list[float]:
    """Return the probability of each word being in the name that a person would give."""
    logits = (sum(weights.get(name, 0) * value for name, value in row.items()) for row in rows)
    return [(1 + math.tanh(logit / 2)) / 2 for logit in logits]


def choose(evidence: NameEvidence, word_chances: Sequence[float]) -> set[str]:
    """Return the likeliest words that go together, as many as best match a person's name by expected F1."""
    ranked: list[str] = []
    chance = dict(zip(evidence.words, word_chances, strict=True))
    for word in sorted(chance, key=lambda word: -chance[word]):
        if len(ranked) < NAME_WORDS and _goes_with(word, ranked, evidence):
            ranked.append(word)
    expected = sum(word_chances) + _UNSEEN_WORDS
    shortest = 2 if says_little(ranked[:1]) else 1
    names = [ranked[:size] for size in range(shortest, len(ranked) + 1)] or [ranked]
    return set(max(names, key=lambda name: sum(chance[word] for word in name) / (len(name) + expected)))


def says_little(name: Collection[str]) -> bool:
    """Return whether a name is empty, or is one vague word such as "code"."""
    return len(name) < 2 and all(singular(word) in _VAGUE for word in name)


def _goes_with(word: str, name: Sequence[str], evidence: NameEvidence) -> bool:
    """Return whether a word can join a name. Few may be added to the author's, or it reads as a list."""
    if word in evidence.named:
        return True
    if is_filler(word) or (word in _NEED_AN_OBJECT and name and says_little(name)):
        return False
    if word in TECHNOLOGIES:  # A name can have one language and one tool.
        return all((other in _LANGUAGES) != (word in _LANGUAGES) for other in TECHNOLOGIES.intersection(name))
    added = [other for other in name if other not in evidence.named and other not in TECHNOLOGIES]
    beside = any(evidence.follows(word, other) or evidence.follows(other, word) for other in name)
    usual = word in evidence.topical or singular(word) in ACTIVITIES
    return len(added) < _MAX_ADDED and (not added or beside or usual)


def arrange(chosen: set[str], evidence: NameEvidence) -> Phrase:
    """Put the author's words in the author's order, and each other word where it reads best."""
    name = evidence.authors_order(chosen)
    for word in evidence.words:
        if word in chosen and word not in name:
            name.insert(_position_for(word, name, evidence), word)
    return tuple(name)


def _by_role(features: Features) -> Features:
    """Return the features again, keyed by whether the word would be kept from the title or added to it."""
    if "title named" not in features:
        return {}
    role, scale = ("keep", 1.0) if features["title named"] else ("add", 2 * features["title room"])
    return {f"{role}: {name}": scale * value for name, value in features.items()}


def _position_for(word: str, name: list[str], evidence: NameEvidence) -> int:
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
        return 1 if verb and len(name) > 1 else 0  # Compare "adding python packages", "python coding style".
    if times:
        return position
    if singular(name[-1]) in HEADS and singular(word) not in HEADS:
        return len(name) - 1
    return len(name)
