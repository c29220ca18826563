"""Reduce one reader's samples of one file to a trigger and scores."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean, median

from total_recall_hook.config.settings import CLAUDE_TIERS, LOCAL
from total_recall_hook.markdown.document import Document
from total_recall_hook.readers.protocol import MIN_SAMPLES, READINGS, RECORDED, Readings, Sample
from total_recall_hook.readers.samples import MAX_PHRASE_CHARACTERS
from total_recall_hook.text.subjects import Subject, characters
from total_recall_hook.text.words import MAX_PHRASE_WORDS, STOP_WORDS, singular, terms, words

VERSION = 2
"""Raise it when the same samples would get another result."""

STRONG_TERMS = 2
"""Samples converge strongly if they share this many terms."""

_AGREEMENT_ALLOWANCE = 0.3
"""Agreement only says whether a name is reliable, so it lowers confidence only if it is far below focus."""

_PIN_KEY = "trigger_phrase"
_PIN_FALLBACKS = (LOCAL, "sonnet", "opus", "haiku")
"""A reader with no pin of its own takes that of the first of these. Sonnet is the plugin's default."""
_NOT_PHRASES = ("null", "true", "false")


@dataclass(frozen=True)
class Result:
    digest: str | None
    """The digest of the text that was read. Entries that the Total Recall plugin wrote have none."""
    phrase: str
    samples: tuple[str, ...]
    convergence: tuple[str, ...]
    confidence: float | None
    agreement: float | None
    focus: float | None
    subjects: tuple[Subject, ...]
    """The file's subjects, largest first."""
    phases: int = 1
    skipped: str | None = None
    scorer: str | None = None
    advisory: str | None = None
    """Why the verdict may warn but not fail."""

    @property
    def recorded(self) -> bool:
        """Whether its samples were given to `record`, and not taken by one of our readers."""
        return (self.scorer or "").startswith(RECORDED)


def score(document: Document, readings: Readings, reader_version: str, reader: str = LOCAL) -> Result:
    phrases = [sample.phrase for sample in readings.samples]
    pin = _pinned_phrase(document, reader)
    naming = [pin] * READINGS if pin else phrases  # The author has settled the name, whatever was read.
    agreed = confidence = focus = None
    subjects: tuple[Subject, ...] = ()
    if not readings.skipped:
        agreed, confidence = agreement(phrases), agreement(naming)
        focus, subjects = _focus(readings.samples, document.lines)
        if focus is not None:
            confidence = min(focus, confidence + _AGREEMENT_ALLOWANCE)
    return Result(
        digest=document.digest,
        phrase=pin or trigger(phrases),
        samples=tuple(phrases),
        convergence=tuple(convergent_terms(naming)),
        confidence=_rounded(confidence),
        agreement=_rounded(agreed),
        focus=_rounded(focus),
        subjects=subjects,
        phases=readings.phases,
        skipped=readings.skipped,
        scorer=scorer(reader_version),
        advisory=readings.advisory,
    )


def scorer(reader_version: str) -> str:
    """Return the version that is stored with a result. Scores are comparable only within one version."""
    return f"{reader_version}/{VERSION}"


def _focus(samples: Sequence[Sample], lines: Sequence[str]) -> tuple[float | None, tuple[Subject, ...]]:
    """Return the median focus, and the subjects of the sample nearest to it."""
    scored = [(focus, sample) for sample in samples if (focus := _sample_focus(sample, lines)) is not None]
    if not scored:
        return None, ()
    middle = median(focus for focus, _ in scored)
    # Ties are broken by content, so that the order of the samples does not matter.
    _, typical = min(scored, key=lambda pair: (round(abs(pair[0] - middle), 9), pair[0], repr(pair[1])))
    return middle, tuple(sorted(typical.subjects, key=lambda subject: -characters([subject], lines)))


def _sample_focus(sample: Sample, lines: Sequence[str]) -> float | None:
    if sample.focus is not None:
        return sample.focus
    covered = characters(sample.subjects, lines)
    return max(characters([subject], lines) for subject in sample.subjects) / covered if covered else None


def _rounded(value: float | None) -> float | None:
    """Round to two decimals, so that the thresholds apply to the figure that is shown."""
    return None if value is None else round(value, 2)


def _pinned_phrase(document: Document, reader: str) -> str:
    """Return the trigger that the front matter sets for this reader, or "" if it sets none."""
    if _PIN_KEY not in document.text.lower():
        return ""
    value = document.outline.front_matter.fields.get(_PIN_KEY)
    if not isinstance(value, Mapping):
        return _phrase(value)
    phrases = {str(name).lower(): _phrase(phrase) for name, phrase in value.items()}
    family = [name for name in CLAUDE_TIERS if name in reader]
    for name in (reader, *family, *_PIN_FALLBACKS, *sorted(phrases)):
        if phrases.get(name):
            return phrases[name]
    return ""


def _phrase(value: object) -> str:
    """Return the words of a pinned value, or of the first item of a list that has any."""
    if isinstance(value, list):
        return next(filter(None, map(_phrase, value)), "")
    found = words(value) if isinstance(value, str) and value.lower() not in _NOT_PHRASES else []
    phrase = " ".join(found[:MAX_PHRASE_WORDS])[:MAX_PHRASE_CHARACTERS].strip(" -")
    return phrase if terms(phrase) else ""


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
