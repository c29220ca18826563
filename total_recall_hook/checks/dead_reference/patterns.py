"""Dead patterns: globs, `<Name>` placeholders, `{a,b}` choices, and imports behind the alias `@/`.

A pattern is dead if it matched a file while its line was there, and matches none now.
"""

import re
from collections.abc import Iterable, Iterator
from posixpath import dirname, normpath

from total_recall_hook.agents.agent import Dialect
from total_recall_hook.agents.globs import Glob
from total_recall_hook.checks.certainty import Rename, is_certain
from total_recall_hook.checks.dead_reference.history import Removal
from total_recall_hook.checks.dead_reference.page import DeadReference, Page
from total_recall_hook.checks.wording import ReferenceContext
from total_recall_hook.markdown.mentions import Mention

ALIAS = "@/"
"""Bundlers let this stand for the folder of a package's sources, and let an import omit its extension."""
WILDCARD = re.compile(r"[{}<>*$]")
_IMPORT_ENDINGS = ("", ".ts", ".tsx", ".js", ".jsx", ".vue")
_PLACEHOLDER = re.compile(r"<[\w-]++>|\$?\{[\w-]++\}|\$\w++")
_MOST_CHOICES = 30


def dead_pattern(page: Page, mention: Mention) -> DeadReference | None:
    written, key = mention.target, normpath(mention.target)
    is_import = written.startswith(ALIAS)
    if not (is_import or (WILDCARD.search(key) and page.history.ending_in(fixed_folder(key)))):
        return None
    choices = _choices(key.removeprefix(ALIAS)) if page.wants(key) else []
    is_glob = any("*" in choice for choice in choices)
    # `*.{ts,tsx}` means either kind of file, while `{main,state}.ts` names two files.
    for group in [choices] if is_glob else [[choice] for choice in choices]:
        removal = next((each for choice in group for each in _lost_matches(page, choice, is_import)), None)
        if not removal or any(matches_file(page, choice) for choice in group):
            continue
        context = page.context_of(mention)
        if context is None or page.is_excused(context, removal.step, mention.line):
            return None
        if is_glob and _may_refill(page, group[0], removal, context):
            return None
        if _PLACEHOLDER.search(written) and removal.path not in removal.step.likely_renames:
            return None  # It says where such files go, whether or not there are any.
        if page.had_line(removal.step, mention.line) and (is_import or not context.is_sample_code()):
            fault = "matches no file any more" if is_glob else "names a path that is gone"
            problem = f"`{written}` {fault}: `{removal.path}` {page.history.describe_fate(removal)}."
            return DeadReference(mention.line, key, problem, (removal.path,))
    return None


def fixed_folder(target: str) -> str:
    """Return the folder that a path or a pattern starts with, up to any wildcard."""
    return dirname(WILDCARD.split(target.rstrip("/"))[0])


def matches_file(page: Page, target: str) -> bool:
    """Return whether a path or a pattern leads to something, from any folder of the project."""
    for pattern in _choices(normpath(target)):
        if "*" not in pattern:
            if page.exists(pattern) or page.files.ending_in(pattern):
                return True
            continue
        fixed = fixed_folder(pattern)
        for folder in map(page.files.real, {*page.files.ending_in(fixed), *page.resolve(fixed)}):
            if folder is None or any(_matching(pattern, folder, page.view.tree.under(folder))):
                return True
    return False


def _choices(pattern: str) -> list[str]:
    """Return a pattern with its braces expanded, and with a star for each placeholder."""
    is_small = pattern.count(",") < _MOST_CHOICES and ".." not in pattern.lstrip("./")
    return Glob(_PLACEHOLDER.sub("*", pattern), Dialect()).expansions[:_MOST_CHOICES] if is_small else []


def _lost_matches(page: Page, pattern: str, is_import: bool) -> Iterator[Removal]:
    if "*" not in pattern:
        for ending in _IMPORT_ENDINGS if is_import else [""]:
            yield from page.removals_by_tail(pattern + ending)
        return
    for folder, step in page.removals_by_tail(fixed_folder(pattern)):
        for path in _matching(pattern, folder, step.removed_under(folder)):
            yield Removal(path, step)


def _matching(pattern: str, folder: str, paths: Iterable[str]) -> Iterator[str]:
    """Yield the paths that a pattern matches, or whose folder it does, if it starts in `folder`."""
    rest = re.sub(r"[\[\]()]", r"\\\g<0>", pattern.removeprefix(f"{fixed_folder(pattern)}/"))
    below = (path.removeprefix(f"{folder}/") for path in paths)
    return (f"{folder}/{path}" for path in Glob(rest + "{,/**}", Dialect()).filter(below))


def _may_refill(page: Page, pattern: str, removal: Removal, context: ReferenceContext) -> bool:
    """Return whether a pattern may be for files that come and go, as plans and release notes do."""
    if new := removal.step.likely_renames.get(removal.path):
        return not is_certain(Rename(removal.path, new, was_true=True))  # As in a move to `archive/`.
    folder = fixed_folder(pattern)
    is_vague = "/" not in folder and not page.history.removal(*page.resolve(folder))
    return page.exists(folder) or is_vague or context.is_doubtful() or context.is_example()
