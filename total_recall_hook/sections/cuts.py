"""Snap a reader's subjects to whole blocks, so that each line has exactly one subject."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from total_recall_hook.markdown.blocks import Block
from total_recall_hook.markdown.document import Document
from total_recall_hook.markdown.parser import is_label
from total_recall_hook.sections.headings import roots
from total_recall_hook.sections.layout import Layout
from total_recall_hook.text.subjects import Subject, characters, ranges


def cut(document: Document, subjects: Sequence[Subject]) -> list[Subject]:
    """Return the subject that stays, then the others in file order. One left with no block is dropped.

    Each run of blocks goes to the subject that covers most of its text. A run that none covers, such as a
    bare heading, goes with most of the section around it, or else stays.
    """
    layout = Layout(document)
    narrowest_first = sorted(subjects, key=lambda subject: characters([subject], document.lines))
    claims = {subject: _claimed_text(layout, subject) for subject in narrowest_first}

    def owner_of(lines: range) -> Subject | None:
        """In a tie, the narrower subject wins."""
        sizes = {subject: layout.size(claimed.intersection(lines)) for subject, claimed in claims.items()}
        return max(filter(sizes.get, sizes), key=sizes.__getitem__, default=None)

    runs = {run: owner_of(run) for run in _runs(layout)}
    if not any(runs.values()):
        return []
    first = next(iter(runs))
    main = runs[first]  # The title stays, and so does a subject that has no other heading.
    if _has_introduction(layout, runs):
        main = runs[first] = _main_subject(layout, runs)
    elif not (main and layout.title) or _has_heading(layout, first):
        main = _main_subject(layout, runs)
    around: dict[int, Subject] = {}
    for section in layout.sections:
        if owner := owner_of(section.lines):
            around |= dict.fromkeys(section.lines, owner)
    owners = dict.fromkeys(layout.lines, main)
    for run, owner in runs.items():
        owners |= dict.fromkeys(run, owner or around.get(layout.within(run)[-1].start, main))
    owners |= dict.fromkeys(layout.frame_lines, main)
    lines: dict[Subject, list[int]] = {main: []}
    for number, owner in owners.items():
        lines.setdefault(owner, []).append(number)
    return [Subject(owner.phrase, ranges(numbers)) for owner, numbers in lines.items()]


def _claimed_text(layout: Layout, subject: Subject) -> set[int]:
    """Return a subject's lines, less the headings and any that the file does not have."""
    lines = {line for start, end in subject.lines for line in layout.lines[max(start, 1) - 1 : end]}
    return lines - {heading.start for heading in layout.document.outline.headings}


def _runs(layout: Layout) -> list[range]:
    """Return the lines of each run of blocks that must stay together, below the title."""
    top = layout.title.start if layout.title else 0
    blocks = [block for block in layout.blocks if block.start > top and block.start not in layout.frame_lines]
    free = [block.start for block in blocks if not layout.is_tied(block.start)]
    breaks = {block.start for above, block in pairwise(blocks) if not _follows_on(layout, above, block)}
    starts = {*free[:1], *breaks.intersection(free)}
    for section in layout.sections:  # A heading goes with the comments and tags that introduce it.
        if section.start < section.heading.start and section.start in starts:
            starts.difference_update(range(section.start + 1, section.heading.start + 1))
    return [range(start, stop) for start, stop in pairwise([*sorted(starts), layout.lines.stop])]


def _follows_on(layout: Layout, above: Block, block: Block) -> bool:
    if block.level:  # A heading with nothing under it goes with the next.
        return block.level <= above.level
    ends_in_colon = above.kind == "paragraph" and above.text.endswith((":", "\uff1a"))
    introduces = bool(above.level) or ends_in_colon or is_label(above, layout.document.lines)
    # At the top of a part, a horizontal rule would read as front matter.
    return introduces or block.kind in ("code", "hr")


def _has_introduction(layout: Layout, runs: dict[range, Subject | None]) -> bool:
    """Return whether the run between the title and the first section is about the whole file."""
    if not layout.title or len(runs) < 2:
        return False
    first, second, *_ = runs
    is_prose = all(block.kind in ("paragraph", "quote", "html", "hr") for block in layout.within(first))
    return is_prose and _has_heading(layout, second) and runs[first] in (None, runs[second])


def _has_heading(layout: Layout, run: range) -> bool:
    return any(block.level for block in layout.within(run))


def _main_subject(layout: Layout, runs: dict[range, Subject | None]) -> Subject:
    """Return the subject that the file is named for, so that its name stays true, or else the largest."""
    sizes: Counter[Subject] = Counter()
    for run, owner in runs.items():
        if owner:
            sizes[owner] += layout.size(run)
    return max(sizes, key=lambda subject: (len(layout.own_subject & roots(subject.phrase)), sizes[subject]))
