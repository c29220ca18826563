"""What the original has in the place of a part."""

from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from total_recall_hook.markdown.pointers import is_pointer
from total_recall_hook.sections.departures import refers_to
from total_recall_hook.sections.headings import is_numbered, name_of, subject_of
from total_recall_hook.sections.layout import Layout, Section
from total_recall_hook.split.moves import Move
from total_recall_hook.split.places import Route
from total_recall_hook.split.relink import import_of, link_to
from total_recall_hook.split.wording import contents, opening, outermost, when_to_read


class Pointer(NamedTuple):
    text: str
    line: int
    """Where the text was."""
    section: Section | None = None
    """Its heading stays above the pointer, so that numbering and what refers to it still hold."""
    rules: range = range(0)
    """The lines of the rules that part it from the next section, which stay below it."""


def pointers(layout: Layout, move: Move, route: Route) -> Iterator[Pointer]:
    original, block = layout.document.path, layout.block_at(min(move.lines))
    place = block.end + 1 if block and block.kind in ("list", "table") else min(move.lines)
    if route == "import":
        yield Pointer(import_of(original, move.path), place)
        return
    link, text, first = link_to(original, move.path), layout.text(move.lines), opening(layout, move.lines)
    if route == "pointer" and not first:
        yield Pointer(f"{when_to_read(move, move.title, text)}, read {link}.", place)
    found: list[Pointer] = []
    for section in outermost(layout, move.lines):
        heading, rules = section.heading.text, _closing_rules(layout, section)
        is_other = subject_of(heading) and not subject_of(move.title) <= subject_of(heading)
        if route == "pointer" and (section is first or is_other):
            topic = name_of(heading) if is_other else move.title
            sentences = f"{when_to_read(move, topic, text)}, read {link}.{contents(layout, section, topic)}"
            found.append(Pointer(sentences, section.start, section, rules))
        elif _is_named(layout, section):
            found.append(Pointer(f"See {link}.", section.start, section, rules))
        elif found and found[-1].rules.stop == section.start:  # One pointer stands for both.
            found[-1] = found[-1]._replace(rules=rules)
        elif rules or _follows_last_rule(layout, section):
            found.append(Pointer(f"See {link}.", section.start, section, rules))
    yield from found


def has_only_pointers(layout: Layout, move: Move) -> bool:
    """Return whether the move has nothing else under its headings."""
    blocks = layout.within(range(min(move.lines), max(move.lines) + 1))
    texts = [b for b in blocks if b.start in move.lines and not b.level and b.kind != "hr"]
    return bool(texts) and all(is_pointer(layout.document, block) for block in texts)


def _closing_rules(layout: Layout, section: Section) -> range:
    rules = list(takewhile(lambda block: block.kind == "hr", reversed(layout.within(section.lines))))
    return range(rules[-1].start if rules else section.end + 1, section.end + 1)


def _follows_last_rule(layout: Layout, section: Section) -> bool:
    above = layout.within(range(1, section.start))[-1:]
    return section.end == len(layout.lines) and any(block.kind == "hr" for block in above)


def _is_named(layout: Layout, section: Section) -> bool:
    """Whether its going would leave a gap in the numbers, or prose that refers to nothing."""
    staying = (line for n, line in enumerate(layout.document.lines, 1) if n not in section.lines)
    return is_numbered(section.heading.text) or refers_to(staying, [section])
