"""The claims of a file's statements."""

import re
from collections.abc import Iterator, Sequence
from hashlib import blake2b
from itertools import zip_longest
from typing import NamedTuple

from total_recall_hook.checks.conflict.amounts import amounts, counts
from total_recall_hook.checks.conflict.choices import choices, command_choice
from total_recall_hook.checks.conflict.claim import Claim
from total_recall_hook.checks.conflict.clauses import clauses
from total_recall_hook.checks.conflict.names import names
from total_recall_hook.checks.conflict.settings import introduced, settings
from total_recall_hook.checks.conflict.stances import needs, stances
from total_recall_hook.documents.statement import Statement

_EXCEPTION = re.compile(
    r"(?i)\W*(?:(?:the )?(?:only |one )?except(?:ions?:|ion is|ions are| )|unless|however|but )"
)
_WARNING = re.compile(r"(?i)[❌✗🚫]|\b(?:bad|wrong|incorrect|never|not|don't|avoid|instead|before|old)\b")
_OVERRIDE = re.compile(r"(?i)\b(?:overrides?|supersedes?|takes? precedence over) (?:the|any|all|what|`)")
_STRUCK = re.compile(r"(?i)~~|</?(?:del|s|strike)>")


class Saying(NamedTuple):
    """All that a statement's claims depend on."""

    statement: Statement
    """With no line numbers, so that it is the same after an edit elsewhere."""
    opens_block: bool
    is_mixed: bool
    """Whether it is among commands of which some are warned against."""

    @property
    def digest(self) -> bytes:
        return blake2b(ascii((*self.statement, *self[1:])).encode(), digest_size=12).digest()


def sayings(statements: Sequence[Statement], lines: Sequence[str]) -> Iterator[tuple[int, str, Saying]]:
    """The statements that may claim something, each with its index and its setting."""
    statements = list(introduced(statements, lines))
    setting = list(settings(statements))
    struck = {s.block for s in statements if any(map(_STRUCK.search, lines[s.line - 1 : s.last_line]))}
    overriding = {s.section for s in statements if s.text.startswith("This") and _OVERRIDE.search(s.text)}
    mixed = {s.block for s in statements if s.kind == "command" and _WARNING.search(s.text)}
    for index, (statement, following) in enumerate(zip_longest(statements, statements[1:])):
        if statement.kind == "code" or statement.section in overriding or statement.block in struck:
            continue
        if statement.text.startswith("(") and statement.text.rstrip(".").endswith(")"):
            continue  # A remark on the sentence before it.
        if following and following.section == statement.section and _EXCEPTION.match(following.text):
            continue
        opens_block = not index or statements[index - 1].block != statement.block
        unplaced = Statement(statement.text, statement.kind, 0, 0, 0, 0, statement.headings, statement.lead)
        yield index, setting[index], Saying(unplaced, opens_block, statement.block in mixed)


def claims(saying: Saying) -> Iterator[Claim]:
    for clause in clauses(saying.statement, opens_block=saying.opens_block):
        if saying.statement.kind != "command":
            for read in (amounts, counts, choices, names, stances, needs):
                yield from read(clause)
        elif clause.mood == "fact" and not saying.is_mixed:
            yield from command_choice(clause.text)
