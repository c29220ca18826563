"""What clearly belongs elsewhere. It takes no model, so that a message can tell what `split` will do."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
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
    occasion_of,
    roots,
    sets_standards,
    subject_of,
    topic_of,
)
from total_recall_hook.sections.layout import Layout, Section, items
from total_recall_hook.text.subjects import Subject

_CLEARLY = 0.7
"""The share of a section that has to be on another subject."""
_WORTH_A_FILE = 900
"""Characters. In a short file, `_SHARE` of it will do."""
_SHARE = 0.08
_MOST_FROM_OVERVIEW = 6
_LONG_RULE, _LONG_CHAPTER = 12_000, 2000
_DWELLS = 4
_DENSER = 6
"""How many times more often than the rest of the file a section has a word that it dwells on."""
_REMARK = 3
_LONG_LIST = 6
_FEWEST_ITEMS = 2
_MOST_HEADINGS = 200
_REFERS = re.compile(r"\b(?:see|above|below|section|earlier|later)\b|\xa7", re.IGNORECASE)
_GOES_ON = re.compile(r"\b(?:above(?! \d)|previous section|as before)\b", re.IGNORECASE)
_EXPANDED = re.compile(r"\$ARGUMENTS|\$\{CLAUDE_|(?<!\S)!`")
"""What Claude Code fills in within a skill or command, and nowhere else."""
FOR_ALL_WORK = re.compile(
    r"\b(?:at all times|whenever you (?:make|change|write|edit)|before (?:committing|you commit|every commit)"
    r"|(?:any|every|all)(?: new)?(?: code)? (?:changes?|tasks?|work|features?|code))\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Departure:
    name: str
    lines: frozenset[int]


class Departures:
    def __init__(self, layout: Layout) -> None:
        self._layout, self._document = layout, layout.document
        self._whole = layout.size(layout.lines)

    def by_subject(self, subjects: Sequence[Subject], *, trusted: bool) -> list[Departure]:
        """Whole sections if any will go, or else blocks and items. A `trusted` name fits all its lines."""
        main, *others = cut(self._document, subjects) or subjects[:1]
        owners = {line: subject.phrase for subject in others for line in numbers(subject)}
        groups: dict[str, list[Section]] = {}
        for phrase, section in self._owned(self._layout.chapters, owners):
            groups.setdefault(phrase, []).append(section)
        named = (d for phrase, group in groups.items() for d in self._named(phrase, group))
        found = list(filter(self._is_worth, _with_kin(d for d in named if subject_of(d.name))))
        if found and not trusted:
            found += self._overlooked(main, found)
        if trusted or not found:  # Text under no heading of its own goes too.
            found = [
                self._loose(subject, groups.get(subject.phrase, ()), trusted=trusted) for subject in others
            ]
        if trusted or not groups:
            found += self._items(subjects, main, owners.keys(), trusted=trusted)
        return self._joined(d for d in found if d.lines and not self._layout.torn(d.lines))

    def by_occasion(self, subjects: Sequence[Subject], *, english: bool) -> list[Departure]:
        """An overview is broad on purpose, so only a section that is for one kind of task leaves it."""
        title = roots(self._layout.title.text) if self._layout.title else set()
        main, *others = [set(numbers(subject)) for subject in cut(self._document, subjects)] or [set[int]()]

        def occasional(sections: Sequence[Section], least: int = 0) -> Iterator[Section]:
            for section in sections[:_MOST_HEADINGS]:
                heading = section.heading.text
                if self._layout.size(section.lines) < least:
                    continue
                is_apart = names_a_task(heading) or (english and self._has_own_subject(section, others))
                if is_apart and not roots(name_of(heading)) & title:
                    yield from [section] if self.is_free(section) else ()
                elif not sets_standards(heading):
                    yield from occasional(section.children, _WORTH_A_FILE)

        chapters = self._chapters(self._layout.chapters)[:_MOST_HEADINGS]
        sections = list(occasional(chapters))
        names = [subject_of(section.heading.text) for section in sections if section in chapters]
        kin = (c for c in chapters if any(name < occasion_of(c.heading.text) for name in names))
        sections += [section for section in kin if section not in sections and self.is_free(section)]
        each = (Departure(name_of(section.heading.text), self.lines_of([section])) for section in sections)
        found = [d for d in _with_kin(each) if self._is_worth(d) and not self._is_a_remark(d)]
        found.sort(key=lambda departure: -self._layout.size(departure.lines))
        gone = {line for departure in found for line in departure.lines}
        if found and all(section.heading.start in gone for section in self._layout.chapters):
            found.remove(max(found, key=lambda departure: self._layout.size(departure.lines & main)))
        return self._joined(found[:_MOST_FROM_OVERVIEW])

    def can_leave(self, section: Section) -> bool:
        lines = self.lines_of([section])
        has_text = any(
            not block.level and block.start in lines for block in self._layout.within(section.lines)
        )
        is_bound = not lines.isdisjoint(self._imports) or _EXPANDED.search(self._layout.text(lines))
        return has_text and not is_bound and not self._layout.torn(lines)

    def is_free(self, section: Section) -> bool:
        return self.can_leave(section) and not self._is_tied(section)

    def _is_tied(self, section: Section) -> bool:
        """Whether another tool keeps it in place, it leans on the text around it, or it is for all work."""
        if any(section.start <= pair.end and pair.start <= section.end for pair in self._layout.markers):
            return True
        lines = [self._document.lines[n - 1] for n in section.lines if self._document.lines[n - 1].strip()]
        others = (s for s in self._layout.sections[:_MOST_HEADINGS] if s.start not in section.lines)
        opening = " ".join(lines[1:3])
        return bool(_GOES_ON.search(opening) or FOR_ALL_WORK.search(opening)) or refers_to(lines, others)

    def lines_of(self, sections: Iterable[Section]) -> frozenset[int]:
        return frozenset(line for section in sections for line in section.lines) - self._staying

    def _owned(self, sections: Sequence[Section], owners: dict[int, str]) -> Iterator[tuple[str, Section]]:
        for section in sections:
            shares = Counter[str]()
            for line in filter(owners.__contains__, section.lines):
                shares[owners[line]] += self._layout.size([line])
            phrase, size = shares.most_common(1)[0] if shares else ("", 0)
            if size >= _CLEARLY * self._layout.size(section.lines) and self.can_leave(section):
                yield phrase, section
            elif shares:
                yield from self._owned(section.children, owners)

    def _overlooked(self, main: Subject, found: Sequence[Departure]) -> list[Departure]:
        """The reader sets apart only what is most out of place, which is too little in a very long file."""
        gone = {line for departure in found for line in departure.lines}
        if self._whole - self._layout.size(gone) < _LONG_RULE:
            return []
        own = roots(f"{main.phrase} {self._layout.title.text if self._layout.title else ''}")
        return [
            Departure(name_of(section.heading.text), self.lines_of([section]))
            for section in self._layout.chapters[:_MOST_HEADINGS]
            if self._layout.size(section.lines) >= _LONG_CHAPTER and gone.isdisjoint(section.lines)
            if could_name_a_rule(section.heading.text) and own.isdisjoint(subject_of(section.heading.text))
            if self.is_free(section)
        ]

    def _named(self, phrase: str, group: Sequence[Section]) -> Iterator[Departure]:
        """A section that the subject's name does not cover goes under its own."""
        covered: list[Section] = []
        for section in group:
            goes_on = covered and covered[-1].end + 1 == section.start  # As "Examples" may.
            if (subject_of(section.heading.text) or goes_on) and self._covers(phrase, section):
                covered.append(section)
        if len(covered) > 1:
            yield Departure(phrase, self.lines_of(covered))
        rest = [section for section in group if len(covered) < 2 or section not in covered]
        pair = [section for section in rest if topic_of(section.heading.text)]
        is_pair = len(pair) == 2 and pair[0].end + 1 == pair[1].start
        if is_pair and (both := joint_name(pair[0].heading.text, pair[1].heading.text)):
            rest = [section for section in rest if section not in pair]
            yield Departure(both, self.lines_of(pair))
        for section in rest:
            name = name_of(section.heading.text)
            yield Departure(
                phrase if section in covered and not subject_of(name) else name, self.lines_of([section])
            )

    def _covers(self, phrase: str, section: Section) -> bool:
        wanted = subject_of(phrase)
        hits = sum(bool(wanted & self._roots[line - 1]) for line in section.lines)
        filled = sum(bool(self._document.lines[line - 1].strip()) for line in section.lines)
        return bool(wanted & roots(section.heading.text)) or (hits > 2 and 3 * hits >= filled)

    def _has_own_subject(self, section: Section, subjects: Iterable[set[int]]) -> bool:
        """Whether the reader set it apart, or it dwells on what its heading names and the rest does not."""
        occasion = occasion_of(section.heading.text)
        inside = Counter(root for line in section.lines for root in self._roots[line - 1])
        if names_a_place(section.heading.text) or (
            occasion and any(not self._layout.size(lines ^ set(section.lines)) for lines in subjects)
        ):
            return True
        size = self._layout.size(section.lines)
        clearly = min(_CLEARLY, _DENSER * size / (self._whole + (_DENSER - 1) * size))
        return any(inside[root] >= max(_DWELLS, clearly * self._uses[root]) for root in occasion)

    def _loose(self, subject: Subject, sections: Sequence[Section], *, trusted: bool) -> Departure:
        """As the blocks were cut, with each pair of markers made whole."""
        lines = set(numbers(subject)) | self.lines_of(sections)
        for pair in (pair for pair in self._layout.markers if pair not in self._layout.frames):
            inner = set(range(pair.start, pair.end + 1))
            goes = 2 * self._layout.size(inner & lines) > self._layout.size(inner)
            lines = lines | inner if goes else lines - inner
        whole = len(sections) == 1 and not self._layout.size(lines - set(sections[0].lines))
        name = name_of(sections[0].heading.text) if whole and not trusted else ""
        return Departure(name if subject_of(name) else subject.phrase, frozenset(lines - self._staying))

    def _items(
        self, subjects: Sequence[Subject], main: Subject, gone: Iterable[int], *, trusted: bool
    ) -> Iterator[Departure]:
        """From the long lists and tables that stay. Numbered steps are one text."""
        taken = set(gone)
        rows = [
            lines
            for block in self._layout.blocks
            if block.kind in ("list", "table")
            and len(block.pieces) >= _LONG_LIST
            and block.start not in taken
            if not self._document.lines[block.start - 1].lstrip()[:1].isdigit()
            for lines in items(block)[block.kind == "table" :]
        ]
        owners = {line: subject.phrase for subject in subjects for line in self._clipped(subject)}
        for subject in (subject for subject in subjects if subject.phrase != main.phrase):
            own = [lines for lines in rows if owners.get(lines[0]) == subject.phrase]
            own = own if trusted else self._about(subject.phrase, own)
            if _FEWEST_ITEMS <= len(own) < len(rows):
                yield Departure(subject.phrase, frozenset(n for lines in own for n in lines) - self._staying)

    def _about(self, phrase: str, rows: Sequence[range]) -> list[range]:
        """Of items that lie apart, only those that have a word of the name."""
        named = [row for row in rows if any(subject_of(phrase) & self._roots[line - 1] for line in row)]
        is_one_run = all(above.stop == below.start for above, below in pairwise(rows))
        return list(rows) if named and is_one_run else named

    def _clipped(self, subject: Subject) -> Iterator[int]:
        for start, end in subject.lines:
            yield from range(start, min(end, len(self._document.lines)) + 1)

    def _chapters(self, sections: Sequence[Section]) -> list[Section]:
        """A section that opens the file, or is most of it, stands for the file."""
        first = next((block for block in self._layout.blocks if block.kind != "html"), None)
        found = []
        for section in sections:
            is_most = section.children and 3 * self._layout.size(section.lines) > 2 * self._whole
            if not (is_most or (section.heading is first and section.heading.level == 1)):
                found.append(section)
            elif not is_urgent(section.heading.text):
                found += self._chapters(section.children)
        return found

    def _is_worth(self, departure: Departure) -> bool:
        return self._layout.size(departure.lines) >= min(_WORTH_A_FILE, _SHARE * self._whole)

    def _is_a_remark(self, departure: Departure) -> bool:
        """A heading and a line or two."""
        lines = sum(bool(self._layout.size([line])) for line in departure.lines)
        return lines <= _REMARK and self._layout.size(departure.lines) < _WORTH_A_FILE

    def _joined(self, found: Iterable[Departure]) -> list[Departure]:
        """One for each name, in the order of the file. No line is in two, and some text stays."""
        by_name: dict[str, Departure] = {}
        taken: set[int] = set()
        for departure in found:
            if self._layout.size(departure.lines) and taken.isdisjoint(departure.lines):
                same = by_name.get(departure.name.lower(), departure)
                by_name[departure.name.lower()] = replace(same, lines=same.lines | departure.lines)
                taken |= departure.lines
        stays = any(piece.start not in taken for block in self._layout.blocks for piece in block.pieces)
        return sorted(by_name.values(), key=lambda departure: min(departure.lines)) if stays else []

    @cached_property
    def _roots(self) -> list[set[str]]:
        return list(map(roots, self._document.lines))

    @cached_property
    def _uses(self) -> Counter[str]:
        return Counter(root for line in self._roots for root in line)

    @cached_property
    def _imports(self) -> set[int]:
        if "@" not in self._document.text:
            return set()
        found = (link for link in Links(self._document).links() if link.is_import)
        return {link.line for link in found if is_file_name(link.target.rpartition("/")[2])}

    @cached_property
    def _staying(self) -> set[int]:
        """With the ends of frames, and each block that holds imports and nothing else."""
        lines = {*self._layout.fixed, *(n for frame in self._layout.frames for n in (frame.start, frame.end))}
        for block in filter(None, map(self._layout.block_at, self._imports)):
            if all(word.startswith("@") for word in block.text.split()):
                lines.update(range(block.start, block.end + 1))
        return lines


def _with_kin(found: Iterable[Departure]) -> list[Departure]:
    """A name such as "Access control" takes in "Advanced access control"."""
    groups: list[Departure] = []
    for departure in sorted(found, key=lambda d: len(subject_of(d.name)))[:_MOST_HEADINGS]:
        own = subject_of(departure.name)
        kin = next((n for n, group in enumerate(groups) if subject_of(group.name) <= own), None)
        if kin is None:
            groups.append(departure)
        else:
            groups[kin] = replace(groups[kin], lines=groups[kin].lines | departure.lines)
    return groups


def refers_to(lines: Iterable[str], sections: Iterable[Section]) -> bool:
    """Whether the prose sends its reader to one of them by name. A link can be mended, and does not count."""
    pointing = "\n".join(line for line in lines if _REFERS.search(line) and "](" not in line)
    names = (name_of(section.heading.text) for section in sections if pointing)
    return any(
        re.search(rf"(?<![\w/.-]){re.escape(name)}(?![\w/-])", pointing) for name in names if len(name) > 3
    )
