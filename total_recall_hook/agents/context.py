"""All that one agent has loaded at one moment."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from total_recall_hook.agents.agent import Agent, Dialect
from total_recall_hook.agents.globs import selected
from total_recall_hook.agents.inventory import Entry, Inventory, by_imports
from total_recall_hook.agents.kinds import is_prose
from total_recall_hook.agents.loaded import Loaded, Why
from total_recall_hook.agents.tokens import estimate, kept
from total_recall_hook.files import lineage
from total_recall_hook.markdown.document import Document


@dataclass(frozen=True)
class Share:
    """What a limit in bytes leaves of one file."""

    entry: Entry
    content: bytes
    room: int
    is_past_cut: bool
    """Whether a file above it was cut already."""


def context(inventory: Inventory, name: str, working_on: str | None, *, globs: bool = True) -> list[Loaded]:
    agent = inventory.agent(name)
    entries = [entry for entry in inventory.entries(name) if _is_near(entry, working_on)]
    if agent.max_bytes is not None:
        return list(_within_limit(inventory, entries, agent.max_bytes))
    documents = inventory.texts.get(entry.path for entry in entries)
    targets = _targets(inventory, working_on) if globs else []
    chosen: dict[str, tuple[Why, str]] = {}
    keyed = {entry.path for entry in entries if entry.source.scoping}
    reasons = {e: _why(inventory, e, documents[e.path], targets) for e in entries if e.path in documents}
    # What is always there comes first, so that work on a path only adds to it.
    for always in (True, False):
        group = {entry: why for entry, why in reasons.items() if why and (why[0] == "always") == always}
        for entry, why in group.items():
            chosen.setdefault(entry.path, why)
        for rules, roots in by_imports(group).items():
            for hop in inventory.hops(roots, rules, rules.hops):
                chosen.setdefault(hop.path, ("import", f"imported by {hop.importer}"))
        for path in _extra(inventory, agent) if always else ():
            chosen.setdefault(path, ("always", "listed in its settings"))
    loaded = []
    for path, document in inventory.texts.get(chosen).items():
        strips = path in keyed or (agent.strips_front_matter and is_prose(path))
        text = kept(document.text, agent, inventory.header(document) if strips else None)
        loaded.append(Loaded(path, estimate(text), *chosen[path]))
    return loaded


def shares(inventory: Inventory, entries: Sequence[Entry], limit: int) -> Iterator[Share]:
    """Each file gets what those above it leave. A BOM and carriage returns count too."""
    contents = inventory.tree.read({entry.path for entry in entries})
    taken: dict[str, int] = {}
    for entry in entries:
        if isinstance(content := contents[entry.path], bytes):
            room = limit - sum(taken.get(folder, 0) for folder in {"", *lineage(entry.at.folder)})
            yield Share(entry, content, max(room, 0), room < 0)
            taken[entry.at.folder] = len(content) if content.strip() else 0


def is_in(path: str, folder: str) -> bool:
    return not folder or f"{path}/".startswith(f"{folder}/")


def _is_near(entry: Entry, working_on: str | None) -> bool:
    folder = entry.at.folder
    may_load = entry.is_read and entry.source.when == "always"
    return may_load and (not folder or (entry.source.nested and is_in(working_on or "", folder)))


def _targets(inventory: Inventory, working_on: str | None) -> list[str]:
    """Work on a folder is work on any file in it."""
    if not working_on:
        return []
    return [path for path in inventory.tree.paths if path.startswith(f"{working_on}/")] or [working_on]


def _why(
    inventory: Inventory, entry: Entry, document: Document, targets: list[str]
) -> tuple[Why, str] | None:
    scope, folder = inventory.scope(entry, document), entry.at.folder
    if scope.when == "always":
        return _placed(entry, scope.reason)
    if scope.when != "glob" or not targets or not entry.source.scoping:
        return None
    within = [path[len(folder) + 1 :] for path in targets] if folder else targets
    return ("glob", scope.reason) if selected(scope.patterns, entry.source.scoping.dialect, within) else None


def _placed(entry: Entry, reason: str) -> tuple[Why, str]:
    if entry.at.folder:
        return "folder", f"governs {entry.at.folder}/"
    return "always", reason if entry.name == entry.path else f"linked as {entry.name}"


def _within_limit(inventory: Inventory, entries: Sequence[Entry], limit: int) -> Iterator[Loaded]:
    seen = set()
    for share in shares(inventory, entries, limit):
        if share.room and share.entry.path not in seen:
            seen.add(share.entry.path)
            text = share.content[: share.room].decode("utf-8-sig", "ignore").replace("\r\n", "\n")
            why, reason = _placed(share.entry, "at the root")
            cut = f", cut at {share.room:,} bytes" if len(share.content) > share.room else ""
            yield Loaded(share.entry.path, estimate(text), why, reason + cut)


def _extra(inventory: Inventory, agent: Agent) -> Iterable[str]:
    paths = selected(agent.extra, Dialect(), inventory.tree.paths) if agent.extra else ()
    return filter(None, map(inventory.real, sorted(paths)))
