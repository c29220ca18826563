"""Parse and cache an audit's readings, from the API or from `--record`. Their quotes are verified later."""

import hashlib
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from total_recall_hook.audit.questions import Question
from total_recall_hook.audit.topics import Topic
from total_recall_hook.checks.finding import Finding
from total_recall_hook.errors import RecallError
from total_recall_hook.files import write_atomic
from total_recall_hook.readers.claude import messages
from total_recall_hook.readers.claude.messages import json_at
from total_recall_hook.readers.claude.rounds import Round
from total_recall_hook.readers.protocol import MIN_SAMPLES, READINGS
from total_recall_hook.terminal import count

_MOST_CLAIMS = 500
_STALE_CLAIMS_FILE = "stale-claims.json"


class Quote(NamedTuple):
    path: str
    line: int
    """It is 0 if the reader gave none."""
    text: str


class Claim(NamedTuple):
    """A conflict, or an untrue line and its evidence, as one reader reports it."""

    a: Quote
    b: Quote
    reason: str
    suggestion: str


Reading = tuple[Claim, ...]


def shape(topic: Topic) -> str:
    return f'{{"readings": [{{"id": "ID", "{topic.key}": [...]}}, ...]}}'


def how_to_record(topic: Topic, command: str) -> str:
    return (
        f"Have each question answered {READINGS} times, by readers that see no other answer. Then give all "
        f"the answers, as they came, to `{command} --record` on standard input: {shape(topic)}, where a "
        f'{topic.noun} is {topic.example}. With only one question, "id" may be left out.'
    )


def _items(topic: Topic, answer: object) -> list[object]:
    """Return the list in an answer, which may be the bare list. Raise ValueError for anything else."""
    items = answer if isinstance(answer, list) else json_at(answer, topic.key)
    if not isinstance(items, list):
        raise ValueError(f'it has no list of "{topic.key}"')
    return items


def _parse_reading(topic: Topic, answer: object) -> Reading:
    a, b, *_ = topic.item
    return tuple(
        Claim(
            _quote(json_at(item, a)),
            _quote(json_at(item, b)),
            _text(item, "reason", "why"),
            _text(item, "suggestion"),
        )
        for item in _items(topic, answer)
    )


def _reading_json(topic: Topic, reading: Reading) -> object:
    def side(quote: Quote) -> object:
        return {"path": quote.path, "line": quote.line, "quote": quote.text}

    return [dict(zip(topic.item, (side(a), side(b), *texts), strict=False)) for a, b, *texts in reading]


def _unwrapped(value: object) -> object:
    """Return the JSON in an agent's reply, which may be a string with a fence or a sentence around it."""
    if isinstance(value, str) and "{" in value:
        try:
            return json.JSONDecoder().raw_decode(value, value.index("{"))[0]
        except (ValueError, RecursionError):
            pass
    return value


def _quote(side: object) -> Quote:
    """Parse one side of a claim. A missing field is left empty, and then matches nothing."""
    number = re.search(r"\d{1,9}", str(json_at(side, "line") or json_at(side, "lines")))
    return Quote(_text(side, "path", "file"), int(number[0]) if number else 0, _text(side, "quote", "text"))


def _text(value: object, *names: str) -> str:
    return next((text for name in names if isinstance(text := json_at(value, name), str)), "")


def parse_recorded(
    data: object, topic: Topic, questions: Sequence[Question]
) -> dict[Question, list[Reading]]:
    """Return the readings in `--record`'s input, by question. Raise ValueError if any has the wrong shape."""
    by_id = {question.id: question for question in questions}
    answers: dict[Question, list[Reading]] = {}
    for number, (given, value) in enumerate(_readings_with_ids(data), 1):
        try:
            reading = _parse_reading(topic, value)
        except ValueError as error:
            raise ValueError(f"has a bad reading (number {number}): {error}") from None
        if len(reading) > _MOST_CLAIMS:
            raise ValueError(f"has a reading (number {number}) of over {_MOST_CLAIMS} {topic.key}")
        if given is None and len(questions) != 1:
            raise ValueError(f'has a reading with no "id", and there are {len(questions)} questions')
        question = questions[0] if given is None else by_id.get(str(given))
        if question is None:
            raise RecallError(
                f"No question has the id {str(given)[:40]}: the files have changed since it was asked, or it "
                "was miscopied. Ask again with --prompt, and give --record the same --since, if any."
            )
        answers.setdefault(question, []).append(reading)
    if not answers:
        raise ValueError("has no readings")
    claims = [claim for readings in answers.values() for reading in readings for claim in reading]
    if claims and not any(claim.a.text and claim.b.text for claim in claims):
        raise RecallError(f"No {topic.noun} in the readings has two quotes. Give each as {topic.example}.")
    for question, readings in answers.items():
        if len(readings) < MIN_SAMPLES:
            raise RecallError(
                f"Question {question.id} has {count(len(readings), 'reading')}, and a {topic.noun} needs "
                f"{MIN_SAMPLES} that agree. Give all {READINGS} at once."
            )
    return answers


def _readings_with_ids(data: object) -> Iterator[tuple[object, object]]:
    """Yield each reading with its question's id, which may be given once beside a list of readings."""
    groups = json_at(data, "questions") or json_at(data, "contexts") or [data]
    for group in groups if isinstance(groups, list) else [None]:
        if not isinstance(readings := json_at(group, "readings"), list):
            raise ValueError('has no list of "readings"')
        for reading in map(_unwrapped, readings):
            yield json_at(reading, "id") or json_at(group, "id"), reading


class _AuditRound(Round[Reading]):
    def __init__(self, topic: Topic, key: str, model: str, file: Path | None) -> None:
        self._topic = topic
        super().__init__(key, model, file)

    def _extract(self, message: object) -> object:
        try:
            return _items(self._topic, messages.content(message))
        except ValueError as error:
            raise messages.malformed(str(error)) from None

    def _parse(self, saved: object) -> Reading:
        return _parse_reading(self._topic, saved)


class ReadingCache:
    """Readings by the id of their question, so that changed text has none."""

    def __init__(self, state_dir: Path | None) -> None:
        """Outside git there is no `state_dir`, and nothing is cached."""
        self._folder = state_dir and state_dir / "audit"

    def exists(self) -> bool:
        """Return whether an audit has ever saved anything in this clone."""
        return self._folder is not None and self._folder.exists()

    def round(self, question: Question, model: str) -> _AuditRound:
        key = f"{question.id}-{hashlib.sha256(model.encode()).hexdigest()[:12]}"
        return _AuditRound(question.topic, key, model, self._folder and self._folder / f"{key}.jsonl")

    def record(self, question: Question, readings: Sequence[Reading]) -> None:
        if self._folder:
            content = json.dumps([_reading_json(question.topic, reading) for reading in readings])
            write_atomic(self._folder / f"{question.id}.json", content.encode())

    def recorded(self, question: Question) -> list[Reading] | None:
        """Return the readings that `--record` gave for a question, or None."""
        if self._folder:
            with suppress(FileNotFoundError, ValueError, TypeError):
                saved = json.loads((self._folder / f"{question.id}.json").read_bytes())
                readings = [_parse_reading(question.topic, reading) for reading in saved]
                return readings if len(readings) >= MIN_SAMPLES else None
        return None

    def latest(self, question: Question) -> Sequence[Reading] | None:
        """Return the recorded readings, or else those of the model that was asked last."""
        files = self._folder.glob(f"{question.id}-*.jsonl") if self._folder else ()
        newest = sorted(files, key=lambda file: -file.stat().st_mtime)
        rounds = (_AuditRound(question.topic, file.stem, "", file) for file in newest)
        return self.recorded(question) or next((round.samples for round in rounds if not round.error), None)

    def save_stale_claims(self, findings: Iterable[Finding]) -> None:
        """Keep the findings of an audit of a change, since `baseline` is not told of the change."""
        if self._folder:
            content = json.dumps([[finding.path, finding.fingerprint] for finding in findings])
            write_atomic(self._folder / _STALE_CLAIMS_FILE, content.encode())

    def stale_claims(self) -> set[tuple[str, ...]]:
        """Return the path and the fingerprint of each finding that `save_stale_claims` kept."""
        if self._folder:
            with suppress(FileNotFoundError, ValueError, TypeError):
                return set(map(tuple, json.loads((self._folder / _STALE_CLAIMS_FILE).read_bytes())))
        return set()

    def save_prompt(self, question: Question) -> Path:
        """Write a question to a file, and return its path."""
        if not self._folder:
            raise RecallError("--save needs a git repository. Leave it out to print the questions.")
        file = self._folder / f"{question.id}.txt"
        write_atomic(file, f"{question.text}\n".encode())
        return file
