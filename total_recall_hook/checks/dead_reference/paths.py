"""Paths in prose, code spans, commands and drawings of trees. Only history can prove one dead."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING

from total_recall_hook.checks.certainty import Rename
from total_recall_hook.checks.dead_reference import cues
from total_recall_hook.checks.dead_reference.history import Removal
from total_recall_hook.checks.dead_reference.page import Dead, Page, key_of, respelled
from total_recall_hook.checks.finding import Edit
from total_recall_hook.config.settings import Kind
from total_recall_hook.markdown.mentions import Mention, is_file_name, mentions
from total_recall_hook.snapshots.tree import VENDORED

if TYPE_CHECKING:
    from total_recall_hook.checks.dead_reference.surroundings import Around

_ASIDE = re.compile(
    r"[._]*(?:fixtures?|test[-_]?data|data|snapshots|examples?|samples?|deprecated|archived?)_*"
)
_PATTERN = re.compile(r"[{}<>*$]")
_LABEL_END = re.compile(r"[^\[\]]{0,40}\][(\[]")


def dead_paths(page: Page, *, unproven_too: bool) -> Iterator[Dead]:
    """Only `unproven_too` looks at paths whose names history has never lost, for `page.lacks_proof`."""
    found = mentions(page.document, None if unproven_too else page.history.names_in(page.document.text))
    covered = (0, 0)
    dead_branches: set[tuple[str, ...]] = set()
    for mention in sorted(found, key=lambda m: (m.line, m.column, -len(m.target))):
        if (mention.line, mention.column) < covered:
            continue
        if mention.parents is not None:
            if mention.parents in dead_branches:  # Its folder's finding says it all.
                dead_branches.add((*mention.parents, mention.target))
            elif dead := _dead_branch(page, mention):
                dead_branches.add((*mention.parents, mention.target))
                yield dead
            continue
        if mention.target.startswith("@") and is_file_name(posixpath.basename(mention.target)):
            mention = Mention(mention.line, mention.column + 1, mention.target[1:])
        readings = page.readings(mention.target)
        if any(map(page.places.has, readings)):
            covered = (mention.line, mention.end)
        elif readings and page.wants(key_of(mention.target)) and (dead := _dead(page, mention, readings)):
            covered = (mention.line, mention.end)
            yield dead


def _dead(page: Page, mention: Mention, readings: dict[str, str]) -> Dead | None:
    target, line = mention.target, page.document.lines[mention.line - 1]
    tail = key_of(target).lstrip("/")
    namesakes = page.places.ending_in(tail)
    if namesakes and "/" not in tail:
        return None
    exact = next(filter(None, map(page.history.removal, readings)), None)
    removals = [exact] if exact else [] if namesakes or target[0] == "/" else _removed_tails(page, tail)
    if not removals:
        is_path = "/" in target and (target.endswith("/") or is_file_name(posixpath.basename(target)))
        page.lacks_proof |= is_path and not namesakes and not cues.is_placeholder(target)
        return None
    removal = removals[0]
    if namesakes and not _outranks(page, removal, namesakes, target):
        return None
    around = page.around(mention.line, mention.column, len(target))
    if (
        around is None
        or cues.is_excused(around, lambda: page.stood_before(removal.step, mention.line))
        or not _is_meant(page, mention, around, removals, bool(exact))
    ):
        return None

    new = page.history.destination(removal) if len(removals) == 1 else None
    subject = (
        f"`{target}`" if exact or removal.path == tail or removals[1:] else f"`{target}` (`{removal.path}`)"
    )
    paths = (removal.path, *(path for path, base in readings.items() if base in ("", page.governed)))
    is_label = bool(_LABEL_END.match(line, mention.end))
    if new is None:
        problem = f"{subject} {page.history.tells_end(removal)}."
        return Dead(mention.line, key_of(target), problem, paths, is_label=is_label)
    base = readings[removal.path] if exact else removal.path.removesuffix(tail).rstrip("/")
    spelled = respelled(target, base, new)
    leaves_base = spelled.startswith("../") and not target.startswith(("./", "../"))
    if leaves_base:
        spelled = respelled(target, "", new)
    if any(page.tells_of_move(removal.step, name, target, mention.line) for name in (spelled, new)):
        return None
    gone = (other.path for other in page.history.ending_in(tail) if page.history.destination(other) != new)
    others = {*namesakes, *gone} - {new}
    is_unclear = (bool(others) or leaves_base) and not is_label  # A link's target says which is meant.
    is_argument = around.role == "fence" or bool(around.opening)  # `node a.js` cannot simply run `a.ts`.
    changes_type = posixpath.splitext(new)[1] != posixpath.splitext(removal.path)[1]
    is_whole_span = line[mention.column - 1 : mention.column] == "`" and not around.opening
    needs_quotes = not re.fullmatch(r"[^`\n]+" if is_whole_span else r"[\w./@+\[\]()-]+", spelled)
    rename = Rename(
        removal.path,
        new,
        was_true=page.was_true(removal.step, spelled, target),
        is_ambiguous=is_unclear or needs_quotes or (is_argument and changes_type),
        wording=page.wording(mention.line, mention.column, len(target), any_language=is_label),
    )
    problem = f"{subject} {removal.step.tells('moved', spelled)}."
    edit = Edit(mention.line, mention.column, target, spelled)
    return Dead(mention.line, key_of(target), problem, paths, edit, rename, is_label=is_label)


def _removed_tails(page: Page, tail: str) -> list[Removal]:
    """Not what another package or a test's data lost. A name that many files had is a convention."""
    within = f"{page.governed}/".lstrip("/")
    removals = [
        removal
        for removal in page.history.ending_in(tail)
        if removal.path.startswith(within)
        and not any(map(_is_aside, removal.path[len(within) :].removesuffix(tail).split("/")))
    ]
    return (
        [] if "/" not in tail and max(Counter(r.step for r in removals).values(), default=0) > 2 else removals
    )


def _is_aside(folder: str) -> bool:
    return folder in VENDORED or bool(_ASIDE.fullmatch(folder))


def _outranks(page: Page, removal: Removal, namesakes: list[str], target: str) -> bool:
    """Whether the author meant the path that went, and not a deeper one that ends like it."""
    if any(path in namesakes for path in page.readings(target)):
        return False
    nearer = page.governed and not removal.path.startswith(f"{page.governed}/")
    if nearer and any(path.startswith(f"{page.governed}/") for path in namesakes):
        return False
    return page.named_before(removal.step, target)


def _is_meant(page: Page, mention: Mention, around: "Around", removals: list[Removal], exact: bool) -> bool:
    """The less a text looks like that very path, the more it takes: that it was true when it was written."""
    target, step = mention.target, removals[0].step
    is_file, is_nested = is_file_name(posixpath.basename(target)), "/" in key_of(target).strip("/")
    if not exact and (_PATTERN.search(target) or (is_file and removals[0].path not in step.removed)):
        return False  # A folder called `example.sh` does not make a path of the word.
    is_sample = around.role == "fence" and around.language not in cues.SHELLS
    if not is_nested and (cues.is_example(around) or is_sample):
        return False
    if around.role == "prose" and not (is_file or target.endswith("/") or target.count("/") > 1):
        return False
    if not exact and (is_sample or not (is_file or is_nested) or (around.role != "span" and not is_nested)):
        return False
    if is_sample or cues.is_example(around) or cues.is_doubtful(around):
        return page.stood_before(step, mention.line)
    if page.document.kind is Kind.SKILL:  # Many are written for any project.
        return (is_nested or around.role == "span") and page.named_before(step, target)
    is_plain = exact or (around.role == "span" and is_file and len(removals) == 1)
    return (is_nested and is_plain and target[0] != "/") or page.named_before(step, target)


def _dead_branch(page: Page, mention: Mention) -> Dead | None:
    """The top of a drawing may be a folder, or the name of the project."""
    root, *parents = (name.strip("/") or "." for name in mention.parents or ())
    below = posixpath.join(*parents, mention.target)
    whole = posixpath.join(root, below)
    readings = [*page.readings(whole)]
    if not page.wants(key_of(whole)) or any(map(page.places.has, readings)):
        return None
    if not any(map(page.places.has, page.readings(root))):
        if any(map(page.places.has, page.readings(below))):
            return None
        if any(map(page.history.removal, page.readings(root))):
            return None  # The top line has the finding.
        readings += page.readings(below)
    removal = next(filter(None, map(page.history.removal, readings)), None)
    namesakes = page.places.ending_in(key_of(whole))
    if removal and namesakes and not _outranks(page, removal, namesakes, whole):
        return None
    around = removal and page.around(mention.line, mention.column, len(mention.target))
    if not removal or not around or around.role != "fence":
        return None
    if cues.is_excused(around, lambda: page.stood_before(removal.step, mention.line)):
        return None
    if not page.named_before(removal.step, mention.target):
        return None
    new = page.history.destination(removal)
    told = removal.step.tells("moved", new) if new else page.history.tells_end(removal)
    where = "" if removal.path == key_of(mention.target) else f" (`{removal.path}`)"
    return Dead(mention.line, key_of(whole), f"`{mention.target}`{where} {told}.", (removal.path,))
