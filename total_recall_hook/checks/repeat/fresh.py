"""What a change says for the first time, or once more: not what it moved, mended or put in other words."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import compress

from total_recall_hook.agents.agent import Imports
from total_recall_hook.agents.header import read_header
from total_recall_hook.agents.inventory import by_imports
from total_recall_hook.agents.kinds import is_instruction, may_have_kind
from total_recall_hook.agents.scope import scope_of
from total_recall_hook.checks.repeat.index import EmbeddingIndex, closest
from total_recall_hook.checks.repeat.points import Points, wordings
from total_recall_hook.checks.view import View
from total_recall_hook.git.changes import Changes
from total_recall_hook.markdown.document import Document

Fresh = dict[str, set[str]]
"""The texts of points, by path."""

_REWORDED = 0.55


def fresh_points(view: View, change: Changes, paths: Iterable[str], index: EmbeddingIndex) -> Fresh:
    """Return what is new in the changed files `paths`. In a merge, that is what no parent had."""
    known = view.loading.instructions
    now = {path: _texts(view, known[path]) for path in paths}
    fresh = {path: set(texts) for path, texts in now.items()}
    for parent in view.parents:
        was = {path: view.name_in(parent, path) for path in now}
        kinds = parent.discovery.find(set(filter(may_have_kind, change.removed)))
        gone = (path for path, kind in kinds.items() if is_instruction(path, kind))
        documents = parent.texts.get({*was.values(), *gone})
        old = {path: _texts(view, document) for path, document in documents.items()}
        added = {path: texts - old.get(was[path], Counter()) for path, texts in now.items()}
        gained, lost = Counter[str](), Counter[str]()
        for texts in now.values():
            gained.update(texts)
        for texts in old.values():
            lost.update(texts)
        new = _unlike(list(gained - lost), list(lost - gained), index)
        fresh = {path: texts & added[path].keys() & new for path, texts in fresh.items()}
    return fresh


def _texts(view: View, document: Document) -> Counter[str]:
    return Counter(Points(document, view.statements.of(document)).texts)


def _unlike(added: Sequence[str], removed: Sequence[str], index: EmbeddingIndex) -> set[str]:
    if not (added and removed):
        return set(added)
    texts = [*added, *removed]
    unlike = set(added)
    for vectors in (wordings(texts), index.meanings(texts)):
        if vectors is not None:
            nearest = closest(vectors[len(added) :], vectors[: len(added)])
            unlike.difference_update(compress(added, nearest >= _REWORDED))
    return unlike


class NewlyCoLoaded:
    def __init__(self, view: View) -> None:
        self._view, self._inventory = view, view.loading.inventory

    @cached_property
    def newcomers(self) -> set[str]:
        """The files that may load where they did not. Only the changed files' old texts are read for it."""
        view, known = self._view, self._view.loading.instructions
        changed = sorted(view.change.changed & known.keys()) if view.change else []
        found: set[str] = set()
        for parent in view.parents:
            documents = parent.texts.get(view.name_in(parent, path) for path in changed)
            for path in changed:
                old = documents.get(view.name_in(parent, path))
                if old and (old.path != path or self._is_rescoped(old, known[path])):
                    found |= {path, *self._imported(known[path], None)}
                else:
                    found.update(self._imported(known[path], old))
        return found & known.keys()

    def are_new(self, one: str, other: str) -> bool:
        """Of two files that load together: whether both were there, and no parent had them so."""
        if self.newcomers.isdisjoint((one, other)):
            return False
        view = self._view
        pairs = [(parent, view.name_in(parent, one), view.name_in(parent, other)) for parent in view.parents]
        both = [(parent, a, b) for parent, a, b in pairs if a in parent.tree.paths and b in parent.tree.paths]
        return bool(both) and not any(parent.co_loaded.together(a, b) for parent, a, b in both)

    def _is_rescoped(self, old: Document, new: Document) -> bool:
        scopings = [entry.source.scoping for entry in self._inventory.by_path.get(new.path, ())]
        return any(
            scope_of(read_header(old.lines), scoping) != scope_of(self._inventory.header(new), scoping)
            for scoping in filter(None, scopings)
        )

    def _imported(self, new: Document, old: Document | None) -> Iterator[str]:
        """All that it imports, if it has an import on a line that is new."""
        had = set(old.lines if old else ())
        for rules in self._ways_to_import:
            hops = list(self._inventory.hops([new.path], rules, rules.hops))
            if any(hop.depth == 1 and new.lines[hop.line - 1] not in had for hop in hops):
                yield from (hop.path for hop in hops)

    @cached_property
    def _ways_to_import(self) -> list[Imports]:
        return list(by_imports(entry for entries in self._inventory.by_path.values() for entry in entries))
