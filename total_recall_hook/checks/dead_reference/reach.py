"""Whether a change can have broken a reference, going by its paths alone. Every commit imports this."""

from total_recall_hook.agents.kinds import MARKDOWN
from total_recall_hook.checks.view import View
from total_recall_hook.git.changes import Changes

MANIFESTS = {
    "npm": ("package.json",),
    "composer": ("composer.json",),
    "make": ("GNUmakefile", "makefile", "Makefile"),
    "just": ("justfile", "Justfile", ".justfile", "JUSTFILE"),
}
"""The files that a tool looks for, by its family."""
_FAMILIES = {name: family for family, names in MANIFESTS.items() for name in names}
_INCLUDED = {"mk": "make", "make": "make", "mak": "make", "just": "just"}


def may_break(view: View, change: Changes) -> bool:
    if change.removed:
        return True
    paths = change.paths
    return any(family_of(path) or is_markdown(path) for path in paths) or bool(view.discovery.find(paths))


def family_of(path: str) -> str | None:
    """The tools whose scripts the file may define."""
    name = path.rpartition("/")[2]
    stem, dot, extension = name.rpartition(".")
    return _FAMILIES.get(name) or ("make" if stem == "Makefile" else _INCLUDED.get(dot and extension))


def is_markdown(path: str) -> bool:
    return path.lower().endswith(MARKDOWN)
