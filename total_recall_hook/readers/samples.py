"""Validate the samples that come from outside: Claude's replies, and the input of `record`."""

from collections.abc import Sequence
from itertools import groupby

from total_recall_hook.errors import RecallError
from total_recall_hook.readers.protocol import Sample
from total_recall_hook.text.subjects import Subject
from total_recall_hook.text.words import MAX_PHRASE_WORDS, terms, words

MAX_PHRASE_CHARACTERS = 120
MAX_RANGES = 1000


class BadSampleError(RecallError):
    """The message says what is wrong, and quotes none of the sample's text."""


def parse_sample(raw: object, line_count: int) -> Sample:
    """Return the sample in a JSON value, or raise BadSampleError.

    The value is a bare phrase, or {"phrase", "subjects": [{"phrase", "lines"}], "focus"} with the last two
    optional.
    """
    fields = {"phrase": raw} if isinstance(raw, str) else raw
    if not isinstance(fields, dict):
        raise BadSampleError("it is neither a phrase nor an object")
    phrase = _phrase(fields.get("phrase"), "the phrase")
    if len(fields["phrase"].split()) > MAX_PHRASE_WORDS:
        raise BadSampleError(f"the phrase has more than {MAX_PHRASE_WORDS} words")
    if not terms(phrase):
        raise BadSampleError("the phrase has only stop words")
    focus = fields.get("focus")
    if focus is not None and not (type(focus) in (int, float) and 0 <= focus <= 1):
        raise BadSampleError("focus is not a number from 0 to 1")
    subjects = [] if fields.get("subjects") is None else fields["subjects"]
    if not isinstance(subjects, list):
        raise BadSampleError("subjects is not a list")
    return Sample(phrase, _disjoint([_subject(item, line_count) for item in subjects], line_count), focus)


def _phrase(raw: object, name: str) -> str:
    """Return only the words of a phrase, so that no markup, link or control code gets into the store."""
    if not isinstance(raw, str):
        raise BadSampleError(f"{name} is missing or not text")
    if len(raw) > MAX_PHRASE_CHARACTERS:
        raise BadSampleError(f"{name} has more than {MAX_PHRASE_CHARACTERS} characters")
    if not words(raw):
        raise BadSampleError(f"{name} has no words")
    return " ".join(words(raw))


def _subject(raw: object, line_count: int) -> Subject:
    if not isinstance(raw, dict) or not isinstance(raw.get("lines"), list) or not raw["lines"]:
        raise BadSampleError('a subject has no "lines"')
    phrase = _phrase(raw.get("phrase"), "a subject's phrase")
    return Subject(phrase, tuple(_range(span, line_count) for span in raw["lines"]))


def _range(raw: object, line_count: int) -> tuple[int, int]:
    if not isinstance(raw, list) or [type(number) for number in raw] != [int, int]:
        raise BadSampleError("a line range is not a pair of whole numbers, such as [1, 20]")
    start, end = raw
    if start > end:
        raise BadSampleError("a line range ends before it starts")
    # Editors and agents' tools show one more, empty line after a final line break.
    if not 1 <= start <= line_count or end > line_count + 1:
        raise BadSampleError("a line range is outside the file")
    return start, min(end, line_count)


def _disjoint(subjects: Sequence[Subject], line_count: int) -> tuple[Subject, ...]:
    """Give a line that two subjects claim to the narrower one, so that a catch-all hides no others."""
    if sum(len(subject.lines) for subject in subjects) > MAX_RANGES:
        raise BadSampleError(f"it has more than {MAX_RANGES:,} line ranges")
    owners: list[str | None] = [None] * line_count
    for subject in sorted(subjects, key=lambda s: -sum(end - start + 1 for start, end in s.lines)):
        for start, end in subject.lines:
            owners[start - 1 : end] = [subject.phrase] * (end - start + 1)
    ranges: dict[str, list[tuple[int, int]]] = {}
    reached = 0
    for owner, run in groupby(owners):
        start = reached + 1
        reached += len(list(run))
        if owner:
            ranges.setdefault(owner, []).append((start, reached))
    return tuple(Subject(phrase, tuple(spans)) for phrase, spans in ranges.items())
