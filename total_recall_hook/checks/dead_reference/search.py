"""Search the instruction files, make a finding of each dead target on a line, and add the certain repairs."""

import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, cached_property
from urllib.parse import unquote

from total_recall_hook.agents.kinds import is_markdown
from total_recall_hook.checks.certainty import Rename, is_certain, stem
from total_recall_hook.checks.dead_reference.files import ProjectFiles
from total_recall_hook.checks.dead_reference.history import PathHistory
from total_recall_hook.checks.dead_reference.links import dead_imports, dead_links
from total_recall_hook.checks.dead_reference.page import DeadReference, Page
from total_recall_hook.checks.dead_reference.paths import dead_paths
from total_recall_hook.checks.dead_reference.scripts import Manifests, dead_scripts
from total_recall_hook.checks.dead_reference.symlinks import dangling_links
from total_recall_hook.checks.finding import Edit, Finding, Severity
from total_recall_hook.checks.runners import RUNNERS, runner_for_file
from total_recall_hook.checks.view import View
from total_recall_hook.errors import BadFileError
from total_recall_hook.files import path_prefixes
from total_recall_hook.git.changes import Changes
from total_recall_hook.git.history import SHALLOW_NOTICE
from total_recall_hook.markdown.document import Document
from total_recall_hook.terminal import tell_once

_MOST_NAMES = 200
"""If a change puts more names at risk, it is quicker to search every file than to look for the names."""
_COPIED_LINKS = 3
"""A file with this many links that never worked was copied from elsewhere, and is seldom corrected."""
_NAME_START = r"""(?:(?P<variable>\$\{?(?:CLAUDE_\w+|workspaceFolder)\}?"?/)|(?<![\w./@-])(?:\./)?)"""
_NAME_END = r"(?![\w-]|\.\w|:[a-z])"
_COMMANDS = "|".join(command for runner in RUNNERS if runner.has_run for command in runner.commands)
_NEEDS_NO_QUOTES = re.compile(rf"[\w./@+-]+|(?:{_COMMANDS}) [\w ./:@=-]+")


def find(view: View) -> Iterator[Finding]:
    files, manifests = view.once(ProjectFiles), Manifests(view)
    whole, recent = PathHistory(view, whole=True), PathHistory(view, whole=False)
    impact = _ChangeImpact(view, view.change or Changes(), files)
    found: dict[Page, list[DeadReference]] = {}
    for path, document in view.checked_texts.items():
        in_full = view.change is None or path in impact.edited or path not in view.loading.instructions
        check_paths, check_scripts = in_full or impact.may_break(document), in_full or impact.has_manifests
        if not check_paths and not check_scripts:
            continue
        page = Page(view, document, whole if in_full else recent)
        with suppress(BadFileError):
            references = [*dead_links(page), *dead_imports(page)] if check_paths else []
            if check_paths and view.repo:
                references += dead_paths(page)
            if check_scripts:
                references += dead_scripts(page, manifests)
            found[page] = references
        if in_full and not (view.committing or view.commit) and view.repo and view.repo.is_shallow:
            tell_once(SHALLOW_NOTICE)
    ignored = files.ignored(path for each in found.values() for dead in each for path in dead.paths)
    for page, references in found.items():
        yield from _findings(page, [dead for dead in references if ignored.isdisjoint(dead.paths)])
    yield from dangling_links(view, recent if view.change or view.commit else whole)


class _ChangeImpact:
    """Which references a change can have broken."""

    def __init__(self, view: View, change: Changes, files: ProjectFiles) -> None:
        self._view, self._change, self._files = view, change, files
        self.has_manifests = any(map(runner_for_file, change.paths))

    @cached_property
    def edited(self) -> set[str]:
        """Return the changed instruction files and their imports, which may have been imported only now."""
        loading, edited = self._view.loading, set()
        waiting = list(self._change.changed)
        while waiting:
            path = waiting.pop()
            if path in loading.instructions and path not in edited:
                edited.add(path)
                with suppress(BadFileError):
                    waiting += [self._files.real(found.path) or "" for found in loading.imports(path)]
        return edited

    def may_break(self, document: Document) -> bool:
        """Return whether a file that the change left alone may name something that it removed."""
        if len(self._names) > _MOST_NAMES:
            return True
        text = unquote(document.text) if self._names else ""
        return any(name in text for name in self._names)

    @cached_property
    def _names(self) -> set[str]:
        """Return what a text has if it names a path that is gone, or `name#` for a heading that may be."""
        gone = {part for path in self._change.removed for part in path_prefixes(path)} - self._files.folders
        names = set(map(posixpath.basename, gone))
        # An import omits a file's extension, and a pattern its whole name.
        for path in self._change.removed:
            if folder := posixpath.basename(posixpath.dirname(path)):
                names.update((f"/{stem(path)}", f"{folder}/*", f"{folder}/<", f"{folder}/{{"))
        for path in filter(is_markdown, self._change.paths):
            names.update(f"{posixpath.basename(alias)}#" for alias in self._view.discovery.names(path))
        return names


def _findings(page: Page, references: list[DeadReference]) -> Iterator[Finding]:
    """Yield one finding, with an edit for each place, for a link and its text or for a target named twice."""
    groups: dict[tuple[int, str], list[DeadReference]] = {}
    by_path: dict[tuple[int, tuple[str, ...]], list[DeadReference]] = {}
    for dead in sorted(references, key=lambda dead: dead.is_label):
        if not dead.is_label:
            by_path[dead.line, dead.paths[:1]] = groups.setdefault((dead.line, dead.key), [])
        by_path.get((dead.line, dead.paths[:1]), []).append(dead)
    repairs, path = _ReferenceRepairs(page, references), page.document.path
    is_copied = sum(dead.never_existed for dead in references) >= _COPIED_LINKS
    for (line, key), group in groups.items():
        dead = group[0]
        yield Finding(
            "dead-reference",
            Severity.WARNING,
            path,
            dead.problem,
            line=line,
            key=key,
            cause=_cause(page, dead),
            edits=repairs.edits(group),
            is_minor_if_old=dead.may_be_output or (dead.never_existed and is_copied),
        )


def _cause(page: Page, dead: DeadReference) -> str:
    """Return what a dead path shares with others: the outermost folder that is gone, or a commit."""
    if dead.cause or not dead.paths:
        return dead.cause
    path, folder = dead.paths[0], posixpath.dirname(dead.paths[0])
    missing = next((part for part in path_prefixes(path) if not page.files.has(part)), path)
    removal = page.history.removal(path) if missing == path and folder else None
    if removal and path in removal.step.removed:
        return f"{removal.step.title.lower()} took files from `{folder}`"
    return f"the project has no `{missing}`"


class _ReferenceRepairs:
    """The repairs in one file. An old name can also stand in places that get no finding.

    In front matter, or after one of the agent's variables, such a name follows the repair. Anywhere else it
    would be left behind in silence, so the findings stay and nothing is changed.
    """

    def __init__(self, page: Page, references: list[DeadReference]) -> None:
        self._page = page
        self._reported: dict[int, list[DeadReference]] = {}
        for dead in references:
            self._reported.setdefault(dead.line, []).append(dead)
        self._further_edits = cache(self._find_further_edits)

    def edits(self, group: list[DeadReference]) -> tuple[Edit, ...]:
        """Return the edits that repair one finding, or none if one is uncertain or cannot be completed."""
        # A link's target is also seen as a path, and the link, which comes first, knows better.
        by_column = {dead.edit and dead.edit.column: dead for dead in reversed(group)}
        edits = []
        for dead in by_column.values():
            if not (dead.edit and dead.rename and is_certain(dead.rename)):
                return ()
            edits.append(dead.edit)
            rename = Rename(dead.rename.old, dead.rename.new, was_true=True)
            spell = self._path_spellings if dead.paths else _command_spellings
            for old, new in spell(dead.edit, rename).items():
                further = self._further_edits(rename, old, new)
                if further is None:
                    return ()
                edits += further
        by_place = {(edit.line, edit.column): edit for edit in edits}
        return tuple(by_place[place] for place in sorted(by_place))

    def _path_spellings(self, edit: Edit, rename: Rename) -> dict[str, str]:
        """Return the ways to write the old path, each with its new form, or "" if that is not certain."""
        files, history = self._page.files, self._page.history
        folder, name = posixpath.split(rename.old)
        spellings = {} if files.ending_in(name) else {name: ""}
        if folder:
            module = posixpath.splitext(rename.old)[0]
            if module not in (rename.old, posixpath.splitext(rename.new)[0]):
                spellings |= {module: "", module.replace("/", "."): ""}
            if not rename.new.startswith(f"{folder}/"):
                spellings[f"{folder}/*"] = ""
            for parent in path_prefixes(folder):
                if not files.has(parent) and (removal := history.removal(parent)):
                    spellings.pop(f"{folder}/*", None)
                    spellings[parent] = history.destination(removal) or ""
        old, new = (path.removeprefix("./").rstrip("/") for path in (edit.old, edit.new))
        return spellings | {rename.old: rename.new, old: new}

    def _find_further_edits(self, rename: Rename, old: str, new: str) -> list[Edit] | None:
        """Return the edits for a spelling's unreported places, or None if one of them cannot follow."""
        if old == new:
            return []
        page, edits = self._page, []
        pattern = re.compile(f"{_NAME_START}(?P<name>{re.escape(old)}){_NAME_END}")
        for line in sorted(page.document.lines_with([old])):
            for match in pattern.finditer(page.document.lines[line - 1]):
                column = match.start("name")
                is_front_matter = line < page.document.outline.front_matter.end
                if not is_front_matter and any(
                    _covers(dead, column) for dead in self._reported.get(line, ())
                ):
                    continue
                if self._is_english(line, match):
                    continue
                can_follow = match["variable"] or is_front_matter
                if not (can_follow and _NEEDS_NO_QUOTES.fullmatch(new)):
                    return None
                if not is_certain(rename._replace(wording=page.contexts.wording(line, column, len(old)))):
                    return None
                edits.append(Edit(line, column, old, new))
        return edits

    def _is_english(self, line: int, match: re.Match[str]) -> bool:
        """Return whether a match is a mere word. A folder `web` is named by `cd web`, not by "the web"."""
        if not re.fullmatch(r"[\w-]+", match[0]) or match.string.startswith("/", match.end()):
            return False
        context = self._page.contexts.at(line, match.start(), len(match[0]))
        return context is None or context.role == "prose"


def _command_spellings(edit: Edit, rename: Rename) -> dict[str, str]:
    """Return the ways to write the old command, with and without `run`, each with its new form."""
    start = rename.old.removesuffix(edit.old).removesuffix("run ")
    with_run = f"{start}run {edit.new.removeprefix('run ')}"
    return {start + edit.old: with_run, f"{start}run {edit.old}": with_run, rename.old: rename.new}


def _covers(dead: DeadReference, column: int) -> bool:
    """Return whether a place is a finding's. One with no edit stays, and so speaks for its whole line."""
    if not (dead.edit and dead.rename):
        return True
    written = dead.edit.old if dead.paths else dead.rename.old  # A command's edit is to its last word.
    end = dead.edit.column + len(dead.edit.old)
    return end - len(written) <= column < end
