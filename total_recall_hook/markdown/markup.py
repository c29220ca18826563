"""Where a text has HTML or XML: its tags, and what they hide. Code only shows markup, and has none."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

CONTAINERS = r"(?:[ \t>]|[-*+][ \t]|\d{1,9}[.)][ \t])*+"
"""What can stand before a block on its line: indentation, and the marks of quotes and lists."""
RAW_NAMES = ("script", "style", "pre", "textarea", "svg")
"""The elements whose content is not prose."""

_LONGEST_CODE_SPAN = 2000
"""Or each stray backtick would be followed to the end of its paragraph."""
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
    start: int
    end: int
    """Offsets in the text."""
    role: str
    """open, close, empty (as in `<br/>`), or hidden: a comment, script or the like, with what it holds."""
    name: str = ""
    attributes: str = ""


def marks(text: str) -> Iterator[Mark]:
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


def _fence_end(text: str, opening: re.Match[str]) -> int:
    fence, indent = opening["fence"], opening.start("fence") - opening.start()
    closing = re.compile(rf"^[ \t>]{{0,{indent + 3}}}{fence[0]}{{{len(fence)},}}+[ \t]*$", re.MULTILINE)
    found = closing.search(text, opening.end())
    return found.end() if found else len(text)


def _hidden_end(text: str, opening: re.Match[str]) -> int | None:
    """None for one that is only mentioned, as in "no <script> tags": another opens before it closes."""
    name = "!--" if opening["comment"] else (opening["name"] or "").lower()
    found = _HIDDEN[name].search(text, opening.end()) if name in _HIDDEN else None
    if not found or not found["end"]:
        return None
    if name == "style" and not _CSS.search(text, opening.end(), found.start()):
        return None  # In a prompt, that is the section on how to write.
    in_sentence = re.search(r"\w ?\Z", text[max(opening.start() - 2, 0) : opening.start()])
    return None if in_sentence and "\n\n" in text[opening.end() : found.start()] else found.end()
