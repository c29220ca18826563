"""What a text points to, and what can be pointed to in it, with exact positions so as to edit in place."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import accumulate

from total_recall_hook.markdown.blocks import Block
from total_recall_hook.markdown.document import Document
from total_recall_hook.markdown.markup import CONTAINERS, marks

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
    """As written."""
    is_import: bool = False


@dataclass(frozen=True)
class Definition:
    """The lines that give a reference-style link its target, or a footnote its text."""

    label: str
    start: int
    end: int
    nested: bool
    """Within a list or a quote, which it cannot leave."""


class Links:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._starts = list(accumulate((len(line) + 1 for line in document.lines), initial=0))
        self.definitions: list[Definition] = []
        self._prose = self._read()

    def links(self) -> list[Link]:
        """Links, images and `@` imports outside code. Whether an `@word` names a file is not checked."""
        found = [*_INLINE.finditer(self._prose), *_ATTRIBUTE.finditer(self._prose)]
        for definition in self.definitions:
            if not definition.label.startswith("^"):
                match = _DEFINITION.search(self._prose, *self._span(definition.start, definition.end))
                found += [match] if match else []
        links = {(link.line, link.column): link for link in map(self._link, found)}
        imports = (self._link(match) for match in _IMPORT.finditer(self._prose))
        return [*links.values(), *(link for link in imports if (link.line, link.column - 1) not in links)]

    def uses(self) -> Iterator[tuple[int, Definition]]:
        """Each line that relies on a definition. Of two with one label, the first counts."""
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
        """The line of each `#fragment`: headings as GitHub names them, and HTML ids."""
        headings = written_headings(self._document)
        ids = {m[1].lower(): bisect_right(self._starts, m.start()) for m in _ID.finditer(self._prose)}
        return ids | dict(zip(slugs(b.text for b in headings), (b.start for b in headings), strict=True))

    def _read(self) -> str:
        """Note the definitions, and give the text with its front matter, code and comments blanked out."""
        from markdown_it.common.utils import normalizeReference  # `possible_links` does without the parser.

        from total_recall_hook.markdown.parser import tokenize

        text = self._document.text
        front_matter, _, tokens = tokenize(text, inlines=False)
        body = self._starts[front_matter.end]
        text = blank(text[:body]) + text[body:]
        prose = list(text)
        for mark in marks(text) if "<!--" in text else ():
            if text.startswith("<!--", mark.start):
                prose[mark.start : mark.end] = blank(text[mark.start : mark.end])
        text, seen, footnote_end = "".join(prose), set(), 0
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
                footnote_end = last * token.meta["id"].startswith("^")
            elif token.type == "inline" and token.level == 1 and _FOOTNOTE.match(token.content):
                labels = map(normalizeReference, _FOOTNOTE.findall(token.content))
                self.definitions += [Definition(label, first, last, nested=False) for label in labels]
                footnote_end = last
            elif (
                token.type == "code_block"
                and footnote_end
                and not text[slice(*self._span(footnote_end + 1, first - 1))].strip()
            ):
                # What is indented below a footnote is more of it.
                self.definitions = [
                    replace(d, end=last) if d.end == footnote_end else d for d in self.definitions
                ]
        return "".join(prose)

    def _span(self, first: int, last: int) -> tuple[int, int]:
        return self._starts[first - 1], self._starts[last]

    def _link(self, match: re.Match[str]) -> Link:
        start, end = match.span(match.lastindex or 0)
        line = bisect_right(self._starts, start)
        return Link(line, start - self._starts[line - 1], self._document.text[start:end], match.re is _IMPORT)


def possible_links(document: Document) -> Iterator[Link]:
    """What looks like a link without parsing, and so in code and comments too. No imports."""
    text = document.text
    patterns = (("](", _INLINE), ("<", _ATTRIBUTE), ("]:", _DEFINING_LINE))
    found = [match for sign, pattern in patterns if sign in text for match in pattern.finditer(text)]
    starts = list(accumulate((len(line) + 1 for line in document.lines), initial=0)) if found else []
    for match in found:
        start, end = match.span(match.lastindex or 0)
        line = bisect_right(starts, start)
        yield Link(line, start - starts[line - 1], text[start:end])


def possible_anchors(document: Document) -> list[str]:
    """Found without parsing. It adds nested headings and `{#id}`, and misses those with much markup."""
    headings, fence = [], ""
    for line in document.lines:
        if mark := _FENCE.match(line):
            fence = "" if fence and mark[1].startswith(fence) else fence or mark[1]
        elif not fence and (heading := _HEADING.match(line)):
            headings.append(heading[1].strip(" \t#"))
    return [*slugs(headings), *_ID.findall(document.text), *_CUSTOM_ID.findall(document.text)]


def written_headings(document: Document) -> list[Block]:
    """A tag that stands for a heading has no anchor."""
    return [block for block in document.outline.headings if not block.closes]


def slugs(headings: Iterable[str]) -> list[str]:
    """A repeated heading is numbered, so its anchor can change when the ones before it move away."""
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
    """Renderers and authors differ in what they make of punctuation and emoji."""
    return "".join(filter(str.isalnum, anchor.lower()))


def _is_in_anchor(character: str) -> bool:
    """GitHub keeps marks, so an emoji goes and its variation selector stays."""
    category = unicodedata.category(character)
    return character in " -" or category[0] in "LM" or category in ("Nd", "Nl", "Pc")


def without_literals(text: str) -> str:
    """With code spans, and escaped backticks and angle brackets, blanked out."""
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


def blank(text: str) -> str:
    return re.sub(r"[^\n]", " ", text)
