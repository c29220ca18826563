"""Snap a reader's subjects to whole blocks, so that each line has exactly one subject."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate, dropwhile, islice, pairwise
from pathlib import PurePosixPath

from total_recall_hook.markdown.blocks import Block
from total_recall_hook.markdown.document import Document
from total_recall_hook.markdown.parser import is_label
from total_recall_hook.sections.headings import roots
from total_recall_hook.text.subjects import Subject, characters

_ANCHOR = re.compile(r"\s*+<a\s[^<>]*+>\s*+(</a>)?\s*+", re.IGNORECASE)


@dataclass
class _BlockRun:
    """Blocks that must stay together, and the empty lines after them."""

    start: int
    end: int
    blocks: list[Block]
    owner: int | None = None
    """The position of its subject among the subjects."""

    @property
    def level(self) -> int:
        """The depth of the heading that opens it, or 0."""
        opening = islice((block for block in self.blocks if block.kind != "html"), 2)
        return next((block.level for block in opening if block.level), 0)

    @property
    def is_bare_heading(self) -> bool:
        return bool(self.blocks[-1].level)


def cut(document: Document, subjects: Sequence[Subject]) -> list[Subject]:
    """Return the subject that stays, then the others in file order. One left with no block is dropped.

    The title stays, so a subject that has no heading but the title must be the one that stays with it.
    """
    title = title_of(document.outline.blocks)
    runs = _runs(document, title)
    sizes = [len(line.strip()) for line in document.lines]
    _assign_owners(runs, subjects, document.lines)
    shares = _owned_sizes(runs, sizes)
    if not shares:
        return []
    has_introduction = title and len(runs) > 1 and _is_introduction(runs[0], runs[1])
    main = runs[0].owner
    if main is None or not title or runs[0].level or has_introduction:
        main = _main_subject(document, subjects, shares)
    _fill_gaps(runs, main)
    if has_introduction:
        runs[0].owner = main
    _place_bare_headings(runs, sizes)

    owners: dict[int, int | None] = dict.fromkeys(range(1, runs[0].start), main)
    for run in runs:
        owners |= dict.fromkeys(range(run.start, run.end + 1), run.owner)
    for frame in document.outline.frames:
        inside = [run.owner for run in runs if frame.start < run.start < frame.end]
        stays = main in inside or not inside or (title and frame.start < title.start)
        owners[frame.start] = owners[frame.end] = main if stays else inside[0]
    lines: dict[int | None, list[int]] = {main: []}
    for number, owner in owners.items():
        lines.setdefault(owner, []).append(number)
    return [Subject(subjects[owner or 0].phrase, ranges(numbers)) for owner, numbers in lines.items()]


def parents_left(document: Document, lines: Collection[int]) -> list[Block]:
    """Return the headings that have text of their own and a subsection in `lines`, but are not in it."""
    blocks = document.outline.blocks
    title = title_of(blocks)
    above: list[tuple[Block, bool]] = []
    left = set()
    for block, following in pairwise(blocks):
        if block.level and block is not title:
            above = [(heading, has_text) for heading, has_text in above if heading.level < block.level]
            if block.start in lines:
                left |= {heading for heading, has_text in above if has_text and heading.start not in lines}
            above.append((block, not following.level))
    return sorted(left, key=lambda heading: heading.start)


def ranges(numbers: Iterable[int]) -> tuple[tuple[int, int], ...]:
    """Return line numbers as sorted ranges that include both ends."""
    spans: list[tuple[int, int]] = []
    for number in sorted(numbers):
        start = spans.pop()[0] if spans and spans[-1][1] == number - 1 else number
        spans.append((start, number))
    return tuple(spans)


def numbers(subject: Subject) -> list[int]:
    return [number for start, end in subject.lines for number in range(start, end + 1)]


def title_of(blocks: Sequence[Block]) -> Block | None:
    """Return the title: the heading that opens the file, if it outranks all the others."""
    first = next((block for block in blocks if block.kind != "html"), None)
    if not first or not first.level or first.closes:
        return None
    others = [block.level for block in blocks if block.level and not block.closes and block is not first]
    return first if first.level < min(others, default=2) else None


def _runs(document: Document, title: Block | None) -> list[_BlockRun]:
    """Group the blocks below the title into runs."""
    open_tags = _open_tag_counts(document)
    framing = {line for frame in document.outline.frames for line in (frame.start, frame.end)}
    blocks = [block for block in document.outline.blocks if block.start not in framing]
    if title:  # Whatever shares a tag with the title stays with it.
        below = (block for block in blocks if block.start > title.start)
        blocks = list(dropwhile(lambda block: open_tags[block.start], below))
    runs: list[_BlockRun] = []
    for position, block in enumerate(blocks):
        end = blocks[position + 1].start - 1 if position + 1 < len(blocks) else len(document.lines)
        if runs and (open_tags[block.start] or _belong_together(runs[-1], block, document.lines)):
            runs[-1].end = end
            runs[-1].blocks.append(block)
        else:
            runs.append(_BlockRun(block.start, end, [block]))
    return runs


def _belong_together(run: _BlockRun, block: Block, lines: Sequence[str]) -> bool:
    before = run.blocks[-1]
    if block.start <= before.end:  # A tag that stands for a heading can share its line.
        return True
    if block.kind == "hr":  # At the top of a part it would read as front matter.
        return True
    if block.level:
        return before.start == before.end and bool(_ANCHOR.fullmatch(lines[before.start - 1]))
    introduces = is_label(before, lines) or (
        before.kind == "paragraph" and before.text.endswith((":", "\uff1a"))
    )
    return bool(before.level) or introduces or block.kind == "code"


def _open_tag_counts(document: Document) -> list[int]:
    """Return how many tags, such as `<details>`, are open at each line. Frames do not count."""
    steps = [0] * (len(document.lines) + 2)
    for element in set(document.outline.elements) - set(document.outline.frames):
        steps[element.start + 1] += 1
        steps[element.end + 1] -= 1
    return list(accumulate(steps))


def _assign_owners(runs: Sequence[_BlockRun], subjects: Sequence[Subject], lines: Sequence[str]) -> None:
    """Give each run to the subject that covers most of it. In a tie, the narrower subject wins."""
    best = [0] * len(runs)
    for owner, subject in sorted(enumerate(subjects), key=lambda pair: characters([pair[1]], lines)):
        covered = {n for start, end in subject.lines for n in range(max(start, 1), min(end, len(lines)) + 1)}
        for position, run in enumerate(runs):
            size = sum(len(lines[n - 1].strip()) for n in range(run.start, run.end + 1) if n in covered)
            if size > best[position] and not run.is_bare_heading:
                best[position], run.owner = size, owner


def _owned_sizes(runs: Iterable[_BlockRun], sizes: Sequence[int]) -> Counter[int]:
    shares: Counter[int] = Counter()
    for run in runs:
        if run.owner is not None:
            shares[run.owner] += sum(sizes[run.start - 1 : run.end])
    return shares


def _main_subject(document: Document, subjects: Sequence[Subject], shares: Counter[int]) -> int:
    """Return the subject that the file is named for, so that its name stays true, or the largest."""
    heading = next((block.text for block in document.outline.headings if block.level == 1), "")
    name = PurePosixPath(document.path).name.split(".")[0]
    named = roots(f"{heading} {name}")
    return max(shares, key=lambda owner: (len(named & roots(subjects[owner].phrase)), shares[owner]))


def _runs_under(runs: Sequence[_BlockRun], position: int) -> Sequence[_BlockRun]:
    """Return the runs under the heading at `position`."""
    following = range(position + 1, len(runs))
    end = next((n for n in following if 0 < runs[n].level <= runs[position].level), len(runs))
    return runs[position + 1 : end]


def _fill_gaps(runs: Sequence[_BlockRun], main: int) -> None:
    """Give each run with no subject to the text around it under the same heading, or else to `main`."""
    above: list[_BlockRun] = []
    previous = main
    for position, run in enumerate(runs):
        if run.level:
            above = [heading for heading in above if heading.level < run.level]
            nearby = (run, *_runs_under(runs, position), *reversed(above))
            previous = next((other.owner for other in nearby if other.owner is not None), main)
            above.append(run)
        if run.owner is None:
            run.owner = previous
        previous = run.owner


def _is_introduction(run: _BlockRun, following: _BlockRun) -> bool:
    """Return whether the run between the title and the first section is about the whole file."""
    prose = all(block.kind in ("paragraph", "quote", "html", "hr") for block in run.blocks)
    return prose and bool(following.level) and run.owner in (None, following.owner)


def _place_bare_headings(runs: Sequence[_BlockRun], sizes: Sequence[int]) -> None:
    """Put a heading with no text of its own with most of what is under it, or with the next."""
    for position in reversed(range(len(runs))):
        if runs[position].is_bare_heading:
            near = (
                _runs_under(runs, position)
                or runs[position + 1 : position + 2]
                or runs[position - 1 : position]
            )
            runs[position].owner = _owned_sizes(near, sizes).most_common(1)[0][0]
