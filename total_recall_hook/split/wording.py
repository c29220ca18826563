"""The few words that a split writes itself: titles and pointers."""

import posixpath
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from total_recall_hook.sections.headings import (
    is_how_to,
    is_numbered,
    name_of,
    roots,
    subject_of,
    topic_of,
    unnumbered,
)
from total_recall_hook.sections.layout import Layout, Section
from total_recall_hook.split.moves import Move
from total_recall_hook.text.vocabulary import TECHNOLOGIES

_WORD = re.compile(r"[^\W\d_][\w+#]*")
_MID_SENTENCE = re.compile(r"(?<=[a-z,] )[^\W\d_][\w+#]*")
_MARKUP = re.compile(r"[\\`*\[\]<]|(?<![^\W_])_|_(?![^\W_])")
_OCCASIONS = {
    "Before you write, change or run tests": "writing running tests",
    "Before you prepare a release": "releasing publishing versioning",
    "Before you write a commit message": "commit messages",
    "Before you open a pull request": "pull requests pr",
    "When something fails": "troubleshooting debugging",
    "When you work on the frontend": "frontend",
    "When you work on the backend": "backend",
}
"""For a heading that has no other topic than these words."""
_SHORT, _MOST_LISTED = 5, 6


def outermost(layout: Layout, lines: frozenset[int]) -> list[Section]:
    """The sections whose headings are among the lines, less those within another of them."""
    found: list[Section] = []
    for section in layout.sections:
        if section.heading.start in lines and not (found and section.start <= found[-1].end):
            found.append(section)
    return found


def opening(layout: Layout, lines: frozenset[int]) -> Section | None:
    """The section that they begin with, if they do not begin with loose text."""
    first = next(iter(outermost(layout, lines)), None)
    above = layout.within(range(min(lines), first.heading.start)) if first else ()
    return None if any(block.start in lines and block.kind != "html" for block in above) else first


def titled(layout: Layout, move: Move) -> Move:
    """The title is the one that was given, or else its only heading, its name, or its first heading."""
    first, name = opening(layout, move.lines), move.name or _name_in(move.path)
    is_alone = first and all(line in first.lines for line in move.lines if layout.size([line]))
    is_named = first and (not name or (is_alone and subject_of(first.heading.text)))
    if first and (is_heading_of(first, move.title or name) or (is_named and not move.title)):
        title = name_of(first.heading.text)
    else:
        title = move.title or _capitalized(name, layout.text(move.lines)) or "Notes"
    return replace(move, name=move.name or title, title=title)


def _name_in(path: str) -> str:
    """A file such as AGENTS.md or SKILL.md goes by its folder."""
    stem = posixpath.basename(path).partition(".")[0]
    return re.sub(
        r"[-_\s]+", " ", posixpath.basename(posixpath.dirname(path)) if stem.isupper() else stem
    ).strip()


def is_heading_of(section: Section, title: str) -> bool:
    heading = section.heading.text
    return title.lower() in (heading.lower(), name_of(heading).lower(), unnumbered(heading).lower())


def heading_text(title: str) -> str:
    """So that it reads as it is. An `@` would be taken for an import."""
    return re.sub(r"(?<!\w)@\S+", r"`\g<0>`", _MARKUP.sub(r"\\\g<0>", title))


def when_to_read(move: Move, topic: str, text: str) -> str:
    if move.when:
        return move.when.rstrip(".,:; ")
    if move.scope:
        return f"When you work on {listing([f'`{pattern}`' for pattern in move.scope], 'or')}"
    if is_how_to(topic):
        return f"Before {heading_text(_in_sentence(topic, text))}"
    wanted = topic_of(topic)
    if usual := next((when for when, names in _OCCASIONS.items() if wanted and wanted <= roots(names)), None):
        return usual
    words = re.sub(r"-specific\b", "", topic, flags=re.IGNORECASE).split()
    while len(words) > 1 and not (topic_of if wanted else roots)(words[-1]):
        words.pop()  # "Testing guidelines" is for testing, and "Options module pattern" for options.
    return f"When a task involves {heading_text(_in_sentence(' '.join(words), text))}"


def contents(layout: Layout, section: Section, topic: str) -> str:
    """What else lies behind a pointer, so that a task which needs only that still leads there."""
    text = layout.text(section.lines)
    names = (name_of(child.heading.text) for child in section.children if not is_numbered(child.heading.text))
    telling = [name for name in names if len(name.split()) <= _SHORT and topic_of(name) - subject_of(topic)]
    listed = list(dict.fromkeys(heading_text(_in_sentence(name, text)) for name in telling))[:_MOST_LISTED]
    return f" It includes {listing(listed, 'and')}." if listed else ""


def listing(choices: Sequence[str], last: str) -> str:
    return f" {last} ".join(filter(None, (", ".join(choices[:-1]), choices[-1])))


def _in_sentence(phrase: str, text: str) -> str:
    """Each word in the letter case that the text gives it, where that is not a sentence's or a heading's."""
    prose = re.sub(r"(?m)^\s*#.*|`[^`\n]*`", "", text)
    seen = Counter(_MID_SENTENCE.findall(prose))

    def spelled(found: re.Match[str]) -> str:
        word = found[0]
        if word.islower():
            return max((w for w in seen if w.lower() == word), key=seen.__getitem__, default=word)
        is_name = seen[word] > seen[word.lower()] or word.lower() in TECHNOLOGIES or not word[1:].islower()
        return word if is_name and word != "A" else word.lower()

    return _WORD.sub(spelled, phrase)


def _capitalized(phrase: str, text: str) -> str:
    cased = _in_sentence(phrase, text)
    first = cased.partition(" ")[0]
    return cased[:1].upper() + cased[1:] if first.islower() else cased
