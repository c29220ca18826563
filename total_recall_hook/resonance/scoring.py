"""One reader's samples of one file, reduced to a result."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

from total_recall_hook.config.settings import LOCAL
from total_recall_hook.documents.document import Document
from total_recall_hook.documents.subjects import Subject, characters
from total_recall_hook.readers.protocol import READINGS, RECORDED, Readings, Sample
from total_recall_hook.resonance.convergence import agreement, convergent_terms, trigger
from total_recall_hook.resonance.pins import pinned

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
