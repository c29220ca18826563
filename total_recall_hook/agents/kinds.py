"""What a file is, going by its path alone. Letter case never matters."""

import re
from collections.abc import Callable, Iterable

from total_recall_hook.agents.agent import Location, Locator, Source
from total_recall_hook.agents.known import AGENTS, SOURCES
from total_recall_hook.config.settings import Kind
from total_recall_hook.snapshots.tree import VENDORED
from total_recall_hook.text.records import is_record_page

MARKDOWN = (".md", ".mdc", ".mdx", ".markdown")
PROSE = (*MARKDOWN, ".txt", ".rst", ".adoc")
PROSE_PATHSPECS = tuple(f":(icase)*{ending}" for ending in (*PROSE, "rules"))
"""These select, for git, the files that may be instructions or their imports."""

TOOL_ROOTS = frozenset(source.place.lower().partition("/")[0] for source in SOURCES if "/" in source.place)
HOMES = frozenset(home for agent in AGENTS.values() for home in agent.homes)
"""The folders that hold nothing but one agent's files."""

_TESTS = {"test", "tests", "spec", "e2e", "evals", "benchmarks", "docs"}
"""Such a folder may have instructions of its own. Those further down are what it tests or shows."""
_SPECIMENS = {
    *("fixture", "template", "example", "sample", "demo", "starter", "scaffold", "skeleton", "boilerplate"),
    *("testdata", "snapshot", "mock", "golden", "preset", "stub", "backup", "cookiecutter"),
}
_PLUGIN_FOLDERS = {"rules": Kind.RULE, "agents": Kind.SKILL, "commands": Kind.SKILL}
_ROOT_OVERVIEWS = {"readme.md", "contributing.md", "architecture.md"}
_ARCHIVES = {"archive", "archives", "archived"}
_PAPERWORK = {"plans", "specs", "changelog", "changelogs", *_ARCHIVES}


_LOCATOR = Locator(source for source in SOURCES if source.kind)
_ENDINGS = (*MARKDOWN, *(s.place for s in SOURCES if s.kind and "/" not in s.place and s.place[0] == "."))


def may_have_kind(path: str) -> bool:
    """Return whether the name is that of Markdown, or of another file that some agent reads."""
    return path.lower().endswith(_ENDINGS) or any(at.has_suffix for at in _LOCATOR.find(path))


def kind_of(
    path: str,
    is_plugin_root: Callable[[str], bool] = lambda _: False,
    is_used: Callable[[Source], bool] = lambda _: False,
) -> Kind | None:
    """Return what the file is for. The two functions answer what only its project can tell."""
    if not may_have_kind(path):
        return None
    *folders, name = path.lower().split("/")
    found = _LOCATOR.find(path)
    placed = [at.source.kind for at in found if "/" in at.source.place]
    for kind in placed:
        if kind is not Kind.DOC:
            return kind
    if folders[:1] == ["rules"]:
        return Kind.RULE
    for depth, folder in enumerate(folders):
        if folder in _PLUGIN_FOLDERS and is_plugin_root("/".join(path.split("/")[:depth])):
            return _PLUGIN_FOLDERS[folder]
    if name == "skill.md" or name.endswith((".prompt.md", "-prompt.md")):
        return Kind.SKILL
    if found and "/" not in found[-1].source.place and _counts(found[-1], is_used):
        return found[-1].source.kind
    if not folders and name in _ROOT_OVERVIEWS:
        return Kind.OVERVIEW
    return Kind.DOC if folders[:1] == ["docs"] or placed else None


def is_left_out(path: str, kind: Kind) -> bool:
    """Return whether the file is vendored, or is a record such as a log, a plan or an archive."""
    *folders, name = path.lower().split("/")
    if name == "skill.md":
        folders = folders[:-1]  # The skill's own name, which may well be "changelog".
    if not VENDORED.isdisjoint(folders):
        return True
    if _has_any(folders, _PAPERWORK):
        return not any(map(_loads_anyway, _LOCATOR.find(path)))
    return kind is Kind.DOC and is_record_page(path)


def _counts(at: Location, is_used: Callable[[Source], bool]) -> bool:
    if at.source.if_used:
        return is_used(at.source)
    return not (at.source.root_only and at.folder)


def _loads_anyway(at: Location) -> bool:
    """Return whether an agent reads the file, and its folder is not one within an archive."""
    is_archived = _has_any(at.folder.lower().split("/")[:-1], _ARCHIVES)
    return (
        at.source.kind is not Kind.DOC
        and at.has_suffix
        and at.in_reach
        and not (at.right_case or is_archived)
    )


def _has_any(folders: Iterable[str], names: set[str]) -> bool:
    """Return whether one of the folders has one of the names, even as in `_archive` or `.plans`."""
    return any(folder.strip("._") in names for folder in folders)


def is_instruction(path: str, kind: Kind) -> bool:
    """Return whether some agent loads the file. None loads a README or a page of the docs."""
    for_people = kind is Kind.OVERVIEW and path.lower().rpartition("/")[2] in _ROOT_OVERVIEWS
    return kind is not Kind.DOC and not for_people


def is_specimen(name: str, at: Location) -> bool:
    """Return whether the file is a fixture, a template, an example or a page about an agent."""
    if not at.folder:
        return False
    folders = at.folder.lower().split("/")
    if at.source.root_only:
        return True
    if at.source.place[0] != "." and name.rpartition("/")[2].islower() != at.source.place.islower():
        return True  # A page such as docs/gemini.md only shares its name with GEMINI.md.
    words = {word.removesuffix("s") for word in re.findall("[a-z]+", at.folder.lower())}
    if words & _SPECIMENS or not VENDORED.isdisjoint(folders) or _has_any(folders, _ARCHIVES):
        return True
    above = folders if "/" in at.source.place else folders[:-1]
    return any(folder.strip("_") in _TESTS or folder in ("skills", "worktrees") for folder in above)


def is_markdown(path: str) -> bool:
    return path.lower().endswith(MARKDOWN)


def is_prose(path: str) -> bool:
    return path.lower().endswith(PROSE) or may_have_kind(path)
