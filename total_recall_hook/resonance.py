"""Reduce one reader's samples of one file to a trigger and scores."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import median

from total_recall_hook.config.settings import CLAUDE_TIERS, LOCAL
from total_recall_hook.markdown.document import Document
from total_recall_hook.readers.convergence import agreement, convergent_terms, trigger
from total_recall_hook.readers.protocol import READINGS, RECORDED, Readings, Sample
from total_recall_hook.readers.samples import MAX_PHRASE_CHARACTERS
from total_recall_hook.text.subjects import Subject, characters
from total_recall_hook.text.words import MAX_PHRASE_WORDS, terms, words

VERSION = 2
"""Raise it when the same samples would get another result."""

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
    def trigger_terms(self) -> frozenset[str]:
        """The terms of its phrase. Two triggers with the same terms count as the same."""
        return frozenset(terms(self.phrase))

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
        if all(sample.focus is not None for sample in readings.samples):
            confidence = focus  # A reader that scores focus itself has weighed the agreement already.
        elif focus is not None:
            confidence = min(focus, confidence + _AGREEMENT_ALLOWANCE)
    return Result(
        digest=document.digest,
        phrase=pin or readings.trigger or trigger(phrases),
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
