"""A round is five readings of one text by one model. Each is cached as it arrives, and paid for once."""

import hashlib
import json
from abc import ABC, abstractmethod
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

from total_recall_hook.errors import ReaderError
from total_recall_hook.markdown.document import Document
from total_recall_hook.readers.claude import messages, prompt
from total_recall_hook.readers.claude.messages import Request, json_at
from total_recall_hook.readers.protocol import MIN_SAMPLES, READINGS, Sample
from total_recall_hook.readers.samples import BadSampleError, parse_sample

T = TypeVar("T")


class Round(ABC, Generic[T]):
    """A round's readings, by slot.

    Its cache file is only appended to, a line for each reading, so a crash or a second run cannot damage it.
    """

    def __init__(self, key: str, model: str, file: Path | None, *, refresh: bool = False) -> None:
        self.key, self.model = key, model
        self._file, self._outdated = file, refresh
        self._slots: dict[int, T | None] = {}
        """None marks a failed reading in a round that is final without it."""
        self._failures: dict[int, str] = {}
        if file and file.is_file() and not refresh:
            for line in file.read_bytes().splitlines():
                with suppress(ValueError, TypeError, BadSampleError):  # A damaged line is asked again.
                    self._fill(*json.loads(line))

    @abstractmethod
    def _extract(self, message: object) -> object:
        """Return the JSON to cache from a reply. Raise ReaderError if it holds no reading."""

    @abstractmethod
    def _parse(self, saved: object) -> T:
        """Return the reading that `_extract` saved."""

    @property
    def samples(self) -> tuple[T, ...]:
        return tuple(sample for _, sample in sorted(self._slots.items()) if sample is not None)

    @property
    def unanswered(self) -> list[int]:
        return [slot for slot in range(READINGS) if slot not in self._slots and slot not in self._failures]

    @property
    def error(self) -> ReaderError | None:
        """Why a finished round has too few samples to count, or None if it has enough."""
        if len(self.samples) >= MIN_SAMPLES:
            return None
        causes = Counter(cause for _, cause in sorted(self._failures.items()))
        return ReaderError(max(causes, key=causes.__getitem__, default="too few readings have arrived."))

    def begin(self) -> None:
        """Delete outdated readings. Call this before sending, so that old and new ones never mix."""
        if self._file and self._outdated:
            self._file.unlink(missing_ok=True)
        self._outdated = False

    def answer(self, slot: int, message: object) -> None:
        try:
            self._save(slot, self._extract(message))
        except ReaderError as error:
            self.fail(slot, error)
        else:
            self._finalize_if_complete()

    def fail(self, slot: int, error: ReaderError) -> None:
        self._failures[slot] = str(error)
        self._finalize_if_complete()

    def abandon(self, error: ReaderError) -> None:
        """Fail every reading that has no answer yet."""
        for slot in self.unanswered:
            self.fail(slot, error)

    def _finalize_if_complete(self) -> None:
        """Mark a round with enough samples as final, since to retry its failures could change a verdict."""
        if not self.unanswered and not self.error:
            for slot in self._failures.keys() - self._slots.keys():
                self._save(slot, None)

    def _save(self, slot: int, sample: object) -> None:
        self._fill(slot, sample)
        if self._file:
            self._file.parent.mkdir(parents=True, exist_ok=True)
            with self._file.open("ab") as file:
                file.write(f"\n{json.dumps([slot, sample])}".encode())

    def _fill(self, slot: int, sample: object) -> None:
        if slot not in range(READINGS) or slot in self._slots:
            return
        if sample is not None:
            self._slots[slot] = self._parse(sample)
        elif not self.error:
            self._slots[slot] = None


class SampleRound(Round[Sample]):
    """A round that asks for a file's phrase and subjects."""

    def __init__(self, key: str, model: str, line_count: int, file: Path | None, *, refresh: bool) -> None:
        self.line_count = line_count
        super().__init__(key, model, file, refresh=refresh)

    def _extract(self, message: object) -> object:
        data = messages.content(message)
        # Take only these two fields, so that a file cannot talk the model into stating a focus for it.
        sample = {"phrase": json_at(data, "phrase"), "subjects": json_at(data, "subjects")}
        try:
            if not self._parse(sample).subjects:
                raise BadSampleError("it names no subject")
        except BadSampleError as error:
            raise messages.malformed(str(error)) from None
        return sample

    def _parse(self, saved: object) -> Sample:
        return parse_sample(saved, self.line_count)


class SampleCache:
    """One run's rounds, by text, model and prompt. With no `folder` they last only for the run."""

    def __init__(self, folder: Path | None, fresh_since: float | None) -> None:
        """Readings that were cached before `fresh_since`, a clock time, are asked for again."""
        self._folder, self.fresh_since = folder, fresh_since
        self._cache: dict[str, SampleRound] = {}

    def of(self, document: Document, model: str, number: int = 1) -> SampleRound:
        """Return a model's round for a text. `number` is 2 when a model escalates to itself."""
        name = f"{prompt.VERSION} {model} {number} {document.digest}"
        return self.by_key(hashlib.sha256(name.encode()).hexdigest()[:40], model, len(document.lines))

    def by_key(self, key: str, model: str, line_count: int) -> SampleRound:
        if key not in self._cache:
            file = self._folder / f"{key}.jsonl" if self._folder else None
            old = file and self.fresh_since and file.is_file() and file.stat().st_mtime < self.fresh_since
            self._cache[key] = SampleRound(key, model, line_count, file, refresh=bool(old))
        return self._cache[key]


class Job(NamedTuple):
    """A request, and the round that its replies go to."""

    request: Request
    round: Round[Any]
