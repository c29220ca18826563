"""Tell code from comments, and definitions from uses, by shapes that most languages share.

A lexer reads about a megabyte a second, which is too slow for a whole project, so only the text around a name
is looked at. Every commit may import this module, so its patterns are compiled only when they are used.
"""

import re
import string
from collections.abc import Iterator

NAME = r"[^\W\d][\w$]*+(?:(?:[-.]|::?+)[\w$]++)*+"
"""An identifier with its qualifiers, such as `Account::Balance` or `test:unit`."""
VALUE = r"(?<![\w.])(?:\d++(?:[_,]\d{3})*+(?:\.\d++)?+(?!\.?\d)|(?:[Tt]rue|[Ff]alse)\b)"
PORT_NAME = r"(?:(?<![a-zA-Z])(?:port|PORT|listen|EXPOSE)|Port)(?![a-z])"
DEPRECATION = r"(?i)deprecat|obsolete|backwards?.compat"
LONGEST_LINE = 1000
"""A longer line is data or minified code, and defines nothing."""

_WORD_CHARACTERS = frozenset(string.ascii_letters + string.digits + "_-")
_WORD_BYTES = bytes(byte if chr(byte) in _WORD_CHARACTERS else ord(" ") for byte in range(256))
_COMMENT = (
    r"^\s*+(?://|#(?![\w\[{])|#(?:def|class) |--\s|;;|\{?/\*(?!.*\*/\s*\w)|\{?<!--)"
    r"|\s(?://|#|/\*(?!.*\*/\s*\S))\s"
)
_IMPORT = (
    r"\s*+(?:(?:pub )?use|using|import|from|#include|export(?= (?:type )?[{*]))\b(?! ?[=(:])"
    r"|.*\brequire\("
)
_BLOCK_COMMENTS = (("/*", "*/"), ("<!--", "-->"))
_REACH = 5000
"""The start of a comment or an import is sought this many characters back."""

_KEYWORDS = (
    "def|defp|defmodule|class|fn|func|fun|function|interface|struct|enum|trait|module|mod|namespace|record"
    "|object|protocol|type|typealias|define|macro_rules!|message|rpc|model|task"
)
_MODIFIERS = "public|private|protected|internal|static|pub|export|void"
_DECLARATIONS = (
    rf"^\s*+#?(?:[\w@]++(?:\(\w++\))? ++){{0,4}}?(?:{_KEYWORDS}) ++"
    rf"(?:\([^()]*+\) |self\.|class |[*:])?({NAME})",
    rf"^\s*+(?:{_MODIFIERS})\b(?:\(\w++\))?[^=(:{{\"']*? ([^\W\d]\w*+)(?:<[^<>]*+>)? ?[(={{;:]",
    r"^\s*+(?:async |[A-Z][\w<>?]*+ )?([^\W\d]\w*+) ?\([^()\"']*+\)(?::[^(){}=]++| async)? ?\{$",
    r"^(?:\w++ ++)++\*?(\w++)\([^()\"']*+\)(?: \{)?$",  # A function of C.
    r"(?i)^create (?:or replace )?(?:table|view|function|procedure) (?:if not exists )?(\w++)",
)
_KEYS = (
    rf"""^\s*+(?:- |ENV |ARG |const |val )?["']?((?:--)?{NAME})["']?\??\s*+(?::(?!:)|[?:]?=(?![=>]))""",
    r"^(?:let|var|local) ([^\W\d]\w*+)",
    rf"^\s*+<({NAME})(?: Condition=[^<>]*+)?>[^<>]*+</",  # An XML property.
    r"^\s++([A-Z]\w*+)(?:\(\w[^()]*+\),| \{|,)$",  # A variant of an enum.
    r"""["'](?:(?:GET|POST|PUT|PATCH|DELETE) )?((?:[@/]|--)?\w[^\s"']*+)["']""",
    r"^\s*+(?:- )?(?:\w*name|id|job|stage): ([\w-]++)$",
    r"(?:\$\{?|[Ee]nv\.)([A-Z]\w*+)",
    r"(?:^\s*+|\| ?)(--\w[\w-]*+)(?:=\*)?(?: ?\| ?-\w)?\)",  # A branch of a shell script's `case`.
)


def words(content: bytes) -> list[bytes]:
    """Return the runs of ASCII letters, digits, hyphens and underscores. A pattern would be far slower."""
    return content.translate(_WORD_BYTES).split()


def places(text: str, name: str) -> Iterator[int]:
    """Yield each offset at which a text has a name that is not part of a longer one."""
    is_open = name[0] not in _WORD_CHARACTERS  # Anything may stand before `/users`.
    start = text.find(name)
    while start >= 0:
        end = start + len(name)
        is_start = is_open or not start or text[start - 1] not in _WORD_CHARACTERS
        if is_start and text[end : end + 1] not in _WORD_CHARACTERS:
            yield start
        start = text.find(name, end)


def has_name(text: str, name: str) -> bool:
    return next(places(text, name), None) is not None


def is_compound(name: str) -> bool:
    """Return whether a name has several words, as `hashPassword` has, and so cannot be plain English."""
    return bool(re.search(r"[a-z\d][A-Z]|[A-Z]{2}[a-z]{2}|[^\W_][-_.:/]++[^\W_]|^[-@/]", name))


def name_parts(name: str) -> list[str]:
    """Return the words of a name in lower case, however they are joined."""
    return [part.lower() for part in re.findall(r"[A-Z]?[a-z\d]++|[A-Z\d]+(?![a-z])", name)]


def spellings_of_option(name: str) -> tuple[str, ...]:
    """Return the forms of an option. Many parsers make `--dry-run` from a field that is called `dry_run`."""
    first, *rest = parts = name_parts(name) or [name]
    camel = first + "".join(map(str.title, rest))
    return (name, f"--{'-'.join(parts)}", "-".join(parts), "_".join(parts), camel) if rest else (name,)


def without_comment(line: str) -> str:
    comment = re.search(_COMMENT, line)
    return line[: comment.start()] if comment else line


def is_in_block_comment(text: str, offset: int) -> bool:
    """Return whether a place is in a docstring, or in a comment that starts a line and may span several."""
    for opening, closing in _BLOCK_COMMENTS:
        start = text.rfind(opening, max(offset - _REACH, 0), offset)
        if (
            start >= 0
            and text.find(closing, start, offset) < 0
            and not line_before(text, start).strip("{ \t")
        ):
            return True
    return _is_in_docstring(text, offset, '"""') or _is_in_docstring(text, offset, "'''")


def _is_in_docstring(text: str, offset: int, quotes: str) -> bool:
    start = text.rfind(quotes, max(offset - _REACH, 0), offset)
    if start < 0 or text.count(quotes, 0, start) % 2 or line_before(text, start).strip("r \t"):
        return False
    above = text[max(start - _REACH, 0) : start].rstrip("r \t\n").rpartition("\n")[2]
    return above.endswith(":") or not without_comment(above)


def is_in_sentence(code: str, name: str) -> bool:
    """Return whether a line has a name only in quoted sentences, such as messages."""
    return not has_name(re.sub(r"""(["'])(?:(?!\1).)*+\1""", _drop_sentence, code), name)


def _drop_sentence(string: re.Match[str]) -> str:
    return "" if re.search(r"[A-Za-z]{2} [a-z]{2,}+:? ", string[0]) else string[0]


def is_in_import(text: str, offset: int) -> bool:
    """Return whether a place is in an import, whose names may be a library's."""
    lines = text[max(offset - _REACH, 0) : offset].split("\n")
    if re.match(_IMPORT, lines.pop() + text[offset : offset + LONGEST_LINE].partition("\n")[0]):
        return True
    opening = next((line for line in reversed(lines) if not line.endswith(",")), "")
    return opening.endswith(("{", "(")) and bool(re.match(_IMPORT, opening))


def declarations(line: str) -> list[str]:
    """Return the functions, types and exported or public members that a line of code declares."""
    names = _captures(_DECLARATIONS, line)
    unqualified = (re.split("[.:]", name)[-1] for name in names)  # `class A::B` also declares `B`.
    return [*names, *unqualified]


def definitions(line: str) -> list[str]:
    """Return a line's `declarations`, and the keys, fields and quoted words that may be the project's own."""
    return [*declarations(line), *_captures(_KEYS, line)]


def _captures(patterns: tuple[str, ...], line: str) -> list[str]:
    return [name for p in patterns for name in re.findall(p, line)] if len(line) <= LONGEST_LINE else []


def line_before(text: str, offset: int) -> str:
    """Return the start of a line, up to an offset."""
    return text[max(offset - LONGEST_LINE, 0) : offset].rpartition("\n")[2]
