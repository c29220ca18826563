"""Tell which of a file's subjects an edit added, and which could move to a file of their own.

Two readings of nearly the same text can divide it differently, so their subjects are not compared. Each
subject's wording is looked for in the earlier text instead.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

from total_recall_hook.config.settings import LOCAL, Thresholds
from total_recall_hook.errors import BadFileError
from total_recall_hook.markdown.document import Document
from total_recall_hook.resonance import Result
from total_recall_hook.text.subjects import Subject, numbers, ranges
from total_recall_hook.text.vocabulary import FILLER, WEAK
from total_recall_hook.text.words import terms, words

if TYPE_CHECKING:
    from total_recall_hook.sections.candidates import SplitCandidate


_SHINGLE = 4
"""Texts are compared by runs of this many words, so that wrapping, markup and order matter little."""
_REWORDED = 0.1
"""A section rewords one that is gone if they have this share of their terms in common."""
_FAMILIAR = 0.2
"""Text with no heading of its own is on topic if the file had this share of its terms."""
_LEAST_WORDS = 40
"""Less than this, with no heading of its own, is a remark and not a subject."""

_Shingles = Collection[tuple[str, ...]]


@dataclass
class _SectionWords:
    headings: tuple[str, ...] = ()
    """Its own heading and those above it, without the title. It is empty if it has no heading of its own."""
    words: list[str] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)

    @cached_property
    def terms(self) -> set[str]:
        return _key_terms(" ".join(self.words))

    def is_in(self, shingles: _Shingles) -> bool:
        """Return whether most of the section's words are covered by these shingles."""
        found = {
            start + offset
            for start, shingle in enumerate(_shingles(self.words))
            if shingle in shingles
            for offset in range(_SHINGLE)
        }
        return 2 * len(found) >= len(self.words)

    def rewords(self, other: "_SectionWords") -> bool:
        shared = len(self.terms & other.terms)
        named_alike = _key_terms("".join(self.headings[-1:])) & _key_terms("".join(other.headings[-1:]))
        return bool(named_alike) or shared >= max(2, _REWORDED * min(len(self.terms), len(other.terms)))


class _TextChange:
    def __init__(self, before: Document, after: Document) -> None:
        self._after, old, new = after, _sections(before), _sections(after)
        self._headings = {section.headings for section in old if section.headings}
        self._shingles = {shingle for section in old for shingle in _shingles(section.words)}
        self._terms = {term for section in old for term in section.terms}
        names = {(), *(section.headings[-1:] for section in new)}
        wording = {shingle for section in new for shingle in _shingles(section.words)}
        self._gone = [s for s in old if s.headings[-1:] not in names or not s.is_in(wording)]
        """The earlier sections whose heading or wording is no longer there."""

    def new_lines(self, part: Subject) -> set[int]:
        """Return the lines of a part's new sections, or nothing unless they are most of the part.

        Text added under an old heading is not new.
        """
        sections = _sections(self._after, set(numbers(part)))
        kept = self._headings.intersection(section.headings for section in sections)
        new = [
            section
            for section in sections
            if not any(section.headings[: len(old)] == old for old in kept) and self._is_new(section)
        ]
        is_most = 2 * sum(len(s.words) for s in new) > sum(len(s.words) for s in sections)
        return {number for section in new for number in section.lines} if is_most else set()

    def _is_new(self, section: _SectionWords) -> bool:
        if not section.headings and len(section.words) < _LEAST_WORDS:
            return False
        if section.is_in(self._shingles) or any(map(section.rewords, self._gone)):
            return False
        familiar = len(section.terms & self._terms) >= _FAMILIAR * len(section.terms)
        return bool(section.headings) or not familiar


def new_subjects(document: Document, result: Result, earlier: Sequence[Document]) -> tuple[Subject, ...]:
    """Return the new lines of each subject that no `earlier` text had. A new file has no new subjects."""
    return _new_subjects(document, result, tuple(earlier))


@lru_cache(maxsize=8)  # A commit asks for each file's verdict several times.
def _new_subjects(document: Document, result: Result, earlier: tuple[Document, ...]) -> tuple[Subject, ...]:
    if not earlier or any(text.digest == document.digest for text in earlier):
        return ()
    try:
        found = parts(document, result)
        changes = [_TextChange(text, document) for text in earlier] if found else []
        new = {part: [change.new_lines(part) for change in changes] for part in found}
    except BadFileError:
        return ()
    # A merge has several earlier texts. A subject must be new to all, and the first decides its lines.
    return tuple(Subject(part.phrase, ranges(lines[0])) for part, lines in new.items() if all(lines))


def _sections(document: Document, within: Collection[int] | None = None) -> list[_SectionWords]:
    """Return the words under each heading, from the whole file or only from the lines `within`."""
    from total_recall_hook.markdown.passages import title  # It loads the Markdown parser.

    headings = document.outline.headings
    if headings and (headings[0].level == 1 or title(document)):
        headings = headings[1:]
    starts = {block.start: block for block in headings}
    above: dict[int, str] = {}
    sections = [_SectionWords()]
    for number in range(document.outline.front_matter.end + 1, len(document.lines) + 1):
        taken = within is None or number in within
        if block := starts.get(number):
            above = {level: name for level, name in above.items() if level < block.level}
            above[block.level] = " ".join(_wording(block.text))
            sections.append(_SectionWords(tuple(above.values()) if taken else ()))
        if taken:
            sections[-1].words += _wording(document.lines[number - 1])
            sections[-1].lines.append(number)
    return [section for section in sections if section.words]


@lru_cache(maxsize=5000)
def _wording(text: str) -> tuple[str, ...]:
    """Return a text's words without its numbers, which change when a list or the headings are reordered."""
    return tuple(word for word in words(text) if not word.isdigit())


def _key_terms(text: str) -> set[str]:
    return set(terms(text)) - FILLER - WEAK


def _shingles(wording: Sequence[str]) -> Iterator[tuple[str, ...]]:
    return zip(*(wording[start:] for start in range(_SHINGLE)), strict=False)


def parts(document: Document, result: Result) -> list[Subject]:
    """Return the subject that stays and those that can move, or nothing if none can."""
    if len(result.subjects) < 2:
        return []
    from total_recall_hook.sections.cuts import cut  # It loads the Markdown parser.

    try:
        found = cut(document, result.subjects)
    except BadFileError:  # A stored entry can be of a text that the parser refuses.
        return []
    return found if len(found) > 1 else []


def movable_sections(document: Document, reader: str, result: Result) -> list["SplitCandidate"]:
    """Return the sections that `split` would move. A message suggests that command only if there are some."""
    if len(result.subjects) < 2:
        return []
    from total_recall_hook.sections.candidates import SplitCandidates
    from total_recall_hook.sections.layout import Layout

    try:
        candidates = SplitCandidates(Layout(document))
    except BadFileError:
        return []
    if reader != LOCAL:
        return candidates.by_phrase(result.subjects)
    if result.advisory:  # The local reader's subjects are guesses in a language that it does not know.
        return []
    return candidates.by_heading(result.subjects, is_grab_bag=(result.confidence or 0) < Thresholds.fail)
