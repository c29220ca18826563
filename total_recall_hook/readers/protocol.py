"""The interface that every reader implements, and what it returns."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol

from total_recall_hook.errors import ReaderError
from total_recall_hook.markdown.document import Document
from total_recall_hook.text.subjects import Subject

READINGS = 5
MIN_SAMPLES = 3

RECORDED = "recorded"
"""The reader version of samples that were taken elsewhere."""

TOO_SHORT = "too short to judge"
ONLY_IMPORTS = "only imports other files"


@dataclass(frozen=True)
class Sample:
    """One independent reading of a file."""

    phrase: str
    subjects: tuple[Subject, ...] = ()
    focus: float | None = None
    """The reader's own score. If it is None, focus is the largest subject's share of the text."""


@dataclass(frozen=True)
class Readings:
    samples: tuple[Sample, ...]
    skipped: str | None = None
    """Why the reader cannot judge the file. Any samples are then used for the trigger alone."""
    phases: int = 1
    """It is 2 if weak convergence led to a second round, and `samples` then holds both rounds."""
    advisory: str | None = None
    """Why the verdict is less sure than usual. It may then warn, but fails nothing."""
    trigger: str = ""
    """The trigger, if the reader chooses it. Otherwise it is the terms that the samples converge on."""


class Reader(Protocol):
    version: str
    """It changes whenever the same text could get other samples."""

    def read(self, documents: Sequence[Document]) -> Iterator[tuple[Document, Readings | ReaderError]]:
        """Yield each document once, as it is finished. Its readings depend on its text alone.

        An error that affects one document is yielded. One that would affect all the rest is raised.
        """
        ...
