"""Dead paths in prose, code spans and commands. Only history, or a near miss, can prove one dead."""

import re
from collections.abc import Iterator
from dataclasses import replace
from posixpath import basename, normpath, splitext

from total_recall_hook.agents.kinds import is_markdown
from total_recall_hook.checks.certainty import Rename
from total_recall_hook.checks.dead_reference.history import Removal
from total_recall_hook.checks.dead_reference.near_misses import misspelled_names, near_miss
from total_recall_hook.checks.dead_reference.page import DeadReference, Page, respell
from total_recall_hook.checks.dead_reference.patterns import (
    ALIAS,
    WILDCARD,
    dead_pattern,
    fixed_folder,
    matches_file,
)
from total_recall_hook.checks.dead_reference.trees import dead_entries
from total_recall_hook.checks.finding import Edit
from total_recall_hook.checks.wording import IN_SCOPE, ReferenceContext
from total_recall_hook.config.settings import Kind
from total_recall_hook.markdown.mentions import Mention, is_file_name, mentions

_PROJECT_VARIABLE = re.compile(
    r"[$<{][{(]?(?:(?:claude_)?(?:project|repo|workspace|skill|plugin|base)[-_]?(?:root|dir|folder)"
    r"|github_workspace|root(?:_dir)?|pwd)[)}>]?/(?=.)",
    re.IGNORECASE,
)
"""Such a variable stands for a folder from which paths are read anyway. `$HOME` or `$OUT` does not."""
_LABEL_END = re.compile(r"[^\[\]]{0,40}\][(\[]")


def dead_paths(page: Page) -> Iterator[DeadReference]:
    removed = page.history.names_in(page.document.text)
    found = list(mentions(page.document, [*removed, *misspelled_names(page), ALIAS]))
    covered = (0, 0)
    reported = set()
    for written in sorted(found, key=lambda m: (m.line, m.column, -len(m.target))):
        if (written.line, written.column) < covered or written.parents is not None:
            continue
        mention = _without_prefix(written)
        if page.exists(mention.target):
            covered = (mention.line, mention.end)
        elif dead := _dead_path(page, mention) or _dead_without_history(page, written, mention):
            covered = (mention.line, mention.end)
            reported.add((mention.line, mention.column))
            yield dead
    if removed:
        yield from dead_entries(page, found, reported)


def _without_prefix(mention: Mention) -> Mention:
    """Return a mention without the `@` of an import, or a variable that stands for one of our folders."""
    variable = _PROJECT_VARIABLE.match(mention.target)
    is_import = mention.target.startswith("@") and is_file_name(basename(mention.target))
    length = variable.end() if variable else int(is_import)
    return Mention(mention.line, mention.column + length, mention.target[length:])


def _dead_without_history(page: Page, written: Mention, mention: Mention) -> DeadReference | None:
    """Judge a word that git never had as a path. `written` is the mention with any prefix."""
    if " " in mention.target or _is_label(page, mention):
        return None  # Each word of a code span is a mention too, and a link is judged by its target.
    if written.target.startswith(ALIAS):
        return dead_pattern(page, written)
    if page.history.ending_in(key := normpath(mention.target)) or page.files.ending_in(key.lstrip("/")):
        return None
    return _in_moved_folder(page, mention) or dead_pattern(page, mention) or near_miss(page, mention)


def _in_moved_folder(page: Page, mention: Mention) -> DeadReference | None:
    """Report the folder of a pattern, or of a file that is yet to be made, if that folder has moved."""
    target, folder = mention.target, fixed_folder(mention.target)
    is_span = page.document.lines[mention.line - 1].endswith("`", 0, mention.column)
    if not (is_span or WILDCARD.search(target)) or target.startswith("/") or page.exists(folder):
        return None
    dead = _dead_path(page, replace(mention, target=f"{folder}/"))
    if not (dead and dead.edit):
        return None
    return dead if matches_file(page, dead.edit.new + target[len(folder) + 1 :]) else replace(dead, edit=None)


def _is_label(page: Page, mention: Mention) -> bool:
    return bool(_LABEL_END.match(page.document.lines[mention.line - 1], mention.end))


def _dead_path(page: Page, mention: Mention) -> DeadReference | None:
    target, key = mention.target, normpath(mention.target)
    tail, candidates = key.lstrip("/"), page.resolve(target)
    if not candidates or not page.wants(key):
        return None
    namesakes = page.files.ending_in(tail)
    if namesakes and "/" not in tail:
        return None
    exact = page.history.removal(*candidates)
    removals = [exact] if exact else []
    if not (exact or namesakes or target.startswith("/")):
        removals = page.removals_by_tail(tail)
    if not removals or page.means_namesake(target, removals[0]):
        return None
    removal = removals[0]
    context = page.context_of(mention)
    if context is None or page.is_excused(context, removal.step, mention.line):
        return None
    if not _is_meant(page, mention, context, removals, bool(exact)):
        return None

    subject = f"`{target}`"
    if not exact and removal.path != tail and len(removals) == 1:
        subject += f" (`{removal.path}`)"
    paths = (removal.path, *(path for path, base in candidates.items() if base in ("", page.governed)))
    is_label = _is_label(page, mention)
    new = page.history.destination(removal) if len(removals) == 1 else None
    if new is None:
        if context.is_given_as_example():
            return None  # It still shows what it was meant to.
        problem = f"{subject} {page.history.describe_loss(removal)}."
        dead = DeadReference(mention.line, key, problem, paths, is_label=is_label)
        return replace(dead, may_be_output=page.document.kind is Kind.SKILL and _is_common_name(tail))

    base = candidates[removal.path] if exact else removal.path.removesuffix(tail).rstrip("/")
    spelled = respell(target, base, new)
    leaves_base = spelled.startswith("../") and not target.startswith(("./", "../"))
    if leaves_base:
        spelled = respell(target, "", new)
    if any(page.tells_of_move(removal.step, target, name, mention.line) for name in (spelled, new)):
        return None
    gone = (other.path for other in page.history.ending_in(tail) if page.history.destination(other) != new)
    others = {*namesakes, *gone} - {new}
    is_unclear = (bool(others) or leaves_base) and not is_label  # A link's target says which is meant.
    edit = Edit(mention.line, mention.column, target, spelled)
    rename = Rename(
        removal.path,
        new,
        was_true=page.was_true(removal.step, target, spelled),
        is_ambiguous=is_unclear or context is IN_SCOPE or not _fits(page, context, edit, removal.path, new),
        wording=page.contexts.wording(mention.line, mention.column, len(target), any_language=is_label),
    )
    problem = f"{subject} {removal.step.describe('moved', spelled)}."
    return DeadReference(mention.line, key, problem, paths, edit, rename, is_label)


def _is_common_name(path: str) -> bool:
    """Return whether a path is a bare name, a folder or a Markdown file."""
    return "/" not in path or is_markdown(path) or not is_file_name(basename(path))


def _fits(page: Page, context: ReferenceContext, edit: Edit, old: str, new: str) -> bool:
    """Return whether the new name works in the place of the old one, with no quotes and no other command."""
    is_argument = context.role == "fence" or context.opening
    if is_argument and splitext(old)[1] != splitext(new)[1]:
        return False  # `node a.js` cannot simply run `a.ts`.
    is_whole_span = page.document.lines[edit.line - 1].endswith("`", 0, edit.column) and not context.opening
    return bool(re.fullmatch(r"[^`\n]+" if is_whole_span else r"[\w./@+\[\]()-]+", edit.new))


def _is_meant(
    page: Page, mention: Mention, context: ReferenceContext, removals: list[Removal], is_exact: bool
) -> bool:
    """Return whether a text means the removed path. A vague one must have been true when it was written."""
    target, (path, step) = mention.target, removals[0]
    is_file, is_nested = is_file_name(basename(target)), "/" in normpath(target).strip("/")
    is_span, is_sample = context.role == "span", context.is_sample_code()
    if not is_exact:
        if is_sample or WILDCARD.search(target) or not (is_nested or (is_file and is_span)):
            return False
        if is_file and path not in step.removed:
            return False  # A folder called `example.sh` does not make a path of the word.
    if context.role == "prose" and not (is_file or target.endswith("/") or target.count("/") > 1):
        return False
    if is_sample or context.is_example():
        return is_nested and page.had_line(step, mention.line)
    if context.is_doubtful():
        return page.had_line(step, mention.line)
    if page.document.kind is Kind.SKILL:  # Many are written for any project.
        return (is_nested or is_span) and page.had_text(step, target)
    is_plain = is_exact or (is_span and is_file and len(removals) == 1)
    return (is_nested and is_plain and not target.startswith("/")) or page.had_text(step, target)
