"""What took the place of a name or a value: the text that stands in otherwise equal lines."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from total_recall_hook.checks.drift.claim import Claim
from total_recall_hook.checks.drift.evidence import Loss, earlier_files
from total_recall_hook.checks.drift.values import Value
from total_recall_hook.codebase.code import Code, CodeFile
from total_recall_hook.codebase.syntax import name_parts, places, without_comment
from total_recall_hook.codebase.timeline import FileEdit

_MOST_COMPARED = 20
"""So many of the files that had a name are compared, as many new files, and as many lines."""


class Successor(NamedTuple):
    text: str
    is_certain: bool


def new_value(code: Code, claim: Value, loss: Loss) -> Successor | None:
    """Return the value that stands in the old one's place now. It is certain if there is no other."""
    befores = {file.path: file for file in earlier_files(code.blobs, _edits(loss)) if claim.was_true(file)}
    by_file = {file.path: claim.replacements(befores[file.path], file) for file in code.read(befores)}
    own = by_file.get(loss.file.path)
    if not own:
        return None
    is_only = len(set().union(*by_file.values())) == 1
    return Successor(" and ".join(sorted(own)), is_certain=is_only and all(own.values()))


def new_name(code: Code, claim: Claim, loss: Loss) -> Successor | None:
    """Return the name that the interval put in the old one's place, if there is only one.

    It is certain if the definition changed so, and either a use did too or the body stayed the same.
    """
    old = claim.name
    edits = _edits(loss)
    added = [edit for edit in loss.interval.edits if not edit.before][:_MOST_COMPARED]
    befores = list(earlier_files(code.blobs, edits))
    afters = list(_later_files(code, loss, [*edits, *added]))
    was, now = _lines(befores), _lines(afters)
    gained = [without_comment(line).strip() for line in now - was]

    defining = {line.code.strip() for line in claim.defining_lines(loss.file)}
    uses = {line.code.strip() for file in befores for line in file.lines_with(old)} - defining - now
    by_definition, by_use = _substitutes(old, defining, gained), _substitutes(old, uses, gained)
    fresh = {new for new in by_definition | by_use if not any(file.has(new) for file in befores)}
    redefined = fresh & by_definition.keys()
    certain = {new for new in redefined if by_use[new] or _keeps_body(claim, new, loss.file, afters)}
    likely = certain or {new for new in fresh if by_use[new] > 1 and _shared_parts(old, new)}
    likely = likely or {new for new in redefined if _shared_parts(old, new) > 1}
    if len(likely) != 1:
        return None
    [new] = likely
    is_alive = any(file.has(new) for file in code.read([file.path for file in afters]))
    return Successor(new, bool(certain)) if is_alive else None


def _edits(loss: Loss) -> list[FileEdit]:
    return list(dict.fromkeys((loss.edit, *loss.users[:_MOST_COMPARED])))


def _later_files(code: Code, loss: Loss, edits: Iterable[FileEdit]) -> Iterator[CodeFile]:
    if loss.interval.is_current:
        return code.read([edit.path for edit in edits])
    return code.blobs.read([(edit.path, edit.after) for edit in edits])


def _lines(files: Iterable[CodeFile]) -> set[str]:
    return {line for file in files for line in file.stripped_lines}


def _substitutes(old: str, lines: Collection[str], gained: Sequence[str]) -> Counter[str]:
    """Count, for each other name, the lines that it turns into a gained one when it is put for `old`."""
    shape = re.compile(r"\w+" if re.fullmatch(r"\w+", old) else r"[\w@/:.{}-]+")
    found = Counter[str]()
    for line in sorted(lines)[:_MOST_COMPARED]:
        start = line[: next(places(line, old), 0)]
        names = (shape.match(other, len(start)) for other in gained if other.startswith(start))
        found.update({new[0] for new in names if new and _renamed(line, old, new[0]) == new.string})
    return found


def _keeps_body(claim: Claim, new: str, before: CodeFile, afters: Iterable[CodeFile]) -> bool:
    """Return whether a definition has a body, whose first lines are the same under the new name."""
    head, *below = before.around(next(claim.defining_lines(before)), above=0, below=5).split("\n")
    indent = head[: len(head) - len(head.lstrip())]
    body = takewhile(lambda line: not line or line.startswith((f"{indent} ", f"{indent}\t")), below)
    words = " ".join(body).split()
    expected = _renamed(" ".join((*head.split(), *words)), claim.name, new)
    return len(words) > 1 and any(
        expected in " ".join(file.text.split()) for file in afters if new in file.text
    )


def _renamed(text: str, old: str, new: str) -> str:
    for start in reversed(list(places(text, old))):
        text = text[:start] + new + text[start + len(old) :]
    return text


def _shared_parts(old: str, new: str) -> int:
    return len(set(name_parts(old)).intersection(name_parts(new)))
