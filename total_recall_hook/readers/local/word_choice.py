"""Choose and order the words of the name that one part of a file suggests."""

from collections.abc import Collection, Sequence

import numpy as np

from total_recall_hook.embedding.embedder import Vectors
from total_recall_hook.readers.local.evidence import NameEvidence
from total_recall_hook.readers.local.fit import Network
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

_MAX_ADDED = 2
_LANGUAGES = frozenset(LANGUAGES.values())
_VAGUE = FILLER | WEAK | AGENT_NAMES
_NEED_AN_OBJECT = ("handling", "management")
_UNSEEN_WORDS = 1.0
"""The expected number of words of the right name that are not among the candidates."""


def choose_name(evidence: NameEvidence, part: Vectors, network: Network) -> Phrase:
    """Return the likeliest words that go together, as many as best match a person's name by expected F1."""
    logits = network.logits(evidence.features(part))
    chance = dict(zip(evidence.words, (1 + np.tanh(logits / 2)) / 2, strict=True))
    if evidence.is_unrelated_to_title(part):
        chance |= dict.fromkeys(evidence.named, 0)
    ranked: list[str] = []
    for word in sorted(chance, key=lambda word: -chance[word]):
        if len(ranked) < NAME_WORDS and _goes_with(word, ranked, evidence):
            ranked.append(word)
    expected = sum(chance.values()) + _UNSEEN_WORDS
    shortest = 2 if _says_little(ranked[:1]) else 1
    names = [ranked[:size] for size in range(shortest, len(ranked) + 1)] or [ranked]
    best = max(names, key=lambda name: sum(chance[word] for word in name) / (len(name) + expected))
    return _arrange(set(best), evidence)


def _says_little(name: Collection[str]) -> bool:
    """Return whether a name is empty, or is one vague word such as "code"."""
    return len(name) < 2 and all(singular(word) in _VAGUE for word in name)


def _goes_with(word: str, name: Sequence[str], evidence: NameEvidence) -> bool:
    """Return whether a word can join a name. Few may be added to the author's, or it reads as a list."""
    if word in evidence.named:
        return True
    if is_filler(word) or (word in _NEED_AN_OBJECT and name and _says_little(name)):
        return False
    if word in TECHNOLOGIES:  # A name can have one language and one tool.
        return all((other in _LANGUAGES) != (word in _LANGUAGES) for other in TECHNOLOGIES.intersection(name))
    added = [other for other in name if other not in evidence.named and other not in TECHNOLOGIES]
    beside = any(evidence.follows(word, other) or evidence.follows(other, word) for other in name)
    usual = word in evidence.topical or singular(word) in ACTIVITIES
    return len(added) < _MAX_ADDED and (not added or beside or usual)


def _arrange(chosen: set[str], evidence: NameEvidence) -> Phrase:
    """Put the author's words in the author's order, and each other word where it reads best."""
    name = evidence.authors_order(chosen)
    for word in evidence.words:
        if word in chosen and word not in name:
            name.insert(_position_for(word, name, evidence), word)
    return tuple(name)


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
