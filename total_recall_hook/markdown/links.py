"""The links and anchors of a file, with exact positions so that they can be edited in place."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from total_recall_hook.markdown.blocks import Block
from total_recall_hook.markdown.document import Document
from total_recall_hook.markdown.markup import CONTAINERS, line_offsets, marks

_TARGET = r"[ \t]*+(?:\n[ \t>]*+)?(?:<([^<>\n]+)>|((?:\\\S|[^\s()\\]|\([^\s()]*\))++))"
_INLINE = re.compile(rf"\](?<!\\\])\({_TARGET}(?=\s*\)|\s+[\"'(])")
_DEFINITION = re.compile(rf"\]:{_TARGET}")
_DEFINING_LINE = re.compile(
    rf"""^{CONTAINERS}\[(?!\^)[^\[\]\n]++\]:{_TARGET}(?=[ \t]*+$|[ \t]++["'(])""", re.MULTILINE
)
_ATTRIBUTE = re.compile(
    r"""<[a-z][^<>]*?\s(?:href|src)\s*=\s*(?:"([^"\n]+)"|'([^'\n]+)'|([^\s"'<>]+))""", re.IGNORECASE
)
_IMPORT = re.compile(r"@(?<![^\s(*_]@)((?:\\ |[^\s\\#])*[^\s\\#.,;:!?)*_])")
_LABEL = re.compile(r"(?<!\\)(?:\\\\)*+\[((?:\\.|[^\[\]\\]){1,999}+)\](?!\()")
_FOOTNOTE = re.compile(r"^\[(\^[^\]\s]+)\]:", re.MULTILINE)
_ID = re.compile(r"""<[a-z][^<>]*?\s(?:id|name)\s*=\s*["']([^"'\n]+)["']""", re.IGNORECASE)
_CUSTOM_ID = re.compile(r"\{:? ?#([\w-]++) ?\}")
_HEADING = re.compile(rf"{CONTAINERS}#{{1,6}}[ \t](.*)")
_FENCE = re.compile(rf"{CONTAINERS}(`{{3,}}+(?!.*`)|~{{3,}})")
_LITERAL = re.compile(r"\\[`<]|(?<!`)`+")
_TICKS = re.compile("`+")


@dataclass(frozen=True)
class Link:
    line: int
    column: int
    target: str
    """The target as it is written."""
    is_import: bool = False


@dataclass(frozen=True)
class Definition:
    """The lines that give a reference-style link its target, or a footnote its text."""

    label: str
    start: int
    end: int
    nested: bool
    """Whether it is within a list or a quote, out of which it cannot be moved."""


class Links:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._starts = line_offsets(document.lines)
        self.definitions: list[Definition] = []
        self._prose = self._read()

    def links(self) -> list[Link]:
        """Return the links, images and `@` imports outside code. An `@word` need not name a file."""
        found = [*_INLINE.finditer(self._prose), *_ATTRIBUTE.finditer(self._prose)]
        for definition in self.definitions:
            if not definition.label.startswith("^"):
                match = _DEFINITION.search(self._prose, *self._span(definition.start, definition.end))
                if match:
                    found.append(match)
        links = {(link.line, link.column): link for link in _as_links(self._document, found)}
        imports = _as_links(self._document, list(_IMPORT.finditer(self._prose)))
        return [*links.values(), *(link for link in imports if (link.line, link.column - 1) not in links)]

    def uses(self) -> Iterator[tuple[int, Definition]]:
        """Yield each line that uses a definition. Of two definitions with one label, the first counts."""
        from markdown_it.common.utils import normalizeReference

        defined = {definition.label: definition for definition in reversed(self.definitions)}
        spans = {(d.start, d.end) for d in self.definitions if not d.label.startswith("^")}
        defining = {line for start, end in spans for line in range(start, end + 1)}
        for match in _LABEL.finditer(self._prose):
            line = bisect_right(self._starts, match.start())
            definition = defined.get(normalizeReference(match[1]))
            if definition and line not in defining and not definition.start <= line <= definition.end:
                yield line, definition

    def anchors(self) -> dict[str, int]:
        """Return the line of each `#fragment`: the headings as GitHub names them, and HTML ids."""
        headings = written_headings(self._document)
        ids = {m[1].lower(): bisect_right(self._starts, m.start()) for m in _ID.finditer(self._prose)}
        return ids | dict(zip(slugs(b.text for b in headings), (b.start for b in headings), strict=True))

    def _read(self) -> str:
        """Collect the definitions, and return the text with front matter, code and comments blanked out."""
        from markdown_it.common.utils import normalizeReference  # `possible_links` does without the parser.

        from total_recall_hook.markdown.parser import tokenize

        text = self._document.text
        front_matter, _, tokens = tokenize(text, inlines=False)
        body = self._starts[front_matter.end]
        text = blank_comments(blank(text[:body]) + text[body:])
        prose = list(text)
        seen = set()
        footnote_end = 0
        for token in tokens:
            if token.type not in ("inline", "definition", "fence", "code_block") or not token.map:
                continue
            first, last = token.map[0] + 1, token.map[1]
            start, end = self._span(first, last)
            if token.type in ("fence", "code_block"):
                prose[start:end] = blank(text[start:end])
            elif first not in seen:  # The cells of a table row share their line.
                seen.add(first)
                prose[start:end] = without_literals(text[start:end])
            if token.type == "definition":
                self.definitions.append(Definition(token.meta["id"], first, last, token.level > 0))
                footnote_end = last if token.meta["id"].startswith("^") else 0
            elif token.type == "inline" and token.level == 1 and _FOOTNOTE.match(token.content):
                labels = map(normalizeReference, _FOOTNOTE.findall(token.content))
                self.definitions += [Definition(label, first, last, nested=False) for label in labels]
                footnote_end = last
            elif token.type == "code_block" and footnote_end:
                between = text[self._starts[footnote_end] : start]
                if not between.strip():  # Indented text right below a footnote continues it.
                    self.definitions = [
                        replace(d, end=last) if d.end == footnote_end else d for d in self.definitions
                    ]
        return "".join(prose)

    def _span(self, first: int, last: int) -> tuple[int, int]:
        """Return the offsets in the text of a range of lines."""
        return self._starts[first - 1], self._starts[last]


def possible_links(document: Document) -> Iterator[Link]:
    """Yield what looks like a link without parsing, even in code and comments. Imports are left out."""
    for sign, pattern in (("](", _INLINE), ("<", _ATTRIBUTE), ("]:", _DEFINING_LINE)):
        if sign in document.text:
            yield from _as_links(document, list(pattern.finditer(document.text)))


def _as_links(document: Document, matches: list[re.Match[str]]) -> Iterator[Link]:
    """Yield a link for each match, whose last group is the target."""
    starts = line_offsets(document.lines) if matches else []
    for match in matches:
        start, end = match.span(match.lastindex or 0)
        line = bisect_right(starts, start)
        yield Link(line, start - starts[line - 1], document.text[start:end], is_import=match.re is _IMPORT)


def possible_anchors(document: Document) -> list[str]:
    """Return anchors without parsing. It adds nested headings and `{#id}`, but is misled by much markup."""
    headings = []
    open_fence = ""
    for line in document.lines:
        fence, heading = _FENCE.match(line), _HEADING.match(line)
        if fence and not open_fence:
            open_fence = fence[1]
        elif fence and fence[1].startswith(open_fence):
            open_fence = ""
        elif heading and not open_fence:
            headings.append(heading[1].strip(" \t#"))
    return [*slugs(headings), *_ID.findall(document.text), *_CUSTOM_ID.findall(document.text)]


def written_headings(document: Document) -> list[Block]:
    """Return the headings but for the tags that stand for one, which have no anchor."""
    return [block for block in document.outline.headings if not block.closes]


def slugs(headings: Iterable[str]) -> list[str]:
    """Return the anchor of each heading. A repeat is numbered, so it depends on the headings before it."""
    seen: dict[str, int] = {}
    found = []
    for heading in headings:
        slug = plain = "".join(filter(_is_in_anchor, heading.lower())).replace(" ", "-")
        while slug in seen:
            seen[plain] += 1
            slug = f"{plain}-{seen[plain]}"
        seen[slug] = 0
        found.append(slug)
    return found


def letters(anchor: str) -> str:
    """Return an anchor's letters and digits, since renderers differ on punctuation and emoji."""
    return "".join(filter(str.isalnum, anchor.lower()))


def _is_in_anchor(character: str) -> bool:
    """Return whether GitHub keeps the character. It drops an emoji but keeps its variation selector."""
    category = unicodedata.category(character)
    return character in " -" or category[0] in "LM" or category in ("Nd", "Nl", "Pc")


def without_literals(text: str) -> str:
    """Return the text with code spans, escaped backticks and escaped `<` blanked out."""
    runs: dict[int, list[int]] = {}
    for run in _TICKS.finditer(text):
        runs.setdefault(len(run[0]), []).append(run.end())
    kept, position = [], 0
    while found := _LITERAL.search(text, position):
        end = found.end()
        if found[0].startswith("`"):
            ends = runs[len(found[0])]
            closing = bisect_right(ends, end)
            end = ends[closing] if closing < len(ends) else end
        kept += [text[position : found.start()], blank(text[found.start() : end])]
        position = end
    return "".join(kept) + text[position:]


def blank_comments(text: str) -> str:
    """Return the text with its HTML comments blanked out."""
    if "<!--" not in text:
        return text
    characters = list(text)
    for mark in marks(text):
        if text.startswith("<!--", mark.start):
            characters[mark.start : mark.end] = blank(text[mark.start : mark.end])
    return "".join(characters)


def blank(text: str) -> str:
    """Return spaces in place of all but the line breaks, so that positions stay the same."""
    return re.sub(r"[^\n]", " ", text)
