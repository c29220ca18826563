"""What each agent loads from one project."""

import posixpath
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from total_recall_hook.agents.discovery import Discovery
from total_recall_hook.agents.kinds import is_instruction, is_prose
from total_recall_hook.agents.loaded import Loaded
from total_recall_hook.agents.usage import ANY_SOURCE
from total_recall_hook.markdown.document import Document
from total_recall_hook.snapshots.texts import Texts

if TYPE_CHECKING:
    from total_recall_hook.agents.inventory import Inventory

__all__ = ["Import", "Loaded", "Loading"]


@dataclass(frozen=True)
class Import:
    line: int
    column: int
    target: str
    """As written, without the agent's own mark."""
    path: str
    """Where the agent looks, from the root. It need not exist."""


class Loading:
    def __init__(self, discovery: Discovery, texts: Texts) -> None:
        self._tree, self._discovery, self._texts = discovery.tree, discovery, texts

    @cached_property
    def inventory(self) -> "Inventory":
        from total_recall_hook.agents.inventory import Inventory  # Most commits never ask what is loaded.

        return Inventory(self._tree, self._discovery, self._texts)

    @property
    def agents(self) -> list[str]:
        """The names of those that the project uses."""
        return self._discovery.agents

    @cached_property
    def instructions(self) -> dict[str, Document]:
        """The instruction files, and the prose that they import, by real path."""
        imported = (path for path in self._syntaxes if not self._discovery.excludes(path))
        return self._texts.get(sorted({*self._discovered, *imported}))

    def imports(self, path: str) -> list[Import]:
        """What some agent takes for an import of a place within the project, stray `@words` included."""
        document = self._texts.get([path]).get(path)
        if document is None or not ("@" in document.text or "#[[" in document.text):
            return []
        found: dict[tuple[int, int], Import] = {}
        for syntax in sorted(self._syntaxes.get(path, ())):
            for line, column, target in self.inventory.written(document, syntax):
                if destination := self.inventory.destination(path, target, syntax):
                    found.setdefault((line, column), Import(line, column, target, destination))
        return [found[place] for place in sorted(found)]

    def folder(self, path: str) -> str:
        """The folder that the file governs, such as the one that holds its `.claude`. The root is ""."""
        for name in self._discovery.names(path):
            if found := ANY_SOURCE.find(name):
                return found[0].folder
        folders = path.split("/")[:-1]
        hidden = next((number for number, name in enumerate(folders) if name[0] == "."), None)
        return "" if path.lower().startswith("rules/") else "/".join(folders[:hidden])

    def context(self, agent: str, working_on: str | None = None) -> list[Loaded]:
        """What the agent has loaded at the root: always, and besides when it works on a file or folder."""
        from total_recall_hook.agents.context import context

        path = posixpath.normpath(working_on or ".")
        return context(self.inventory, agent, None if path == "." else path)

    def at_launch(self, agent: str, folder: str = ".") -> list[Loaded]:
        """What the agent loads when it is started in `folder`, before it touches a file."""
        from total_recall_hook.agents.context import context

        return context(self.inventory, agent, None if folder == "." else folder, globs=False)

    @cached_property
    def _discovered(self) -> set[str]:
        return {path for path, kind in self._discovery.find().items() if is_instruction(path, kind)}

    @cached_property
    def _syntaxes(self) -> dict[str, set[str]]:
        """The prose whose imports an agent follows or that it imports, with the syntaxes that it follows."""
        from total_recall_hook.agents.inventory import by_imports

        syntaxes: dict[str, set[str]] = {}
        for agent in self.agents:
            entries = [entry for entry in self.inventory.entries(agent) if entry.path in self._discovered]
            for rules, roots in by_imports(entries).items():
                depths = {hop.path: hop.depth for hop in self.inventory.hops(roots, rules, rules.hops)}
                for path in (*roots, *filter(is_prose, depths)):
                    followed = [rules.syntax] if depths.get(path, 0) < rules.hops else []
                    syntaxes.setdefault(path, set()).update(followed)
        return syntaxes
