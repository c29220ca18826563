"""Find files with content of their own that an agent skips, because it reads another instead."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from total_recall_hook.agents.inventory import AgentFile
from total_recall_hook.agents.kinds import HOMES
from total_recall_hook.checks.finding import Finding, Place
from total_recall_hook.checks.misloaded.front_matter import warning
from total_recall_hook.checks.view import View
from total_recall_hook.markdown.document import Document
from total_recall_hook.text.words import terms

_OWN_SHARE = 0.4
"""With a smaller share of terms that are new to the agent, a file is another version of what it has."""


def find(view: View) -> Iterator[Finding]:
    inventory = view.loading.inventory
    for path, entries in inventory.by_path.items():
        hidden = [e for e in entries if _is_hidden(e, entries) and inventory.is_meant_for_agent(e)]
        if not (hidden and view.wants(path)):
            continue
        entry = hidden[-1]
        other, document = inventory.real(entry.hidden_by or ""), view.texts.one(path)
        if other and document and not _is_harmless(view, entry, document, other):
            reason = f"reads {entry.hidden_by} instead"
            yield warning(
                path,
                f"{entry.agent.title} skips this file, because it {reason}.",
                _fix(entry),
                related=(Place(other, "is read instead"),),
                key=f"hidden {entry.agent.name}",
                cause=f"{entry.agent.title} {reason}",
                is_minor_if_old=entry.source.expected,  # Many projects keep one file for each agent.
            )


def _is_hidden(entry: AgentFile, entries: Sequence[AgentFile]) -> bool:
    """Return whether the agent reads another file instead. A borrowed file may be there for its owner."""
    if not entry.hidden_by or entry.source.when != "always" or HOMES.intersection(entry.at.folder.split("/")):
        return False
    if entry.is_miscased:
        return False
    readers = [other.agent for other in entries if other.is_read]
    return entry.agent not in readers if entry.source.own or entry.source.expected else not readers


def _is_harmless(view: View, entry: AgentFile, document: Document, other: str) -> bool:
    """Return whether it is on purpose, or loses little, that the file `other` hides the entry."""
    if view.repo and not view.commit and other not in view.repo.entries:
        return True  # An untracked file is somebody's private choice.
    is_beside = not entry.at.folder or other.startswith(f"{entry.at.folder}/")
    if is_beside and posixpath.basename(other).lower() in document.text.lower():
        return True
    paths, text = view.once(_loadable)[entry.agent.name]
    if entry.path in paths or _points_to(text, posixpath.basename(entry.name)):
        return True
    own = set(terms(document.text))
    return len(own.difference(terms(text))) <= _OWN_SHARE * len(own)


def _loadable(view: View) -> dict[str, tuple[list[str], str]]:
    """Return the paths and the joined text of all that each agent can load at some time."""
    return {
        agent: (paths, "\n".join(document.text for document in view.texts.get(paths).values()))
        for agent, paths in view.co_loaded.groups().items()
    }


@lru_cache
def _points_to(text: str, name: str) -> bool:
    """Return whether the text names such files. A title or an import means the one at the root."""
    pointer = rf"(?im)^(?!#).*(?<!@)(?<!@\./){re.escape(name)}"
    return name.lower() in text.lower() and bool(re.search(pointer, text))


def _fix(entry: AgentFile) -> str:
    if not entry.source.imports:
        return "Move its text there, or remove one of the two."
    importer = posixpath.join(entry.at.folder, entry.source.unless[0])
    return f"To load it, put the line `@{entry.source.place}` in {importer}."
