"""Paths that git never had, but that differ from a real file only in the spelling of their extension."""

import re
from posixpath import normpath, splitext

from total_recall_hook.checks.dead_reference.page import DeadReference, Page
from total_recall_hook.config.settings import Kind
from total_recall_hook.markdown.mentions import Mention

_FAMILIES = (".yml .yaml", ".md .mdc .mdx", ".json .jsonc", ".ts .tsx .mts", ".js .jsx .mjs .cjs")
_ALIKE = {extension: family.split() for family in _FAMILIES for extension in family.split()}
_WORD = re.compile(r"[\w.-]++")


def misspelled_names(page: Page) -> list[str]:
    """Return the file names in a text that the project has under another extension."""
    names = {word.rstrip(".") for word in _WORD.findall(page.document.text) if "." in word}
    return [name for name in names if any(map(page.files.ending_in, _respellings(name)))]


def near_miss(page: Page, mention: Mention) -> DeadReference | None:
    key = normpath(mention.target)
    meant = [other for other in _respellings(mention.target) if page.exists(other)]
    if len(meant) != 1 or not page.wants(key):
        return None
    context = page.context_of(mention)
    if context is None or context.is_sample_code() or context.says_gone():
        return None
    if context.is_example() or context.is_doubtful() or page.document.kind is Kind.SKILL:
        return None  # It may be a file of another project, or one that is to be made.
    problem = f"`{mention.target}` does not exist, but `{meant[0]}` does."
    return DeadReference(mention.line, key, problem, tuple(page.resolve(mention.target)))


def _respellings(path: str) -> list[str]:
    stem, extension = splitext(path)
    return [stem + other for other in _ALIKE.get(extension, ()) if other != extension]
