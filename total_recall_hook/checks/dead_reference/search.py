"""Go through the instruction files, and make one finding of each dead target on a line."""

import posixpath
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from urllib.parse import unquote

from total_recall_hook.agents.kinds import is_markdown
from total_recall_hook.checks.dead_reference import cues
from total_recall_hook.checks.dead_reference.anchors import Anchors
from total_recall_hook.checks.dead_reference.history import PathHistory
from total_recall_hook.checks.dead_reference.links import dead_imports, dead_links
from total_recall_hook.checks.dead_reference.manifests import Manifests
from total_recall_hook.checks.dead_reference.page import Dead, Page
from total_recall_hook.checks.dead_reference.paths import dead_paths
from total_recall_hook.checks.dead_reference.places import Places
from total_recall_hook.checks.dead_reference.repairs import Repairs
from total_recall_hook.checks.dead_reference.scripts import Scripts
from total_recall_hook.checks.finding import Finding, Severity
from total_recall_hook.checks.runners import runner_for_file
from total_recall_hook.checks.view import View
from total_recall_hook.errors import BadFileError
from total_recall_hook.files import lineage
from total_recall_hook.git.changes import Changes
from total_recall_hook.markdown.document import Document
from total_recall_hook.terminal import tell

_MOST_NAMES = 200
_SHALLOW = (
    "This clone is shallow, so some dead paths may go unreported. `git fetch --unshallow` gets the rest."
)


def find(view: View) -> Iterator[Finding]:
    places = Places(view)
    anchors, scripts = Anchors(view), Scripts(Manifests(view, places))
    history, recent = PathHistory(view, places, whole=True), PathHistory(view, places, whole=False)
    damage = _Damage(view, view.change, places) if view.change else None
    found: dict[Page, list[Dead]] = {}
    is_shallow = bool(not view.committing and not view.commit and view.repo and view.repo.is_shallow)
    lacks_proof = False
    for path, document in view.loading.instructions.items():
        if not view.wants(path) or cues.is_record(path):
            continue
        whole = damage is None or damage.is_new(path)
        paths = whole or bool(damage and damage.may_name(document))
        commands = whole or bool(damage and damage.has_manifests)
        if not paths and not commands:
            continue
        page = Page(view, document, places, history if whole else recent)
        with suppress(BadFileError):
            dead = [*dead_links(page, anchors), *dead_imports(page)] if paths else []
            dead += (
                dead_paths(page, unproven_too=is_shallow and not lacks_proof) if paths and view.repo else ()
            )
            found[page] = [*dead, *(scripts.dead(page) if commands else ())]
        lacks_proof |= whole and page.lacks_proof
    if lacks_proof and is_shallow:
        tell(_SHALLOW)
    ignored = places.ignored({path for deads in found.values() for dead in deads for path in dead.paths})
    for page, deads in found.items():
        yield from _findings(page, [dead for dead in deads if ignored.isdisjoint(dead.paths)])


class _Damage:
    """What a change can have broken in the files that it leaves alone."""

    def __init__(self, view: View, change: Changes, places: Places) -> None:
        self._view, self._change, self._places = view, change, places
        self.has_manifests = any(map(runner_for_file, change.paths))

    def is_new(self, path: str) -> bool:
        return path in self._new

    @cached_property
    def _new(self) -> set[str]:
        """The changed files, and what they import, which they may not have imported before."""
        loading, new = self._view.loading, set()
        waiting = list(self._change.changed)
        while waiting:
            if (path := waiting.pop()) in loading.instructions and path not in new:
                new.add(path)
                with suppress(BadFileError):
                    waiting += [self._places.real(found.path) or "" for found in loading.imports(path)]
        return new

    def may_name(self, document: Document) -> bool:
        if len(self._names) > _MOST_NAMES:
            return True
        text = unquote(document.text) if self._names else ""
        return any(name in text for name in self._names)

    @cached_property
    def _names(self) -> set[str]:
        """Of the files and folders that are gone, and of the files whose headings may be."""
        gone = {part for path in self._change.removed for part in lineage(path)} - self._places.folders
        edited = (path for path in self._change.paths if is_markdown(path))
        aliases = (name for path in edited for name in self._view.discovery.names(path))
        return {*map(posixpath.basename, gone), *(f"{posixpath.basename(path)}#" for path in aliases)}


def _findings(page: Page, deads: list[Dead]) -> Iterator[Finding]:
    """A link and its text, or one target named twice, are one fault with an edit for each place."""
    alike: dict[tuple[int, str], list[Dead]] = {}
    by_path: dict[tuple[int, tuple[str, ...]], list[Dead]] = {}
    for dead in sorted(deads, key=lambda dead: dead.is_label):
        if dead.is_label:
            by_path.get((dead.line, dead.paths[:1]), []).append(dead)
        else:
            group = by_path[dead.line, dead.paths[:1]] = alike.setdefault((dead.line, dead.key), [])
            group.append(dead)
    repairs, path = Repairs(page, deads), page.document.path
    for (line, key), group in alike.items():
        # A link's target is also seen as a path, and the link, which comes first, knows better.
        by_column = {dead.edit and dead.edit.column: dead for dead in reversed(group)}
        each = [repairs.edits(dead) for dead in by_column.values()]
        edits = {(edit.line, edit.column): edit for own in each for edit in own if all(each)}
        ordered = tuple(edits[place] for place in sorted(edits))
        yield Finding(
            "dead-reference", Severity.WARNING, path, group[0].problem, line=line, key=key, edits=ordered
        )
