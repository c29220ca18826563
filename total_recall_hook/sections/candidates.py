"""Find the text that clearly belongs in another file.

It needs no model, so that a finding's message can say what `split` would do.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

from total_recall_hook.markdown.links import Links
from total_recall_hook.markdown.mentions import is_file_name
from total_recall_hook.sections.cuts import cut, numbers
from total_recall_hook.sections.headings import (
    could_name_a_rule,
    is_urgent,
    joint_name,
    name_of,
    names_a_place,
    names_a_task,
    roots,
    sets_standards,
    subject_of,
    tasks_of,
    topic_of,
)
from total_recall_hook.sections.layout import Layout, Section, items
from total_recall_hook.text.subjects import Subject

_MIN_OWNED_SHARE = 0.7
"""A section moves if this share of it is on another subject."""
_MIN_CHARACTERS = 900
"""Less text is not worth a file, unless it is `_MIN_SHARE` of the whole."""
_MIN_SHARE = 0.08
_MAX_FROM_OVERVIEW = 6
_LONG_RULE = 12_000
_LONG_CHAPTER = 2000
_MIN_MENTIONS = 4
_DENSITY_RATIO = 6
"""A word is concentrated in a section if it is this many times as frequent there as elsewhere."""
_REMARK_LINES = 3
_LONG_LIST = 6
_MIN_ITEMS = 2
_MAX_HEADINGS = 200
_REFERS = re.compile(r"\b(?:see|above|below|section|earlier|later)\b|\xa7", re.IGNORECASE)
_CONTINUES = re.compile(r"\b(?:above(?! \d)|previous section|as before)\b", re.IGNORECASE)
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
        self._total_size = layout.size(layout.lines)

    def by_subject(self, subjects: Sequence[Subject], *, trusted: bool) -> list[SplitCandidate]:
        """Return the text on other subjects: whole sections if any can move, or else blocks and items.

        Subjects are `trusted` if each name can be relied on to fit all of its lines.
        """
        main, *others = cut(self._document, subjects) or subjects[:1]
        owners = {line: subject.phrase for subject in others for line in numbers(subject)}
        groups: dict[str, list[Section]] = {}
        for phrase, section in self._owned_sections(self._layout.chapters, owners):
            groups.setdefault(phrase, []).append(section)
        found = []
        if not trusted:
            named = (c for phrase, group in groups.items() for c in self._name_sections(phrase, group))
            found = list(
                filter(self._is_large_enough, _merge_related(c for c in named if subject_of(c.name)))
            )
        if found:
            found += self._long_chapters(main, found)
        else:  # Text with no heading of its own can move too.
            found = [
                self._by_blocks(other, groups.get(other.phrase, ()), trusted=trusted) for other in others
            ]
        if trusted or not groups:
            found += self._by_items(subjects, main, owners, trusted=trusted)
        return self._finalize(c for c in found if c.lines and not self._layout.broken_span(c.lines))

    def task_specific_sections(self, subjects: Sequence[Subject], *, english: bool) -> list[SplitCandidate]:
        """Return an overview's sections that are for one kind of task. It is meant to be broad otherwise."""
        title = roots(self._layout.title.text) if self._layout.title else set()
        main, *others = [set(numbers(subject)) for subject in cut(self._document, subjects)] or [set[int]()]

        def task_specific(sections: Sequence[Section], min_size: int = 0) -> Iterator[Section]:
            for section in sections[:_MAX_HEADINGS]:
                heading = section.heading.text
                if self._layout.size(section.lines) < min_size:
                    continue
                is_separate = names_a_task(heading) or (english and self._has_own_subject(section, others))
                if is_separate and not roots(name_of(heading)) & title:
                    if self.is_free(section):
                        yield section
                elif not sets_standards(heading):
                    yield from task_specific(section.children, _MIN_CHARACTERS)

        chapters = self._chapters(self._layout.chapters)[:_MAX_HEADINGS]
        sections = list(task_specific(chapters))
        names = [subject_of(section.heading.text) for section in sections if section in chapters]
        related = (c for c in chapters if any(name < tasks_of(c.heading.text) for name in names))
        sections += [section for section in related if section not in sections and self.is_free(section)]
        merged = _merge_related(map(self.of_section, sections))
        found = [c for c in merged if self._is_large_enough(c) and not self._is_a_remark(c)]
        found.sort(key=lambda candidate: -self._layout.size(candidate.lines))
        moved = {line for candidate in found for line in candidate.lines}
        if found and all(section.heading.start in moved for section in self._layout.chapters):
            found.remove(max(found, key=lambda candidate: self._layout.size(candidate.lines & main)))
        return self._finalize(found[:_MAX_FROM_OVERVIEW])

    def of_section(self, section: Section) -> SplitCandidate:
        """Return a section as a candidate that is named after its heading."""
        return SplitCandidate(name_of(section.heading.text), self._movable_lines([section]))

    def is_free(self, section: Section) -> bool:
        """Return whether a section can move, and nothing says that it should stay."""
        return self._can_leave(section) and not self._must_stay(section)

    def _can_leave(self, section: Section) -> bool:
        """Return whether a section has text, and would still work in another file."""
        lines = self._movable_lines([section])
        has_text = any(
            not block.level and block.start in lines for block in self._layout.within(section.lines)
        )
        is_bound = not lines.isdisjoint(self._import_lines) or _PLACEHOLDER.search(self._layout.text(lines))
        return has_text and not is_bound and not self._layout.broken_span(lines)

    def _must_stay(self, section: Section) -> bool:
        """Return whether a section is between markers, refers to others, or is for all work."""
        if any(section.start <= pair.end and pair.start <= section.end for pair in self._layout.markers):
            return True
        lines = [self._document.lines[n - 1] for n in section.lines if self._document.lines[n - 1].strip()]
        others = (s for s in self._layout.sections[:_MAX_HEADINGS] if s.start not in section.lines)
        opening = " ".join(lines[1:3])
        return bool(_CONTINUES.search(opening) or FOR_ALL_WORK.search(opening)) or refers_to(lines, others)

    def _movable_lines(self, sections: Iterable[Section]) -> frozenset[int]:
        return frozenset(line for section in sections for line in section.lines) - self._fixed_lines

    def _owned_sections(
        self, sections: Sequence[Section], owners: dict[int, str]
    ) -> Iterator[tuple[str, Section]]:
        """Yield the outermost sections that are mostly on one subject, with its phrase."""
        for section in sections:
            shares = Counter[str]()
            for line in section.lines:
                if line in owners:
                    shares[owners[line]] += self._layout.size([line])
            phrase, size = shares.most_common(1)[0] if shares else ("", 0)
            if size >= _MIN_OWNED_SHARE * self._layout.size(section.lines) and self._can_leave(section):
                yield phrase, section
            elif shares:
                yield from self._owned_sections(section.children, owners)

    def _long_chapters(self, main: Subject, found: Sequence[SplitCandidate]) -> list[SplitCandidate]:
        """Return more chapters of a very long file, of which the reader sets too few apart."""
        moved = {line for candidate in found for line in candidate.lines}
        if self._total_size - self._layout.size(moved) < _LONG_RULE:
            return []
        own = roots(f"{main.phrase} {self._layout.title.text if self._layout.title else ''}")
        return [
            self.of_section(section)
            for section in self._layout.chapters[:_MAX_HEADINGS]
            if self._layout.size(section.lines) >= _LONG_CHAPTER and moved.isdisjoint(section.lines)
            if could_name_a_rule(section.heading.text) and own.isdisjoint(subject_of(section.heading.text))
            if self.is_free(section)
        ]

    def _name_sections(self, phrase: str, group: Sequence[Section]) -> Iterator[SplitCandidate]:
        """Name a subject's sections by its phrase if that covers them, or else by heading."""
        covered: list[Section] = []
        for section in group:
            continues = covered and covered[-1].end + 1 == section.start  # "Examples" may follow its subject.
            if (subject_of(section.heading.text) or continues) and self._covers(phrase, section):
                covered.append(section)
        if len(covered) > 1:
            yield SplitCandidate(phrase, self._movable_lines(covered))
        rest = [section for section in group if len(covered) < 2 or section not in covered]
        pair = [section for section in rest if topic_of(section.heading.text)]
        is_pair = len(pair) == 2 and pair[0].end + 1 == pair[1].start
        both = joint_name(pair[0].heading.text, pair[1].heading.text) if is_pair else ""
        if both:
            rest = [section for section in rest if section not in pair]
            yield SplitCandidate(both, self._movable_lines(pair))
        for section in rest:
            candidate = self.of_section(section)
            is_nameless = section in covered and not subject_of(candidate.name)
            yield replace(candidate, name=phrase) if is_nameless else candidate

    def _covers(self, phrase: str, section: Section) -> bool:
        """Return whether the phrase's words are in the section's heading, or in a third of it."""
        wanted = subject_of(phrase)
        hits = sum(bool(wanted & self._line_roots[line - 1]) for line in section.lines)
        filled = sum(bool(self._document.lines[line - 1].strip()) for line in section.lines)
        return bool(wanted & roots(section.heading.text)) or (hits > 2 and 3 * hits >= filled)

    def _has_own_subject(self, section: Section, subjects: Iterable[set[int]]) -> bool:
        """Return whether the reader set a section apart, or its heading's words are concentrated in it."""
        if names_a_place(section.heading.text):
            return True
        tasks = tasks_of(section.heading.text)
        if tasks and any(not self._layout.size(lines ^ set(section.lines)) for lines in subjects):
            return True
        inside = Counter(root for line in section.lines for root in self._line_roots[line - 1])
        size = self._layout.size(section.lines)
        share = min(
            _MIN_OWNED_SHARE, _DENSITY_RATIO * size / (self._total_size + (_DENSITY_RATIO - 1) * size)
        )
        return any(inside[root] >= max(_MIN_MENTIONS, share * self._root_counts[root]) for root in tasks)

    def _by_blocks(self, subject: Subject, sections: Sequence[Section], *, trusted: bool) -> SplitCandidate:
        """Return a subject's blocks as they were cut, with each pair of markers made whole."""
        lines = set(numbers(subject)) | self._movable_lines(sections)
        for pair in self._layout.markers:
            if pair in self._layout.frames:
                continue
            inner = set(range(pair.start, pair.end + 1))
            goes = 2 * self._layout.size(inner & lines) > self._layout.size(inner)
            lines = lines | inner if goes else lines - inner
        whole = len(sections) == 1 and not self._layout.size(lines - set(sections[0].lines))
        name = name_of(sections[0].heading.text) if whole and not trusted else ""
        return SplitCandidate(
            name if subject_of(name) else subject.phrase, frozenset(lines - self._fixed_lines)
        )

    def _by_items(
        self, subjects: Sequence[Subject], main: Subject, moved: Collection[int], *, trusted: bool
    ) -> Iterator[SplitCandidate]:
        """Yield each other subject's items from the long lists and tables that stay."""
        rows = []
        for block in self._layout.blocks:
            is_numbered = self._document.lines[block.start - 1].lstrip()[:1].isdigit()
            if len(block.pieces) < _LONG_LIST or block.start in moved or is_numbered:
                continue  # Numbered steps have to stay together.
            if block.kind == "list":
                rows += items(block)
            elif block.kind == "table":
                rows += items(block)[1:]
        owners = {line: subject.phrase for subject in subjects for line in self._clipped(subject)}
        for subject in subjects:
            own = [row for row in rows if owners.get(row[0]) == subject.phrase]
            if not trusted:
                own = self._rows_about(subject.phrase, own)
            if subject.phrase != main.phrase and _MIN_ITEMS <= len(own) < len(rows):
                yield SplitCandidate(
                    subject.phrase, frozenset(n for row in own for n in row) - self._fixed_lines
                )

    def _rows_about(self, phrase: str, rows: Sequence[range]) -> list[range]:
        """Return the rows that have a word of the phrase, or all if those are in one run."""
        named = [row for row in rows if any(subject_of(phrase) & self._line_roots[line - 1] for line in row)]
        is_one_run = all(above.stop == below.start for above, below in pairwise(rows))
        return list(rows) if named and is_one_run else named

    def _clipped(self, subject: Subject) -> Iterator[int]:
        for start, end in subject.lines:
            yield from range(start, min(end, len(self._document.lines)) + 1)

    def _chapters(self, sections: Sequence[Section]) -> list[Section]:
        """Return the sections, with one that opens the file or is most of it replaced by its own."""
        first = next((block for block in self._layout.blocks if block.kind != "html"), None)
        found = []
        for section in sections:
            is_most = section.children and 3 * self._layout.size(section.lines) > 2 * self._total_size
            if not (is_most or (section.heading is first and section.heading.level == 1)):
                found.append(section)
            elif not is_urgent(section.heading.text):
                found += self._chapters(section.children)
        return found

    def _is_large_enough(self, candidate: SplitCandidate) -> bool:
        return self._layout.size(candidate.lines) >= min(_MIN_CHARACTERS, _MIN_SHARE * self._total_size)

    def _is_a_remark(self, candidate: SplitCandidate) -> bool:
        """Return whether a candidate is only a heading and a line or two."""
        lines = sum(bool(self._layout.size([line])) for line in candidate.lines)
        return lines <= _REMARK_LINES and self._layout.size(candidate.lines) < _MIN_CHARACTERS

    def _finalize(self, found: Iterable[SplitCandidate]) -> list[SplitCandidate]:
        """Return one candidate for each name, in file order, or none if no text would stay."""
        by_name: dict[str, SplitCandidate] = {}
        taken: set[int] = set()
        for candidate in found:
            if self._layout.size(candidate.lines) and taken.isdisjoint(candidate.lines):
                same = by_name.get(candidate.name.lower(), candidate)
                by_name[candidate.name.lower()] = replace(same, lines=same.lines | candidate.lines)
                taken |= candidate.lines
        stays = any(piece.start not in taken for block in self._layout.blocks for piece in block.pieces)
        return sorted(by_name.values(), key=lambda candidate: min(candidate.lines)) if stays else []

    @cached_property
    def _line_roots(self) -> list[set[str]]:
        return list(map(roots, self._document.lines))

    @cached_property
    def _root_counts(self) -> Counter[str]:
        return Counter(root for line in self._line_roots for root in line)

    @cached_property
    def _import_lines(self) -> set[int]:
        if "@" not in self._document.text:
            return set()
        found = (link for link in Links(self._document).links() if link.is_import)
        return {link.line for link in found if is_file_name(link.target.rpartition("/")[2])}

    @cached_property
    def _fixed_lines(self) -> set[int]:
        """The lines that never move: the file's own, the ends of frames, and blocks of imports."""
        lines = {*self._layout.fixed, *(n for frame in self._layout.frames for n in (frame.start, frame.end))}
        for block in filter(None, map(self._layout.block_at, self._import_lines)):
            if all(word.startswith("@") for word in block.text.split()):
                lines.update(range(block.start, block.end + 1))
        return lines


def _merge_related(found: Iterable[SplitCandidate]) -> list[SplitCandidate]:
    """Merge candidates by name, so that "Access control" takes in "Advanced access control"."""
    groups: list[SplitCandidate] = []
    for candidate in sorted(found, key=lambda c: len(subject_of(c.name)))[:_MAX_HEADINGS]:
        own = subject_of(candidate.name)
        related = next((n for n, group in enumerate(groups) if subject_of(group.name) <= own), None)
        if related is None:
            groups.append(candidate)
        else:
            groups[related] = replace(groups[related], lines=groups[related].lines | candidate.lines)
    return groups


def refers_to(lines: Iterable[str], sections: Iterable[Section]) -> bool:
    """Return whether the prose names one of the sections. A link can be repaired, so it does not count."""
    referring = "\n".join(line for line in lines if _REFERS.search(line) and "](" not in line)
    if not referring:
        return False
    names = (name_of(section.heading.text) for section in sections)
    return any(
        re.search(rf"(?<![\w/.-]){re.escape(name)}(?![\w/-])", referring) for name in names if len(name) > 3
    )
