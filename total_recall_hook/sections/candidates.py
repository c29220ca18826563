"""Find the sections that clearly belong in another file.

It needs no model, so that a finding's message can say what `split` would do.
"""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from total_recall_hook.config.settings import Kind
from total_recall_hook.markdown.links import Links
from total_recall_hook.markdown.mentions import is_file_name
from total_recall_hook.sections.cuts import cut
from total_recall_hook.sections.headings import is_numbered, is_urgent, name_of, roots, topic_of
from total_recall_hook.sections.layout import Layout, Section
from total_recall_hook.sections.references import References
from total_recall_hook.text.subjects import Subject, numbers

_MOST = 0.7
"""This share of a section decides its subject, and this share of a subject decides its section."""
_MIN_SHARE = 0.3
"""A chapter can leave a rule if it is this share of the whole."""
_MIN_SHARE_OF_MANY, _MIN_CHARACTERS = 0.08, 800
"""Either is enough in a file that has many subjects: an overview, or a grab bag that fails."""
_MAX_ECHO = 1 / 3
"""A chapter is a side of the file's own subject if so much of it is lines that name that subject."""
_MAX_TITLE_WORDS = 7
"""A longer heading is a sentence, and makes a poor name for a file."""
_MAX_HEADINGS = 200
_PLACEHOLDER = re.compile(r"\$ARGUMENTS|\$\{CLAUDE_|(?<!\S)!`")
"""Claude Code fills these in only within a skill or a command, so a section that has one cannot leave.

`split.obstacles` has a wider list, which applies only when text leaves or enters a skill.
"""
FOR_ALL_WORK = re.compile(
    r"\b(?:at all times|whenever you (?:make|change|write|edit)|before (?:committing|you commit|every commit)"
    r"|(?:any|every|all)(?: new)?(?: code)? (?:changes?|tasks?|work|features?|code))\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class SplitCandidate:
    """Lines that could move to a file of their own, and a name for them."""

    name: str
    lines: frozenset[int]


class SplitCandidates:
    def __init__(self, layout: Layout) -> None:
        self._layout, self._document = layout, layout.document
        self._references = References(layout)
        self._chapters = layout.chapters[:_MAX_HEADINGS]

    def by_phrase(self, subjects: Sequence[Subject]) -> list[SplitCandidate]:
        """Return the sections of each other subject, for a reader whose phrases can serve as titles."""
        found = []
        for subject in cut(self._document, subjects)[1:]:
            sections = self._sections_within(self._layout.chapters, set(numbers(subject)))
            lines = self._movable_lines(sections)
            if self._can_leave(lines):
                found.append(SplitCandidate(subject.phrase, lines))
        return self._unless_all(found)

    def by_heading(self, subjects: Sequence[Subject], *, is_grab_bag: bool) -> list[SplitCandidate]:
        """Return the chapters that are each a whole subject, and whose headings say so."""
        size = self._layout.size(self._layout.lines)
        if is_grab_bag or self._document.kind is Kind.OVERVIEW:
            min_size = min(_MIN_CHARACTERS, _MIN_SHARE_OF_MANY * size)
        else:  # An owner would rather keep a small aside than have one more file with the same scope.
            min_size = _MIN_SHARE * size
        found = []
        for subject in cut(self._document, subjects)[1:]:
            lines = set(numbers(subject))
            own = [chapter for chapter in self._chapters if self._share(chapter.lines, lines) >= _MOST]
            for chapter in own:
                # The reader may put several subjects of a grab bag together. Elsewhere they are really one.
                is_whole = is_grab_bag or self._is_whole_subject(chapter, lines, own)
                is_long = self._layout.size(chapter.lines) >= min_size
                if is_whole and is_long and self._has_own_topic(chapter) and self.is_free(chapter):
                    found.append(self.of_section(chapter))
        return self._unless_all(found)

    def of_section(self, section: Section) -> SplitCandidate:
        """Return a section as a candidate that is named after its heading."""
        return SplitCandidate(name_of(section.heading.text), self._movable_lines([section]))

    def is_free(self, section: Section) -> bool:
        """Return whether a section would work in another file, and nothing says that it should stay."""
        if any(section.start <= pair.end and pair.start <= section.end for pair in self._layout.markers):
            return False
        lines = self._movable_lines([section])
        text = self._layout.text(lines)
        opening = " ".join([line for line in text.split("\n") if line.strip()][1:3])
        is_bound = not lines.isdisjoint(self._import_lines) or _PLACEHOLDER.search(text)
        return not is_bound and not FOR_ALL_WORK.search(opening) and self._can_leave(lines)

    def _can_leave(self, lines: frozenset[int]) -> bool:
        """Return whether the lines have text, and a cut would break no block and no reference."""
        has_text = any(not block.level and block.start in lines for block in self._layout.blocks)
        return has_text and not self._layout.broken_span(lines) and not self._references.cross(lines)

    def _is_whole_subject(self, chapter: Section, subject: set[int], own: Sequence[Section]) -> bool:
        """Return whether a chapter has most of a subject that is neither the next one's nor the file's."""
        is_continued = any(other.start == chapter.end + 1 for other in own)
        echoes = {n for n in chapter.lines if self._layout.own_subject & roots(self._document.lines[n - 1])}
        is_a_side = self._share(chapter.lines, echoes) >= _MAX_ECHO
        return not is_continued and not is_a_side and self._share(subject, chapter.lines) >= _MOST

    def _has_own_topic(self, chapter: Section) -> bool:
        """Return whether a heading names a topic that neither the file nor another chapter is named for."""
        heading, topic = chapter.heading.text, topic_of(chapter.heading.text)
        is_sentence = len(name_of(heading).split()) > _MAX_TITLE_WORDS
        described = roots(self._document.outline.front_matter.text("description") or "")
        if not topic or topic & (self._layout.own_subject | described) or is_sentence or is_numbered(heading):
            return False
        if self._document.kind is Kind.OVERVIEW and is_urgent(heading):
            return False
        return all(
            other is chapter or topic.isdisjoint(roots(other.heading.text)) for other in self._chapters
        )

    def _sections_within(self, sections: Sequence[Section], lines: Collection[int]) -> Iterator[Section]:
        """Yield the outermost sections that are mostly on these lines."""
        for section in sections:
            if self._share(section.lines, lines) >= _MOST:
                yield section
            else:
                yield from self._sections_within(section.children, lines)

    def _share(self, lines: Collection[int], within: Collection[int]) -> float:
        return self._layout.size(n for n in lines if n in within) / (self._layout.size(lines) or 1)

    def _movable_lines(self, sections: Iterable[Section]) -> frozenset[int]:
        return frozenset(line for section in sections for line in section.lines) - self._fixed_lines

    def _unless_all(self, found: Sequence[SplitCandidate]) -> list[SplitCandidate]:
        """Return the candidates in file order, or none if they overlap or no text would stay."""
        taken = {line for candidate in found for line in candidate.lines}
        stays = any(not block.level and block.start not in taken for block in self._layout.blocks)
        is_disjoint = len(taken) == sum(len(candidate.lines) for candidate in found)
        return sorted(found, key=lambda candidate: min(candidate.lines)) if stays and is_disjoint else []

    @cached_property
    def _import_lines(self) -> set[int]:
        if "@" not in self._document.text:
            return set()
        found = (link for link in Links(self._document).links() if link.is_import)
        return {link.line for link in found if is_file_name(link.target.rpartition("/")[2])}

    @cached_property
    def _fixed_lines(self) -> set[int]:
        """The lines that never move: the file's own, the ends of frames, and blocks of imports."""
        lines = self._layout.fixed | self._layout.frame_lines
        for block in filter(None, map(self._layout.block_at, self._import_lines)):
            if all(word.startswith("@") for word in block.text.split()):
                lines.update(range(block.start, block.end + 1))
        return lines
