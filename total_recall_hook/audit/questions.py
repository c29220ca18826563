"""What is asked: each context once, in as many parts as it needs."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from total_recall_hook.agents.loading import Loading
from total_recall_hook.audit import prompt
from total_recall_hook.audit.division import divide
from total_recall_hook.audit.prompt import Excerpt
from total_recall_hook.checks.view import View
from total_recall_hook.markdown.document import Document

_WHEN = {"always": "always", "never": "only when someone names it"}


@dataclass(frozen=True, eq=False)
class Question:
    agents: Sequence[str]
    excerpts: Sequence[Excerpt]

    @cached_property
    def documents(self) -> dict[str, Document]:
        return {excerpt.document.path: excerpt.document for excerpt in self.excerpts}

    @cached_property
    def quoted(self) -> str:
        return prompt.quoted(self.excerpts)

    @cached_property
    def id(self) -> str:
        return hashlib.sha256(f"{prompt.INSTRUCTIONS}{self.quoted}".encode()).hexdigest()[:12]

    @property
    def text(self) -> str:
        """All that a reader needs."""
        return "\n\n".join((prompt.INSTRUCTIONS, self.quoted, prompt.answer_form(self.id)))


def questions(view: View) -> list[Question]:
    documents = {path: d for path, d in view.loading.instructions.items() if d.text.strip()}
    groups = {agent: frozenset(documents.keys() & paths) for agent, paths in view.co_loaded.groups().items()}
    asked = []
    for paths, agents in _contexts(groups).items():
        scopes = _scopes(view.loading, agents[0])
        for part in divide([documents[path] for path in sorted(paths)]):
            excerpts = [Excerpt(documents[p], scopes.get(p, "imported"), part[p]) for p in part]
            asked.append(Question(agents, excerpts))
    return asked


def _contexts(groups: Mapping[str, frozenset[str]]) -> dict[frozenset[str], list[str]]:
    """An agent shares the context of another that has all its files. The first named has just those."""
    contexts: dict[frozenset[str], list[str]] = {}
    for agent in sorted(filter(groups.get, groups), key=lambda agent: (-len(groups[agent]), agent)):
        wider = next((paths for paths in contexts if groups[agent] <= paths), groups[agent])
        contexts.setdefault(wider, []).append(agent)
    return contexts


def _scopes(loading: Loading, agent: str) -> dict[str, str]:
    """When each file is loaded, in words."""
    scopes = dict.fromkeys((file.path for file in loading.context(agent)), "always")
    for entry in loading.inventory.entries(agent):
        if entry.is_read and (document := loading.instructions.get(entry.path)):
            scope, folder = loading.inventory.scope(entry, document), entry.at.folder
            when = _WHEN.get(scope.when, "when the agent or its user finds it relevant")
            if scope.when == "glob":
                when = f"for files that match {', '.join(scope.patterns)}"
            scopes.setdefault(entry.path, f"in the folder {folder}/, {when}" if folder else when)
    for importer in (queue := list(scopes)):
        for found in loading.imports(importer):
            if (path := loading.inventory.real(found.path)) and path not in scopes:
                scopes[path] = scopes[importer]
                queue.append(path)
    return scopes
