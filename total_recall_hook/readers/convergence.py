"""Find the terms on which the readings' phrases converge."""

import math
from collections import Counter
from collections.abc import Sequence
from statistics import fmean

from total_recall_hook.readers.protocol import MIN_SAMPLES, Sample
from total_recall_hook.text.words import MAX_PHRASE_WORDS, STOP_WORDS, singular, terms, words

STRONG_TERMS = 2
"""Samples converge strongly if they share this many terms."""


def convergent_terms(phrases: Sequence[str]) -> list[str]:
    """Return the terms that 60% of the phrases share, and at least three. The most shared comes first."""
    quorum = max(MIN_SAMPLES, math.ceil(len(phrases) * 3 / 5))
    spellings = _spellings(phrases)
    return [spellings[term] for term, count in _support(phrases) if count >= quorum]


def shared_terms(convergences: Sequence[Sequence[str]]) -> list[str]:
    """Return the convergent terms that two or more readers all have, as the first spells them."""
    if len(convergences) < 2:
        return []
    shared = set.intersection(*(set(map(terms, found)) for found in convergences))
    return [word for word in convergences[0] if terms(word) in shared]


def is_strong(samples: Sequence[Sample]) -> bool:
    return len(convergent_terms([sample.phrase for sample in samples])) >= STRONG_TERMS


def trigger(phrases: Sequence[str]) -> str:
    """Return the convergent terms in the phrases' order or, if there are none, the most typical phrase."""
    support = dict(_support(phrases))
    chosen = [singular(word) for word in convergent_terms(phrases)][:MAX_PHRASE_WORDS]

    def rank(phrase: str) -> tuple[int, float, str]:
        found = terms(phrase)
        return -len(set(found) & set(chosen)), -fmean([support[term] for term in found] or [0]), phrase

    ranked = sorted(phrases, key=rank)
    if not chosen:
        return " ".join(words(ranked[0])[:MAX_PHRASE_WORDS]) if ranked else ""
    ordered: list[str] = []
    for phrase in ranked:  # A term that the best phrase lacks goes next to its neighbour in another.
        position = 0
        for term in terms(phrase):
            if term not in chosen:
                continue
            if term not in ordered:
                ordered.insert(position, term)
            position = ordered.index(term) + 1
    spellings = _spellings(phrases)
    return " ".join(spellings[term] for term in ordered)


def agreement(phrases: Sequence[str]) -> float:
    """Return how widely the two leading terms are shared. A one-word name that all give scores 1."""
    support = _support(phrases)
    if not support:
        return 0.0
    first = support[0][1]
    alone = sum(terms(phrase) == (support[0][0],) for phrase in phrases)
    second = min(first, alone + (support[1][1] if len(support) > 1 else 0))
    return (first + second) / (2 * len(phrases))


def _support(phrases: Sequence[str]) -> list[tuple[str, int]]:
    """Return each term with the number of phrases that have it, most frequent first."""
    counts = Counter(term for phrase in phrases for term in terms(phrase))
    return sorted(counts.items(), key=lambda item: (-item[1], item[0]))


def _spellings(phrases: Sequence[str]) -> dict[str, str]:
    """Return the commonest spelling of each term."""
    counts = Counter(word for phrase in phrases for word in words(phrase) if word not in STOP_WORDS)
    return {singular(word): word for word in sorted(counts, key=lambda word: (counts[word], word))}
