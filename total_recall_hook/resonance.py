"""One reader's samples of one file, reduced to a result."""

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

# Focus says whether to split a file, and agreement only whether its name is reliable. So with a focus to
# go on, agreement pulls confidence down once it is below the three-in-five of bare convergence.
_AGREEMENT_ALLOWANCE = 0.3


@dataclass(frozen=True)
class Result:
    digest: str | None
    """Of the text that was read. Entries that the Total Recall plugin wrote have none."""
    phrase: str
    samples: tuple[str, ...]
    convergence: tuple[str, ...]
    confidence: float | None
    agreement: float | None
    focus: float | None
    subjects: tuple[Subject, ...]
    """Largest first."""
    phases: int = 1
    skipped: str | None = None
    scorer: str | None = None
    advisory: str | None = None
    """Why the verdict may warn but not fail."""

    @property
    def recorded(self) -> bool:
        """Whether its samples were handed to `record`, and are no reader's own."""
        return (self.scorer or "").startswith(RECORDED)


def score(document: Document, readings: Readings, reader_version: str, reader: str = LOCAL) -> Result:
    phrases = [sample.phrase for sample in readings.samples]
    pin = pinned(document, reader)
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
    return f"{reader_version}/{VERSION}"


def _focus(samples: Sequence[Sample], lines: Sequence[str]) -> tuple[float | None, tuple[Subject, ...]]:
    """The median focus, and the subjects of the sample nearest to it."""
    scored = [(focus, sample) for sample in samples if (focus := _sample_focus(sample, lines)) is not None]
    if not scored:
        return None, ()
    middle = median(focus for focus, _ in scored)
    _, typical = min(scored, key=lambda pair: (round(abs(pair[0] - middle), 9), pair[0], repr(pair[1])))
    return middle, tuple(sorted(typical.subjects, key=lambda subject: -characters([subject], lines)))


def _sample_focus(sample: Sample, lines: Sequence[str]) -> float | None:
    if sample.focus is not None:
        return sample.focus
    covered = characters(sample.subjects, lines)
    return max(characters([subject], lines) for subject in sample.subjects) / covered if covered else None


def _rounded(value: float | None) -> float | None:
    """Two decimals, so that the figure shown is the one that the thresholds apply to."""
    return None if value is None else round(value, 2)


KEY = "trigger_phrase"

_ORDER = (LOCAL, "sonnet", "opus", "haiku")
"""Whose phrase a reader takes if it has none of its own. Sonnet is the plugin's default."""
_NOTHING = ("null", "true", "false")


def pinned(document: Document, reader: str) -> str:
    """The phrase that `reader` is to give the file, or "" if the author has set none."""
    if KEY not in document.text.lower():
        return ""
    value = document.outline.front_matter.fields.get(KEY)
    if not isinstance(value, Mapping):
        return _phrase(value)
    phrases = {str(name).lower(): _phrase(phrase) for name, phrase in value.items()}
    family = [name for name in CLAUDE_TIERS if name in reader]
    return next(filter(None, map(phrases.get, (reader, *family, *_ORDER, *sorted(phrases)))), "")


def _phrase(value: object) -> str:
    """Words alone, as from any reader. Of a list, the first item that has some."""
    if isinstance(value, list):
        return next(filter(None, map(_phrase, value)), "")
    found = words(value) if isinstance(value, str) and value.lower() not in _NOTHING else []
    phrase = " ".join(found[:MAX_PHRASE_WORDS])[:MAX_PHRASE_CHARACTERS].strip(" -")
    return phrase if terms(phrase) else ""


STRONG_TERMS = 2


def quorum(samples: int) -> int:
    """60% of the samples, and never fewer than three: three of five, six of ten."""
    return max(MIN_SAMPLES, -(-samples * 3 // 5))


def convergent_terms(phrases: Sequence[str]) -> list[str]:
    """Most widely shared first, each spelled as most of the phrases spell it."""
    spellings = _spellings(phrases)
    return [spellings[term] for term, count in _support(phrases) if count >= quorum(len(phrases))]


def shared_terms(convergences: Sequence[Sequence[str]]) -> list[str]:
    """The convergent terms that every reader has, as the first spells them. One alone shares nothing."""
    if len(convergences) < 2:
        return []
    shared = set.intersection(*(set(map(terms, found)) for found in convergences))
    return [word for word in convergences[0] if terms(word) in shared]


def is_strong(samples: Sequence[Sample]) -> bool:
    return len(convergent_terms([sample.phrase for sample in samples])) >= STRONG_TERMS


def trigger(phrases: Sequence[str]) -> str:
    """The convergent terms in the order that the phrases use; failing those, the most typical phrase."""
    support = dict(_support(phrases))
    chosen = [singular(word) for word in convergent_terms(phrases)][:MAX_PHRASE_WORDS]

    def typical(phrase: str) -> tuple[int, float, str]:
        found = terms(phrase)
        return -len(set(found) & set(chosen)), -fmean([support[term] for term in found] or [0]), phrase

    ranked = sorted(phrases, key=typical)
    if not chosen:
        return " ".join(words(ranked[0])[:MAX_PHRASE_WORDS]) if ranked else ""
    ordered: list[str] = []
    for phrase in ranked:  # A term that the best phrase lacks goes next to its neighbour in another.
        position = 0
        for term in filter(chosen.__contains__, terms(phrase)):
            if term not in ordered:
                ordered.insert(position, term)
            position = ordered.index(term) + 1
    spellings = _spellings(phrases)
    return " ".join(spellings[term] for term in ordered)


def agreement(phrases: Sequence[str]) -> float:
    """How widely the two leading terms are shared. A one-word name that all agree on is a full score."""
    support = _support(phrases)
    if not support:
        return 0.0
    first = support[0][1]
    alone = sum(terms(phrase) == (support[0][0],) for phrase in phrases)
    second = min(first, alone + (support[1][1] if len(support) > 1 else 0))
    return (first + second) / (2 * len(phrases))


def _support(phrases: Sequence[str]) -> list[tuple[str, int]]:
    counts = Counter(term for phrase in phrases for term in terms(phrase))
    return sorted(counts.items(), key=lambda item: (-item[1], item[0]))


def _spellings(phrases: Sequence[str]) -> dict[str, str]:
    counts = Counter(word for phrase in phrases for word in words(phrase) if word not in STOP_WORDS)
    return {singular(word): word for word in sorted(counts, key=lambda word: (counts[word], word))}
