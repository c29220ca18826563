"""Files that a change brings into one context, by a scope, an import or a move."""

from collections.abc import Iterator
from functools import cached_property

from total_recall_hook.agents.agent import Imports
from total_recall_hook.agents.header import read_header
from total_recall_hook.agents.inventory import by_imports
from total_recall_hook.agents.scope import scope_of
from total_recall_hook.checks.view import View
from total_recall_hook.documents.document import Document


class Meetings:
    def __init__(self, view: View) -> None:
        self._view, self._inventory = view, view.loading.inventory

    @cached_property
    def newcomers(self) -> set[str]:
        """The files that may load where they did not. Only the changed files' old texts are read for it."""
        view, known = self._view, self._view.loading.instructions
        changed = sorted(view.change.changed & known.keys()) if view.change else []
        found: set[str] = set()
        for parent in view.before:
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
        pairs = [(parent, view.name_in(parent, one), view.name_in(parent, other)) for parent in view.before]
        both = [(parent, a, b) for parent, a, b in pairs if a in parent.tree.paths and b in parent.tree.paths]
        return bool(both) and not any(parent.company.together(a, b) for parent, a, b in both)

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
