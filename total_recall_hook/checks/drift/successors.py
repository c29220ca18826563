"""What became of a claim: the name or the value that stands in its place in otherwise equal lines."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from functools import cached_property
from itertools import takewhile
from typing import NamedTuple

from total_recall_hook.checks.drift.claim import Claim, Support
from total_recall_hook.checks.drift.evidence import Loss, earlier_files
from total_recall_hook.checks.drift.names import Dependency
from total_recall_hook.checks.drift.values import Value
from total_recall_hook.codebase.code import Code, CodeFile
from total_recall_hook.codebase.manifests import canonical
from total_recall_hook.codebase.syntax import LONGEST_LINE, has_name, name_parts, places, without_comment
from total_recall_hook.git.history import FileEdit

_MOST_COMPARED = 20
"""This limits the files that had a name, the new files, and the lines that are compared."""


class Successor(NamedTuple):
    text: str
    is_certain: bool


class Fate(NamedTuple):
    loss: Loss
    successor: Successor | None


def fate_of(code: Code, claim: Claim, loss: Loss, remains: Collection[Support]) -> Fate | None:
    """Return what became of a claim of which only `remains` are left, or None if it may still be true."""
    if code.is_hidden(loss.file.path):
        return None
    if isinstance(claim, Value):
        value = _new_value(code, claim, loss)
        return Fate(loss, value) if value else None
    if isinstance(claim, Dependency) and claim.name.upper() in code.variable_prefixes:
        return None  # A service can be in use without its package.
    comparison = _Comparison(code, claim, loss)
    if (Support.LEFTOVER in remains and loss.file.is_test) or comparison.is_rewritten():
        return None
    is_package = canonical(claim.name) in loss.file.packages  # One that replaces it is not the same thing.
    name = None if is_package else comparison.new_name()
    is_absence_proof = Support.ALIAS not in remains and not code.is_partial
    return Fate(loss, name) if is_absence_proof or name else None


def _new_value(code: Code, claim: Value, loss: Loss) -> Successor | None:
    """Return the value that stands in the old one's place now. It is certain if every file has just that."""
    befores = {file.path: file for file in earlier_files(code.blobs, _edits(loss)) if claim.support(file)}
    by_file = {file.path: claim.replacements(befores[file.path], file) for file in code.read(befores)}
    own = by_file.get(loss.file.path)
    if not own:
        return None
    is_only = len(own) == 1 and all(new == own for path, new in by_file.items() if not befores[path].is_test)
    return Successor(" and ".join(sorted(own)), is_certain=is_only and all(own.values()))


class _Comparison:
    """The files that had a name, before and after the interval that took it away, and the new files."""

    def __init__(self, code: Code, claim: Claim, loss: Loss) -> None:
        self._code, self._claim, self._file = code, claim, loss.file
        added = [edit for edit in loss.interval.edits if not edit.before][:_MOST_COMPARED]
        edits = [*_edits(loss), *added]
        self._befores = list(earlier_files(code.blobs, edits))
        if loss.interval.is_current:
            self._afters = list(code.read([edit.path for edit in edits]))
        else:
            self._afters = list(code.blobs.read([(edit.path, edit.after) for edit in edits]))
        self._lines_after = _lines(self._afters)
        self._defining = list(claim.defining_lines(loss.file))

    def is_rewritten(self) -> bool:
        """Return whether the thing lives on in a form that a framework turns into its name."""
        forms = self._claim.implicit_forms(self._defining)
        return any(has_name(line, form) for form in forms for line in self._gained)

    def new_name(self) -> Successor | None:
        """Return the name that took the old one's place, if there is only one and it is still in use.

        It is certain if the definition, its body and every use changed in that name alone.
        """
        old, defining = self._claim.name, {line.code.strip() for line in self._defining}
        lines = {line.code.strip() for file in self._befores for line in file.lines_with(old)}
        uses = sorted(lines - defining - self._lines_after)[:_MOST_COMPARED]
        by_definition, by_use = self._substitutes(sorted(defining)[:_MOST_COMPARED]), self._substitutes(uses)
        fresh = {new for new in by_definition | by_use if not any(file.has(new) for file in self._befores)}
        redefined = fresh & by_definition.keys()

        evident = {new for new in redefined if by_use[new] or (self._body and self._keeps_body(new))}
        alike = {new for new in fresh if by_use[new] > 1 and _shared_parts(old, new)}
        likely = evident or alike or {new for new in redefined if _shared_parts(old, new) > 1}
        if len(likely) != 1:
            return None
        [new] = likely
        if not any(file.has(new) for file in self._code.read([file.path for file in self._afters])):
            return None
        return Successor(new, bool(evident) and by_use[new] == len(uses) and self._keeps_body(new))

    @cached_property
    def _gained(self) -> list[str]:
        return [without_comment(line).strip() for line in self._lines_after - _lines(self._befores)]

    def _substitutes(self, lines: Iterable[str]) -> Counter[str]:
        """Count, for each other name, the lines that it turns into a gained one."""
        old = self._claim.name
        shape = re.compile(r"\w+" if re.fullmatch(r"\w+", old) else r"[\w@/:.{}-]+")
        found = Counter[str]()
        for line in lines:
            start = line[: next(places(line, old), 0)]
            names = (shape.match(other, len(start)) for other in self._gained if other.startswith(start))
            found.update({new[0] for new in names if new and _renamed(line, old, new[0]) == new.string})
        return found

    @cached_property
    def _body(self) -> list[str]:
        """The words of the first lines under the definition. A lone `pass` is no body."""
        lines = self._file.around(self._defining[0], above=0, below=5).split("\n")
        head, *below = (line for line in lines if line.strip() not in ("", "{"))
        indent = head[: len(head) - len(head.lstrip())]
        body = takewhile(lambda line: line.startswith((f"{indent} ", f"{indent}\t")), below)
        words = " ".join(body).split()
        return words if len(words) > 1 else []

    def _keeps_body(self, new: str) -> bool:
        """Return whether the body, if there is one, is the same under a new name."""
        expected = _renamed(" ".join(self._body), self._claim.name, new)
        heads = (
            file.around(line, above=0, below=8) for file in self._afters for line in file.lines_with(new)
        )
        return any(expected in " ".join(text.split()) for text in heads)


def _edits(loss: Loss) -> list[FileEdit]:
    return list(dict.fromkeys((loss.edit, *loss.related_edits[:_MOST_COMPARED])))


def _lines(files: Iterable[CodeFile]) -> set[str]:
    return {line.strip() for file in files for line in file.text.split("\n") if len(line) <= LONGEST_LINE}


def _renamed(text: str, old: str, new: str) -> str:
    for start in reversed(list(places(text, old))):
        text = text[:start] + new + text[start + len(old) :]
    return text


def _shared_parts(old: str, new: str) -> int:
    return len(set(name_parts(old)).intersection(name_parts(new)))
