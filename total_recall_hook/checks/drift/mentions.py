"""Find the claims that an instruction file may make. Nothing is parsed, and many of them are not meant."""

import re
from collections.abc import Collection, Iterator
from functools import cache
from typing import NamedTuple

from total_recall_hook.checks.drift.claim import Claim
from total_recall_hook.checks.drift.names import Dependency, Member, Option, Route, Skill, Symbol, Task
from total_recall_hook.checks.drift.values import Port, Reach, Value, Version
from total_recall_hook.checks.runners import RUNNERS
from total_recall_hook.codebase.manifests import VERSION, canonical
from total_recall_hook.codebase.roles import TASK_FILES, skill_folder
from total_recall_hook.codebase.syntax import VALUE, is_compound
from total_recall_hook.config.settings import Kind
from total_recall_hook.markdown.document import Document

_LONGEST_LINE = 5000
_LONGEST_NAME = 200
_REACH = 80
"""The most characters that are read before a name or a version."""

_TOKEN = re.compile(
    # A token starts a code span, or has more than plain letters. It is not the start of a pattern.
    r"(?<![\w/-])(?:(?<=`)|(?<=`[<@$.])|(?![A-Za-z][a-z]*+(?![\w-]|[.:#]++[\w/])))"
    r"(?:--|[@/]|[a-z]++://)?[A-Za-z_](?:[-./:#]*+\w++|/(?:\{\w++\}|<\w++>|\[\w++\]))*+"
    r"(?!-|/[^\s`]|(?<=_)[*<{])",
    re.ASCII,
)
_IDENTIFIER = re.compile(r"[A-Za-z_]\w{2,}+")
_QUALIFIED = re.compile(r"\w++(?:(?:::?|[.#])\w++)++")
_CONSTANT = re.compile(r"[A-Z][A-Z\d]*+_[A-Z\d_]++")
_NOT_OWN = re.compile(
    r"(?:NODE|RUST|CARGO|GIT|GH|LD|XDG|PYTEST)_[A-Z_]++|(?i:(?:pascal|camel|snake|kebab|upper|screaming|[-_])++case)"
)
"""A tool's variable works whether the project sets it or not, and `PascalCase` names a style."""
_FILE_OR_PAGE = re.compile(
    r"\.(?:[ch]|cpp|s?css|cs|dart|exs?|go|html|java|json|[cm]?[jt]sx?|kts?|lock|lua|md[cx]?|php|ps1|py|r[bs]"
    r"|sh|sql|toml|txt|vue|xml|ya?ml|zip)$|^(?:https?|file):"
)
_OF_SKILL = re.compile(r"(?i)[`*\"]*+ (?:skill|(?:sub-?)?agent|slash command)")
_PACKAGE = re.compile(r"(?<![\w-])@?[A-Za-z](?:[-./]?\w){2,}+(?!-)", re.ASCII)
_LANGUAGES = {"dotnet", "java", "node", "php", "python", "ruby", "rust", "typescript"}
"""A project can use these without declaring them."""

_TASK_CALL = re.compile(
    rf"(?:^\s*+(?:\$ )?|`|&& )(?:[\w./]++ ){{0,2}}?(?:\./)?(?:bin/)?({'|'.join(TASK_FILES)})w?"
    r"((?: [-\w:=,.]++){1,8})"
)
_TASK = re.compile(r"(?:(?<=[ =,])|(?<= -P))[A-Za-z](?:[:-]?\w)++(?![.=]\w)")
_STOCK_TASKS = {"build", "check", "clean", "compile", "jar", "release", "run", "test"}
_HAVE_STOCK_TASKS = {"cargo", "deno", "gradle", "mix", "mvn", "rails"}
_SCRIPT_COMMANDS = "|".join(command for runner in RUNNERS for command in runner.commands)
_SCRIPT_CALL = re.compile(rf"\b(?:{_SCRIPT_COMMANDS}) (?:[^\s`]++ ){{0,3}}$")
"""The next word is the name of a script, which `dead-reference` checks."""
_OTHER_PROGRAM = re.compile(
    r"\b(?:git|gh|docker|kubectl|curl|rg|grep|pip|uv|npm|npx|pnpm|yarn|cargo|go|dotnet) (?!run )"
    r'(?:"[^"`]*+"|[^`&|;])*+$'
)
"""The options of these programs are their own, even if the project had one of the same name."""

_QUOTED_VALUE = re.compile(rf"(?:[^\w.;]|\b(?:is|of|to|at|set|defaults?|currently|by)\b){{1,30}}?({VALUE})")
_PORT = re.compile(r"(?i)(?:\bports?\b[ :*`=]{1,5}|(?:localhost|127\.0\.0\.1|0\.0\.0\.0|[ `(]):)(\d{4,5})\b")
_VERSION = re.compile(rf"(?<![\w.-])v?({VERSION})(?:\.x|(?![\w%]|-\w))")
_PRODUCT = re.compile(r"""(?:\b([A-Za-z]++) )?([@.]?\b[A-Za-z][\w./#-]*+)(?:[ *`@:|(^~"]|[Vv]ersion)++$""")
_OPEN_START = re.compile(r"(?i)\b(?:at least|min|minimum|since|before|prior to|until|as of)\b[^.;,]*+$")
_OPEN_END = re.compile(
    r"[`*]*+(?:\+| \+(?! )| ?[-\u2013/] ?\d| to \d| (?:or|and) (?:later|newer|higher|above|up|\d)| ?以上)"
)


class Mention(NamedTuple):
    line: int
    column: int
    text: str
    """What the line would have to change: a name, or a value."""
    claim: Claim
    label: str = ""
    """For a value, the words that go before it in a message, such as "Node"."""


class Packages(NamedTuple):
    names: Collection[str]
    """The dependencies that a line can be about, in their canonical form."""
    folders: set[str]
    """The lower-case names of the folders that have a manifest of their own."""


def is_generic(document: Document) -> bool:
    """Return whether a file is a skill or a part of one. Many suit any project, so they need more proof."""
    return document.kind is Kind.SKILL or bool(skill_folder(document.path))


class MentionFinder:
    """Reads the lines of one file, which governs `folder`."""

    def __init__(self, folder: str, packages: Packages, *, is_generic: bool) -> None:
        self._folder, self._packages, self._is_generic = folder, packages, is_generic

    def in_line(self, number: int, line: str) -> Iterator[Mention]:
        if len(line) > _LONGEST_LINE:
            return
        line = line.replace("\N{NO-BREAK SPACE}", " ")
        for token in _TOKEN.finditer(line):
            if len(token[0]) <= _LONGEST_NAME:
                yield from self._in_token(number, token)
        for call in _TASK_CALL.finditer(line):
            for task in _TASK.finditer(line, *call.span(2)):
                if task[0] not in _STOCK_TASKS or call[1] not in _HAVE_STOCK_TASKS:
                    yield Mention(number, task.start(), task[0], Task(task[0], call[1]))
        for port in _PORT.finditer(line):
            yield Mention(number, port.start(1), port[1], Port("port", port[1]), "port")
        if self._packages.names:
            yield from self._dependencies(number, line)
            yield from self._versions(number, line)

    def _in_token(self, number: int, token: re.Match[str]) -> Iterator[Mention]:
        line, text, (start, end) = token.string, token[0], token.span()
        before, in_span = line[max(start - _REACH, 0) : start], line.count("`", 0, start) % 2 == 1
        is_program = "-" in text and before.strip() in ("", "$") and line.startswith(" ", end)
        if text.startswith("/"):
            if before[-1:] not in " (\"'" and not (in_span and before.endswith("`")):
                return  # It is the end of a path, or the second of two alternatives.
            if text.count("/") == 1:
                yield Mention(number, start + 1, text[1:], Skill(text[1:]))
        elif line.startswith("/", end):
            return  # It is a folder.
        elif _OF_SKILL.match(line, end):
            yield Mention(number, start, text, Skill(text))
        if (_OTHER_PROGRAM if text.startswith("--") else _SCRIPT_CALL).search(before):
            return
        is_code = in_span or is_program
        for offset, claim in _names(text, is_code=is_code, is_generic=self._is_generic):
            yield Mention(number, start + offset, claim.name, claim)
            value = _QUOTED_VALUE.match(line, start + offset + len(claim.name))
            if value and (is_compound(claim.name) or "`" not in value[0]):
                label = f"`{claim.name}` is"
                yield Mention(number, value.start(1), value[1], Value(claim.name, value[1]), label)

    def _dependencies(self, number: int, line: str) -> Iterator[Mention]:
        """Yield the packages in a line. A plain word needs a sign that it is a name, such as a capital."""
        for word in _PACKAGE.finditer(line):
            if canonical(word[0]) in self._packages.names and canonical(word[0]) not in _LANGUAGES:
                name, before = word[0], line[: word.start()]
                is_marked = before.endswith(("`", "**")) or before.strip() in ("", "$")
                if is_marked or is_compound(name) or not name.islower():
                    yield Mention(number, word.start(), name, Dependency(name))

    def _versions(self, number: int, line: str) -> Iterator[Mention]:
        """Yield the versions in a line. A bound or a range stays true when the project moves on."""
        for version in _VERSION.finditer(line):
            before = line[max(version.start() - _REACH, 0) : version.start()]
            product = _PRODUCT.search(before)
            labels = (f"{product[1]} {product[2]}", product[2]) if product else ()
            label = next((label for label in labels if canonical(label) in self._packages.names), None)
            if label and not _OPEN_END.match(line, version.end()) and not _OPEN_START.search(before):
                names_folder = not self._packages.folders.isdisjoint(_PACKAGE.findall(line.lower()))
                # A line that names a package's folder may be about that package, and not the root.
                for reach in (Reach.NESTED_MANIFESTS, Reach.IMAGES) if names_folder else Reach:
                    claim = Version(canonical(label), version[1], self._folder, reach)
                    yield Mention(number, version.start(1), version[1], claim, label)


@cache
def _names(token: str, *, is_code: bool, is_generic: bool) -> list[tuple[int, Claim]]:
    """Return the claims that a token makes, with their offsets in it. A path makes none."""
    may_be_key = is_code and not is_generic
    if token.startswith("--"):
        return [(option.start(), Option(option[0])) for option in re.finditer(r"--[\w-]+", token)]
    if _FILE_OR_PAGE.search(token) or _NOT_OWN.fullmatch(token):
        return []
    if token.startswith("/") or "://" in token:
        return [(0, Route(token))]
    if "/" in token:
        return [(0, Symbol("/".join(token.split("/")[:2]), may_be_key))] if token.startswith("@") else []
    if "-" in token:
        is_numbered = token.count("-") > 2 and any(map(str.isdigit, token))  # As the name of a model is.
        return [(0, Symbol(token, may_be_key or is_numbered))] if is_code or is_numbered else []
    parts = list(_IDENTIFIER.finditer(token))
    found: list[tuple[int, Claim]] = [
        (part.start(), Symbol(part[0], may_be_key or (not is_generic and bool(_CONSTANT.fullmatch(part[0])))))
        for part in parts
        if is_code or is_compound(part[0])
    ]
    if _QUALIFIED.fullmatch(token):
        found += [(0, Member(token[: part.end()], may_be_key)) for part in parts[1:]]
    return found
