"""Dead entries in directory trees, which are drawn with lines or by indentation."""

from collections.abc import Collection, Iterable, Iterator
from posixpath import join, normpath

from total_recall_hook.checks.dead_reference.page import DeadReference, Page
from total_recall_hook.markdown.mentions import Mention, indented_entries


def dead_entries(
    page: Page, found: Iterable[Mention], reported: Collection[tuple[int, int]]
) -> Iterator[DeadReference]:
    """Yield the dead entries, except those at a line and column that is `reported` as a plain path."""
    drawn = (mention for mention in found if mention.parents is not None)
    dead_folders: set[str] = set()
    for entry in sorted((*drawn, *indented_entries(page.document)), key=lambda entry: entry.line):
        steps = [name.strip("/") or "." for name in entry.parents or ()]
        whole = normpath(join(*steps, entry.target))
        if normpath(join(*steps)) in dead_folders or (entry.line, entry.column) in reported:
            dead_folders.add(whole)  # One finding says it all.
        elif dead := _dead_entry(page, entry, steps[0], join(*steps[1:], entry.target)):
            dead_folders.add(whole)
            yield dead


def _dead_entry(page: Page, entry: Mention, root: str, below: str) -> DeadReference | None:
    """Check an entry of a tree, whose top line may be a folder or the name of the project."""
    whole = join(root, below)
    key, candidates = normpath(whole), list(page.resolve(whole))
    if not page.wants(key) or any(map(page.files.has, candidates)):
        return None
    if not page.exists(root):
        if page.exists(below) or page.history.removal(*page.resolve(root)):
            return None  # If the root was removed, the top line has the finding.
        candidates += page.resolve(below)
    removal = page.history.removal(*candidates)
    if not removal or page.means_namesake(whole, removal):
        return None
    context = page.contexts.at(entry.line, entry.column, len(entry.target))
    if context is None or page.is_excused(context, removal.step, entry.line):
        return None
    is_item = context.role == "span" and root != "." and page.had_line(removal.step, entry.line)
    if not (is_item or (context.role == "fence" and page.had_text(removal.step, entry.target))):
        return None
    fate = page.history.describe_fate(removal)
    where = "" if removal.path == normpath(entry.target) else f" (`{removal.path}`)"
    return DeadReference(entry.line, key, f"`{entry.target}`{where} {fate}.", (removal.path,))
