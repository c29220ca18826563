"""Five readings of one text by one model, cached as each arrives so that none is paid for twice."""

import hashlib
import json
from abc import ABC, abstractmethod
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import Generic, TypeVar

from total_recall_hook.errors import ReaderError
from total_recall_hook.markdown.document import Document
from total_recall_hook.readers.claude import prompt, replies
from total_recall_hook.readers.protocol import MIN_SAMPLES, READINGS, Sample
from total_recall_hook.readers.samples import BadSampleError, parse_sample

T = TypeVar("T")


class Round(ABC, Generic[T]):
    """Its cache file is only appended to, a line a reading, so a crash or a second run cannot spoil it."""

    def __init__(self, key: str, model: str, file: Path | None, *, refresh: bool = False) -> None:
        self.key, self.model = key, model
        self._file, self._outdated = file, refresh
        self._slots: dict[int, T | None] = {}
        """None is a failed reading that the round was settled without."""
        self._failures: dict[int, str] = {}
        if file and file.is_file() and not refresh:
            for line in file.read_bytes().splitlines():
                with suppress(ValueError, TypeError, BadSampleError):  # A damaged line is asked again.
                    self._fill(*json.loads(line))

    @abstractmethod
    def _take(self, message: object) -> object:
        """The JSON to keep of a reply. Raises ReaderError if that is no reading."""

    @abstractmethod
    def _parse(self, kept: object) -> T: ...

    @property
    def samples(self) -> tuple[T, ...]:
        return tuple(sample for _, sample in sorted(self._slots.items()) if sample is not None)

    @property
    def unanswered(self) -> list[int]:
        return [slot for slot in range(READINGS) if slot not in self._slots and slot not in self._failures]

    @property
    def error(self) -> ReaderError | None:
        """Why a finished round has too few samples to count."""
        if len(self.samples) >= MIN_SAMPLES:
            return None
        causes = Counter(cause for _, cause in sorted(self._failures.items()))
        return ReaderError(max(causes, key=causes.__getitem__, default="too few readings have arrived."))

    def begin(self) -> None:
        """Call it before asking, so that old and new readings never mix."""
        if self._file and self._outdated:
            self._file.unlink(missing_ok=True)
        self._outdated = False

    def answer(self, slot: int, message: object) -> None:
        try:
            self._keep(slot, self._take(message))
        except ReaderError as error:
            self.fail(slot, error)
        else:
            self._settle()

    def fail(self, slot: int, error: ReaderError) -> None:
        self._failures[slot] = str(error)
        self._settle()

    def abandon(self, error: ReaderError) -> None:
        for slot in self.unanswered:
            self.fail(slot, error)

    def _settle(self) -> None:
        """Once a round gives a verdict it is final: asking again for what failed could change that."""
        if not self.unanswered and not self.error:
            for slot in self._failures.keys() - self._slots.keys():
                self._keep(slot, None)

    def _keep(self, slot: int, sample: object) -> None:
        self._fill(slot, sample)
        if self._file:
            self._file.parent.mkdir(parents=True, exist_ok=True)
            with self._file.open("ab") as file:
                file.write(f"\n{json.dumps([slot, sample])}".encode())

    def _fill(self, slot: int, sample: object) -> None:
        if slot in range(READINGS) and slot not in self._slots:
            if sample is not None:
                self._slots[slot] = self._parse(sample)
            elif not self.error:
                self._slots[slot] = None


class SampleRound(Round[Sample]):
    def __init__(self, key: str, model: str, line_count: int, file: Path | None, *, refresh: bool) -> None:
        self.line_count = line_count
        super().__init__(key, model, file, refresh=refresh)

    def _take(self, message: object) -> object:
        return replies.reading(message, self.line_count)

    def _parse(self, kept: object) -> Sample:
        return parse_sample(kept, self.line_count)


class Rounds:
    """One run's rounds, by text, model and prompt. With no `folder` they last only for the run."""

    def __init__(self, folder: Path | None, fresh_since: float | None) -> None:
        """What was cached before `fresh_since`, a clock time, is asked again."""
        self._folder, self.fresh_since = folder, fresh_since
        self._rounds: dict[str, SampleRound] = {}

    def of(self, document: Document, model: str, number: int = 1) -> SampleRound:
        """`number` tells a model's second five readings of a text from its first."""
        name = f"{prompt.VERSION} {model} {number} {document.digest}"
        return self.by_key(hashlib.sha256(name.encode()).hexdigest()[:40], model, len(document.lines))

    def by_key(self, key: str, model: str, line_count: int) -> SampleRound:
        if key not in self._rounds:
            file = self._folder / f"{key}.jsonl" if self._folder else None
            old = file and self.fresh_since and file.is_file() and file.stat().st_mtime < self.fresh_since
            self._rounds[key] = SampleRound(key, model, line_count, file, refresh=bool(old))
        return self._rounds[key]
