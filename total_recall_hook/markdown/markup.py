"""Find the HTML or XML in a text: its tags, and what they hide. Markup within code does not count."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import accumulate

CONTAINERS = r"(?:[ \t>]|[-*+][ \t]|\d{1,9}[.)][ \t])*+"
"""It matches what can precede a block on its line: indentation, and quote and list markers."""
RAW_NAMES = ("script", "style", "pre", "textarea", "svg")
"""The elements whose content is not prose."""

_LONGEST_CODE_SPAN = 2000
"""Without this limit, each stray backtick would be followed to the end of its paragraph."""
_ATTRIBUTES = r"""(?:\s(?:=\s*+"[^"<\n]*+"|=\s*+'[^'<\n]*+'|=\{[^{}<]*+\}|\n(?![ \t]*\n)|[^<>\n])*+|/)?"""
_IN_PARAGRAPH = r"(?:.|\n(?![ \t]*+(?:[\n#<>|]|[-*+] |\d+[.)] |```|~~~)))"
_NEXT = re.compile(
    rf"^{CONTAINERS}(?P<fence>`{{3,}}+(?=[^`\n]*$)|~{{3,}})"
    rf"|\\[\\`<]|(?<!`)(?P<ticks>`++){_IN_PARAGRAPH}{{1,{_LONGEST_CODE_SPAN}}}?(?<!`)(?P=ticks)(?!`)"
    r"|(?P<comment><!--)|(?P<cdata><!\[CDATA\[|\]\]>)"
    rf"|<(?P<closes>/?)(?P<name>[^\W\d][\w.-]*+(?::\w[\w.-]*+)?)(?P<attributes>{_ATTRIBUTES})>",
    re.MULTILINE,
)
_HIDDEN = {
    "!--": re.compile(r"(?P<end>-->)|<!--"),
    **{name: re.compile(rf"(?P<end></{name}\s*>)|<{name}[\s>]", re.IGNORECASE) for name in RAW_NAMES},
}
_CSS = re.compile(r"\{\s*+(?:\}|[\w-]++\s*+:)")


@dataclass(frozen=True)
class Mark:
    """A tag or a hidden region, by its offsets in the text."""

    start: int
    end: int
    role: str
    """One of open, close, empty (as in `<br/>`) and hidden (a whole comment, script or the like)."""
    name: str = ""
    attributes: str = ""


def marks(text: str) -> Iterator[Mark]:
    """Yield the tags and hidden regions outside code, in order."""
    position, in_cdata = 0, False
    while found := _NEXT.search(text, position):
        position = found.end()
        name = found["name"] or ""
        if found["fence"]:
            position = _fence_end(text, found)
        elif found["cdata"]:  # Only its brackets are markup.
            opens = found["cdata"].startswith("<")
            if opens or in_cdata:
                yield Mark(*found.span(), "hidden")
            in_cdata = opens
        elif found["closes"]:
            yield Mark(*found.span(), "close", name)
        elif name and found["attributes"].endswith("/"):
            yield Mark(*found.span(), "empty", name)
        elif end := _hidden_end(text, found):
            position = end
            yield Mark(found.start(), end, "hidden")
        elif name:
            yield Mark(*found.span(), "open", name, found["attributes"])


def line_offsets(lines: Iterable[str]) -> list[int]:
    """Return the offset at which each line starts in the joined text, and then that of its end."""
    return list(accumulate((len(line) + 1 for line in lines), initial=0))


def _fence_end(text: str, opening: re.Match[str]) -> int:
    fence, indent = opening["fence"], opening.start("fence") - opening.start()
    closing = re.compile(rf"^[ \t>]{{0,{indent + 3}}}{fence[0]}{{{len(fence)},}}+[ \t]*$", re.MULTILINE)
    found = closing.search(text, opening.end())
    return found.end() if found else len(text)


def _hidden_end(text: str, opening: re.Match[str]) -> int | None:
    """Return the offset at which a comment, a script or the like ends.

    Return None for any other tag, and for one that is only mentioned, as in "no <script> tags".
    """
    name = "!--" if opening["comment"] else (opening["name"] or "").lower()
    found = _HIDDEN[name].search(text, opening.end()) if name in _HIDDEN else None
    if not found or not found["end"]:
        return None
    if name == "style" and not _CSS.search(text, opening.end(), found.start()):
        return None  # In a prompt, that is the section on how to write.
    in_sentence = re.search(r"\w ?\Z", text[max(opening.start() - 2, 0) : opening.start()])
    return None if in_sentence and "\n\n" in text[opening.end() : found.start()] else found.end()
