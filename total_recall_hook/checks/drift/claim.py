"""A claim is something that a line says about the code, and that can be tested on one file.

Each has a lenient test for the present and a strict one for the past, so that doubt keeps it silent.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from total_recall_hook.codebase.code import CodeFile, CodeLine
from total_recall_hook.codebase.syntax import definitions, is_in_import


class Support(Enum):
    """How a file of the present bears a claim out."""

    FULL = auto()
    LEFTOVER = auto()
    """Only a test, an example or a message has the name."""
    ALIAS = auto()
    """The name is kept as an alias, or is deprecated."""


@dataclass(frozen=True)
class Claim:
    """The project has something that is called `name`. Each subclass is one kind of thing."""

    name: str

    @property
    def spellings(self) -> Sequence[str]:
        """A file that bears on the claim has all the words of one of these, in its text or its path."""
        return (self.name,)

    def is_named_by(self, file_names: Collection[str]) -> bool:
        """Return whether a file or a folder with one of these names is enough to bear the claim out."""
        return False

    def support(self, file: CodeFile) -> Support | None:
        """Return how a file of the present bears the claim out, if it does."""
        if not any(self.lines(file)):
            return None
        return Support.LEFTOVER if file.is_test else Support.FULL

    def was_true(self, file: CodeFile) -> bool:
        """Return whether a file of the past proves the claim."""
        return not file.is_test and any(self.defining_lines(file))

    def lines(self, file: CodeFile) -> Iterator[CodeLine]:
        """Yield the lines that agree with the claim."""
        for spelling in self.spellings:
            yield from file.lines_with(spelling)

    def defining_lines(self, file: CodeFile) -> Iterator[CodeLine]:
        """Yield those of the `lines` that make it true. A name that is only used may be a library's."""
        for line in self.lines(file):
            if self.is_defined_by(file, line) and not is_in_import(file.text, line.offset):
                yield line

    def is_defined_by(self, file: CodeFile, line: CodeLine) -> bool:
        return self.name in definitions(line.code)

    def implicit_forms(self, defining: Sequence[CodeLine]) -> Sequence[str]:
        """Return the spellings from which a framework derives the name, such as `dry_run` for `--dry-run`."""
        return ()
