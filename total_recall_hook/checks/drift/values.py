"""The claims of `stale-value`: a setting, a port or a package has a certain value."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum, auto

from total_recall_hook.checks.drift.claim import Claim, Support
from total_recall_hook.codebase import roles
from total_recall_hook.codebase.code import CodeFile, CodeLine
from total_recall_hook.codebase.manifests import admits, is_in_series
from total_recall_hook.codebase.syntax import LONGEST_LINE, PORT_NAME, VALUE, places, without_comment

_VALUE = re.compile(VALUE)
_PORT_NAME = re.compile(PORT_NAME)
_EXPRESSION = re.compile(r"[-*/+<]++\(?\d|x")
"""After a number, this shows that it is not the whole value, as in `60 * 60` or `0x400`."""


@dataclass(frozen=True)
class Value(Claim):
    """The code gives `name` a number, true or false."""

    value: str
    """The value as the instruction file spells it."""

    @property
    def spellings(self) -> Sequence[str]:
        has_one_form = self.value.isdigit() and len(self.value) < len("1000")
        return (f"{self.name} {self.value}" if has_one_form else self.name,)

    def lines(self, file: CodeFile) -> Iterator[CodeLine]:
        return (line for line in file.lines_with(self.name) if any(self._agreeing(line.code)))

    def is_defined_by(self, file: CodeFile, line: CodeLine) -> bool:
        return f"{self.name}=" in line.code or super().is_defined_by(file, line)

    def replacements(self, before: CodeFile, after: CodeFile) -> dict[str, bool]:
        """Return the values that took this one's place, each with whether it can stand in for it in a text.

        It cannot if the rest of the line changed too, which may hold a unit, or if it reverses a rule.
        """
        if not self.was_true(before):
            return {}
        earlier = set(self._settings(before))
        old = {(place, rest) for place, value, rest in earlier if self._is_same(value)}
        found = {}
        for place, value, rest in set(self._settings(after)) - earlier:
            rests = {other_rest for other_place, other_rest in old if other_place == place}
            if rest in rests or (rests and not _EXPRESSION.match(rest)):
                found[self._as_written(value)] = rest in rests and value[0].isdigit()
        return found

    def _settings(self, file: CodeFile) -> Iterator[tuple[tuple[str, ...], str, str]]:
        """Yield each value with its place and the rest of its line. A place is a section and a key."""
        sections: list[tuple[int, str]] = []
        for line in file.text.split("\n"):
            code = without_comment(line) if len(line) <= LONGEST_LINE else ""
            if code.strip():
                depth = -1 if code.startswith("[") else len(code) - len(code.lstrip())
                while sections and sections[-1][0] >= depth:
                    sections.pop()
                for value in self._values(code):
                    place = (*(text for _, text in sections[-1:]), _squeezed(code[: value.start()]))
                    yield place, value[0], _squeezed(line[value.end() :]).rstrip(",")
                sections.append((depth, _squeezed(code)))

    def _values(self, code: str) -> Iterator[re.Match[str]]:
        """Yield the first value after each place where a line has the name."""
        return filter(None, (_VALUE.search(code, end) for end in self._ends_of_names(code)))

    def _ends_of_names(self, code: str) -> Iterator[int]:
        return (start + len(self.name) for start in places(code, self.name))

    def _agreeing(self, code: str) -> Iterator[re.Match[str]]:
        return (value for value in self._values(code) if self._is_same(value[0]))

    def _is_same(self, value: str) -> bool:
        one, other = _plain(value), _plain(self.value)
        return float(one) == float(other) if one[0].isdigit() and other[0].isdigit() else one == other

    def _as_written(self, value: str) -> str:
        plain = _plain(value)
        return f"{int(plain):,}" if "," in self.value and plain.isdigit() else plain


@dataclass(frozen=True)
class Port(Value):
    """Something listens on a port, whatever the code calls it."""

    @property
    def spellings(self) -> Sequence[str]:
        return (self.value,)

    def lines(self, file: CodeFile) -> Iterator[CodeLine]:
        for line in file.lines_with(self.value):
            if _PORT_NAME.search(line.code) or f":{self.value}" in line.code or f"{self.value}:" in line.code:
                yield line

    def is_defined_by(self, file: CodeFile, line: CodeLine) -> bool:
        return any(self._agreeing(line.code))

    def _ends_of_names(self, code: str) -> Iterator[int]:
        return (name.end() for name in _PORT_NAME.finditer(code))


class Reach(IntEnum):
    """The files that can give a version, from the most authoritative. Each value includes those before it."""

    OWN_MANIFESTS = auto()
    """Those in the folder that an instruction file governs, or above it."""
    NESTED_MANIFESTS = auto()
    IMAGES = auto()


@dataclass(frozen=True)
class Version(Value):
    """The project uses a version of a language or a package. `name` is in its canonical form."""

    folder: str
    """The folder that the instruction file governs."""
    reach: Reach
    """Which files count. A line makes a claim for each, so that one which lags behind does not excuse it."""

    @property
    def spellings(self) -> Sequence[str]:
        return ()  # It is tested on every file that declares packages.

    def support(self, file: CodeFile) -> Support | None:
        is_alike = any(
            is_in_series(v, self.value) or is_in_series(self.value, v) for v in self._versions(file)
        )
        return Support.FULL if is_alike else None

    def was_true(self, file: CodeFile) -> bool:
        return any(is_in_series(version, self.value) for version in self._versions(file))

    def replacements(self, before: CodeFile, after: CodeFile) -> dict[str, bool]:
        length = len(self.value.split("."))
        gained = self._versions(after) - self._versions(before)
        others = (version.rstrip("+") for version in gained if not admits(version, self.value))
        series = ".".join(self.value.split(".")[:2])  # A patch release is not worth an edit.
        return {".".join(new.split(".")[:length]): True for new in others if not is_in_series(new, series)}

    def _versions(self, file: CodeFile) -> set[str]:
        if self.name not in file.packages or file.is_test:
            return set()
        folder, governed = f"/{file.path}".rpartition("/")[0] + "/", f"/{self.folder}".rstrip("/") + "/"
        if not (governed.startswith(folder) or folder.startswith(governed)):
            return set()
        reach = Reach.OWN_MANIFESTS if governed.startswith(folder) else Reach.NESTED_MANIFESTS
        is_in_reach = self.reach >= (reach if roles.is_manifest(file.path) else Reach.IMAGES)
        return file.packages[self.name] if is_in_reach else set()


def _plain(value: str) -> str:
    return re.sub("[_,]", "", value.lower())


def _squeezed(text: str) -> str:
    """Return code without its spaces, which a formatter may change."""
    return "".join(text.split())
