"""Tell from a commit's diff whether it can make an instruction untrue, before the search is imported."""

import os
import re
from collections.abc import Collection, Iterator
from functools import cache

from total_recall_hook.agents.discovery import Discovery
from total_recall_hook.agents.kinds import PROSE_PATHSPECS, is_instruction
from total_recall_hook.codebase import roles
from total_recall_hook.codebase.syntax import (
    DEPRECATION,
    LONGEST_LINE,
    PORT_NAME,
    VALUE,
    declarations,
    definitions,
    is_compound,
    spellings_of_option,
    without_comment,
)
from total_recall_hook.git.changes import Changes
from total_recall_hook.git.repo import Repo

_MOST_LINES, _MOST_NAMES = 2000, 100
"""A commit that removes more lines or names than this goes straight to the full search."""
_LONGEST_NAME = 200
_GREP = ("grep", "--cached", "--text", "-zFw", "--no-line-number", "--no-column", "--no-color")
_EDITED_LINES = (
    *("-c", f"core.bigFileThreshold={roles.LARGEST_FILE}"),  # Git then takes a larger file for binary.
    *("diff-index", "--cached", "--patch", "--unified=0", "--diff-filter=M", "HEAD", "--"),
)


def may_cause_drift(change: Changes, discovery: Discovery) -> bool:
    """Return whether a commit may remove or change a definition that an instruction file names."""
    names = lost_names(change, discovery)
    return names is None or (bool(names) and _are_mentioned(names, discovery))


def lost_names(change: Changes, discovery: Discovery) -> frozenset[str] | None:
    """Return what a line has to say for a commit to make it untrue, or None if the diff cannot tell."""
    repo = discovery.tree.repo
    if repo is None or len(change.parents) > 1 or any(map(roles.is_evidence, change.removed)):
        return None
    if any(map(roles.skill_name, change.changed - change.added)):
        return None
    edited = tuple(sorted(filter(roles.is_code, change.changed - change.added)))
    if len(edited) > _MOST_NAMES or any(roles.has_packages(p) or roles.task_runners(p) for p in edited):
        return None
    return _lost_in_edits(repo, edited) if edited else frozenset()


@cache
def _lost_in_edits(repo: Repo, edited: tuple[str, ...]) -> frozenset[str] | None:
    patch = _ask(repo, *_EDITED_LINES, *(f":(literal){path}" for path in edited))
    removed, added = _lines(patch, "-"), _lines(patch, "+")
    if len(removed - added) > _MOST_LINES:
        return None
    names = set(_defined_only_by(removed - added, added - removed))
    if re.search(DEPRECATION, patch):  # The old name may stay defined, and lose only its uses.
        names.update(filter(is_compound, re.findall(r"\w+", " ".join(removed - added))))
    usable = frozenset(name for name in names if name.isprintable() and len(name) <= _LONGEST_NAME)
    return usable if len(usable) <= _MOST_NAMES else None


@cache
def _are_mentioned(names: frozenset[str], discovery: Discovery) -> bool:
    assert discovery.tree.repo
    paths = _texts_with(discovery.tree.repo, names)
    if any(is_instruction(path, kind) for path, kind in discovery.find(paths).items()):
        return True
    return bool(paths) and discovery.may_be_referenced(frozenset(paths))


def _lines(patch: str, sign: str) -> set[str]:
    """Return the code of the lines that a patch removes or adds."""
    lines = (line[1:] for line in patch.split("\n") if line.startswith(sign) and len(line) <= LONGEST_LINE)
    return {without_comment(line.lstrip("\ufeff")).rstrip() for line in lines}


def _defined_only_by(removed: Collection[str], added: Collection[str]) -> Iterator[str]:
    """Yield the names that removed lines define or give a value, in the forms that a text may have."""
    gained = "\n".join(["", *added])
    for line in removed:
        has_value = re.search(VALUE, line)
        if has_value and re.search(PORT_NAME, line):
            yield from re.findall(r"\b\d{4,5}\b", line)
        for name in (*definitions(line), *re.findall(r"([\w-]++)=\d", line)):
            is_kept = f"\n{line[: line.find(name) + len(name) + 1]}" in gained
            is_removed = not is_kept and (is_compound(name) or name in declarations(line))
            if not (has_value or is_removed):
                continue
            is_route = "/" in name and not name.startswith("@")
            if is_route:  # A text may spell its parameters differently, so each segment counts.
                yield from re.findall(r"/[\w-]+", name)
            else:
                yield from spellings_of_option(name)[:2]


def _texts_with(repo: Repo, names: Collection[str]) -> set[str]:
    """Return the texts that have one of the names. A plain word counts only where it looks like code."""
    words = (argument for name in sorted(names) for argument in ("-e", name.lstrip("/")))
    rows = (row.partition("\0") for row in _ask(repo, *_GREP, *words, "--", *PROSE_PATHSPECS).split("\n"))
    plain = {name for name in names if name.isalpha() and not is_compound(name)}
    forms = [*(set(names) - plain), *(mark + name for name in plain for mark in "`<@$.:#")]
    return {path for path, _, line in rows if any(form in line for form in forms)}


def _ask(repo: Repo, *query: str) -> str:
    with repo.prefetch(query, offline=True):  # This spares the import of GitPython.
        return os.fsdecode(repo.offline(*query)[0])
