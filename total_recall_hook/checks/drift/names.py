"""The claims of `dead-name`: the project has a symbol, an option, a route, a task, a skill or a package."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from total_recall_hook.checks.drift.claim import Claim, Support
from total_recall_hook.codebase.code import CodeFile, CodeLine
from total_recall_hook.codebase.manifests import canonical
from total_recall_hook.codebase.syntax import (
    DEPRECATION,
    declarations,
    definitions,
    has_name,
    is_compound,
    name_parts,
    spellings_of_option,
)

_ALIAS = re.compile(r"\bas (\w++)|\b(\w++) = (?![Tt]rue|[Ff]alse|None|null|nil)[^\W\d][\w.]*+;?$")
_DEPRECATION = re.compile(DEPRECATION)
_TYPE_OR_FUNCTION = re.compile(r"\b(?:class|struct|enum|interface|trait|type|def|module) |\w ?[(<]")
_QUALIFIER = re.compile(r"::?|[.#]")
_PARSES_OPTION = re.compile(
    r"(?i)add_?argument|option(?!s?\b ?[=:<\[])|flag|#\[(?:arg|clap)|\bcase\b|==|argv|--[\w-]++\)"
)
_PARAMETER = re.compile(r"[:*]\w++|\$?\{[^{}]*+\}|<[^<>]*+>|\[[^\[\]]*+\]")
_PAGE = re.compile(r"\b(?:app|pages|routes)(/.+?)(?:/(?:\+?page|\+server|route|index))?\.\w++$")
"""Some frameworks make a route of a file's path."""
_TASK_HEADING = re.compile(r"<id>([\w-]++)<|^\[.*[.:]([\w-]++)\]|^([\w-]++) \{")


@dataclass(frozen=True)
class Symbol(Claim):
    """A function, a type, a variable, a key or a package of the project."""

    may_be_key: bool
    """Whether a key or a quoted word is proof enough. Where a name is easily a coincidence, it is not."""

    def is_named_by(self, file_names: Collection[str]) -> bool:
        return self.name in file_names

    def support(self, file: CodeFile) -> Support | None:
        if file.name == self.name:
            return Support.FULL
        found = None
        for line in self.lines(file):
            if self._is_alias(file, line):
                found = Support.ALIAS
            elif self._is_leftover(file, line):
                found = found or Support.LEFTOVER
            else:
                return Support.FULL
        return found

    def was_true(self, file: CodeFile) -> bool:
        if file.name == self.name and is_compound(self.name) and not file.is_test:
            return self.may_be_key or not self.name.islower()
        return (self.may_be_key or not file.is_test) and any(self.defining_lines(file))

    def is_defined_by(self, file: CodeFile, line: CodeLine) -> bool:
        if not is_compound(self.name):  # A field with a plain name is too easily another thing.
            names = declarations(line.code) if _TYPE_OR_FUNCTION.search(line.code) else []
        elif self.may_be_key and not file.is_test and "secrets." not in line.code:  # CI only passes those on.
            names = definitions(line.code)
        else:
            names = declarations(line.code)
        return self.name in names and not self._is_alias(file, line)

    def implicit_forms(self, defining: Sequence[CodeLine]) -> Sequence[str]:
        """A class of settings reads the variable `DATABASE_URL` into its field `database_url`."""
        is_variable = any(f"{mark}{self.name}" in line.code for line in defining for mark in "\"'.")
        return spellings_of_option(self.name)[2:] if is_variable and self.name.isupper() else ()

    def _is_leftover(self, file: CodeFile, line: CodeLine) -> bool:
        if file.is_test:
            return self.name not in declarations(line.code)
        return file.only_talks_of(self.name, line)

    def _is_alias(self, file: CodeFile, line: CodeLine) -> bool:
        is_second_name = any(self.name in names for names in _ALIAS.findall(line.code))
        return is_second_name or bool(_DEPRECATION.search(file.around(line, above=2, below=2)))


@dataclass(frozen=True)
class Member(Symbol):
    """A qualified name, such as `Account::Balance`. The code may nest it, and never spell it out."""

    def support(self, file: CodeFile) -> Support | None:
        *owners, member = _QUALIFIER.split(self.name)
        if not file.is_test and all(owner in file.path or file.has(owner) for owner in owners):
            for line in file.lines_with(member):
                if member in definitions(line.code) or (member[0].islower() and f".{member}" in line.code):
                    return Support.FULL
        return super().support(file)

    def was_true(self, file: CodeFile) -> bool:
        owner, member = (Symbol(part, self.may_be_key) for part in _QUALIFIER.split(self.name)[-2:])
        is_nested = not file.is_test and owner.was_true(file) and member.was_true(file)
        return (is_nested and self.support(file) is Support.FULL) or super().was_true(file)


@dataclass(frozen=True)
class Option(Claim):
    """A command-line option, or a variable of CSS."""

    @cached_property
    def spellings(self) -> Sequence[str]:
        return tuple(dict.fromkeys(spellings_of_option(self.name)))

    def lines(self, file: CodeFile) -> Iterator[CodeLine]:
        return (line for line in super().lines(file) if self.name in line.code or self._is_parsed(file, line))

    def is_defined_by(self, file: CodeFile, line: CodeLine) -> bool:
        if line.code.lstrip().startswith(f"{self.name}:"):
            return True
        return self._is_parsed(file, line) and not set(self.spellings).isdisjoint(definitions(line.code))

    def implicit_forms(self, defining: Sequence[CodeLine]) -> Sequence[str]:
        return (self.name.removeprefix("--"), *self.spellings[2:])

    def _is_parsed(self, file: CodeFile, line: CodeLine) -> bool:
        """Return whether a line sets up a parser. Otherwise it may pass the option to another program."""
        is_field = line.code.lstrip().startswith("pub ")  # Its attribute may take several lines.
        return bool(_PARSES_OPTION.search(file.around(line, above=4 if is_field else 1, below=0)))


@dataclass(frozen=True)
class Route(Claim):
    """A route or a URI, whatever the syntax of its parameters. A router may add its first segments."""

    @cached_property
    def _pattern(self) -> str:
        return _PARAMETER.sub("*", self.name)

    @cached_property
    def _last_segment(self) -> str:
        return self._pattern.rstrip("/*").rpartition("/")[2]

    @property
    def spellings(self) -> Sequence[str]:
        return (f"/{self._last_segment}",)

    def is_named_by(self, file_names: Collection[str]) -> bool:
        return self.name.startswith("/") and self._last_segment in file_names

    def was_true(self, file: CodeFile) -> bool:
        page = _PAGE.search(_PARAMETER.sub("*", file.path))
        return bool(page and page[1] == self._pattern) or super().was_true(file)

    def lines(self, file: CodeFile) -> Iterator[CodeLine]:
        for line in super().lines(file):
            if has_name(_PARAMETER.sub("*", line.code), self._pattern) or self.is_defined_by(file, line):
                yield line

    def is_defined_by(self, file: CodeFile, line: CodeLine) -> bool:
        quoted = (_PARAMETER.sub("*", text).rstrip("/") for text in definitions(line.code))
        return any(self.spellings[0] in text and self._pattern.endswith(text) for text in quoted)

    def implicit_forms(self, defining: Sequence[CodeLine]) -> Sequence[str]:
        """A router that is mounted at `/api/users` can hold `/api/users/:id`."""
        return [f"{quote}{self._pattern.rstrip('/*')}{quote}" for quote in "\"'"]


@dataclass(frozen=True)
class Task(Claim):
    """A task or a profile of a runner. Only that runner's files count, as the name may be a plain word."""

    runner: str

    @property
    def spellings(self) -> Sequence[str]:
        last = self.name.rpartition(":")[2]  # A namespace or an included file may add the start.
        return (last, last[0].upper() + last[1:])

    def lines(self, file: CodeFile) -> Iterator[CodeLine]:
        return super().lines(file) if self.runner in file.runners else iter(())

    def is_defined_by(self, file: CodeFile, line: CodeLine) -> bool:
        names = {*definitions(line.code), *map("".join, _TASK_HEADING.findall(line.code))}
        return not names.isdisjoint((self.name, *self.spellings))


@dataclass(frozen=True)
class Skill(Claim):
    """A skill, a command or a subagent."""

    def support(self, file: CodeFile) -> Support | None:
        return Support.FULL if self.was_true(file) else None

    def was_true(self, file: CodeFile) -> bool:
        return file.is_skill and (file.name == self.name or file.has(self.name))


@dataclass(frozen=True)
class Dependency(Claim):
    """A package or a tool, which prose may spell as a product, like "GoodJob" for `good_job`."""

    @cached_property
    def spellings(self) -> Sequence[str]:
        joined = [joiner.join(name_parts(self.name)) for joiner in ("", "-", "_")]
        return tuple(dict.fromkeys((self.name, self.name.title(), *joined, f"{joined[0]}css")))

    def lines(self, file: CodeFile) -> Iterator[CodeLine]:
        for spelling in self.spellings:
            yield from (line for line in file.lines_with(spelling) if not file.only_talks_of(spelling, line))

    def support(self, file: CodeFile) -> Support | None:
        return Support.FULL if canonical(self.name) in file.packages else super().support(file)

    def was_true(self, file: CodeFile) -> bool:
        return not file.is_test and canonical(self.name) in file.packages
