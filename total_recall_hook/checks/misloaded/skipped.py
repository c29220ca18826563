"""Files that an agent passes over: for their name, or because it reads another instead."""

import posixpath
import re
from collections.abc import Iterator, Sequence

from total_recall_hook.agents.inventory import Entry
from total_recall_hook.agents.kinds import MARKDOWN
from total_recall_hook.agents.scope import scope_of
from total_recall_hook.checks.finding import Finding, Place
from total_recall_hook.checks.misloaded.common import is_meant_for_agent, warning, would_load
from total_recall_hook.checks.misloaded.keys import problem_of
from total_recall_hook.checks.view import View
from total_recall_hook.markdown.document import Document

_NOT_RULES = re.compile(r"_.*|(?:index|rule|skill|agents|claude|changelog|license|.*template)\.[a-z]+")
_MOST_RELATED = 20


def find(view: View) -> Iterator[Finding]:
    by_path = view.loading.inventory.by_path
    entries = [entry for entries in by_path.values() for entry in entries]
    misnamed = [e for e in entries if _is_misnamed(e, by_path[e.path]) and is_meant_for_agent(view, e)]
    documents = view.texts.get(entry.path for entry in misnamed)
    linked: dict[str, list[Entry]] = {}
    for entry in misnamed:
        document = documents.get(entry.path)
        if document is None or not document.text.strip():
            continue
        if entry.name != entry.path:
            linked.setdefault(entry.agent.name, []).append(entry)
        elif not _is_named_elsewhere(view, entry):
            yield _misnamed(view, entry, document)
    yield from map(_misnamed_links, linked.values())
    hidden = {e.path: e for e in entries if _is_hidden(e, by_path[e.path]) and is_meant_for_agent(view, e)}
    yield from filter(None, (_hidden(view, entry) for entry in hidden.values()))


def _is_misnamed(entry: Entry, all_entries: Sequence[Entry]) -> bool:
    source, name = entry.source, posixpath.basename(entry.name).lower()
    if entry.at.has_suffix or not (source.own and source.scoping and entry.at.in_reach):
        return False
    if any(
        other.is_read and (other.agent is entry.agent or entry.name == entry.path) for other in all_entries
    ):
        return False
    return source.sure_of_suffixes and name.endswith(MARKDOWN) and not _NOT_RULES.fullmatch(name)


def _is_named_elsewhere(view: View, entry: Entry) -> bool:
    """Then it is a page that a rule sends the agent to, or one that the settings add."""
    inventory = view.loading.inventory
    skipped = {path for path, entries in inventory.by_path.items() if not any(e.is_read for e in entries)}
    settings = (
        path
        for agent in map(inventory.agent, view.loading.agents)
        for path in agent.settings + agent.named_in
    )
    documents = {p: d for p, d in view.loading.instructions.items() if p not in skipped} | view.texts.get(
        settings
    )
    name = posixpath.basename(entry.path)
    mention = re.compile(rf"(?<![\w.-])((?:[\w.-]+/)*){re.escape(name)}(?![\w-])")
    return any(
        f"/{entry.path}".endswith(re.sub(r"^(?:\.\.?/)*", "/", found[1], count=1) + name)
        for document in documents.values()
        if name in document.text
        for found in mention.finditer(document.text)
    )


def _misnamed(view: View, entry: Entry, document: Document) -> Finding:
    suffix, title, scoping = entry.source.suffixes[0], entry.agent.title, entry.source.scoping
    stem = re.sub(r"[._-]instructions?$", "", posixpath.splitext(entry.path)[0], flags=re.IGNORECASE)
    new_path = (stem if "instructions" in suffix else posixpath.splitext(entry.path)[0]) + suffix
    header = view.loading.inventory.header(document)
    is_free = not view.tree.exists(new_path) and new_path.lower() not in map(str.lower, view.files)
    assert scoping
    # With no key that makes it load, or with one that is wrong, a new name alone would not do.
    loads = scope_of(header, scoping).when in ("always", "glob") or bool(header.text("description"))
    is_ready = loads and not problem_of(header, scoping, title, ())
    fix = f"Rename it to {posixpath.basename(new_path)}" + (
        "." if is_ready else f", and give it `{scoping.globs}`."
    )
    return warning(
        entry.path,
        f"{title} skips this file: in {entry.source.place} it reads only `*{suffix}`.",
        fix if is_free else f"Merge it into {posixpath.basename(new_path)}, or remove it.",
        key="name",
        new_path=new_path if is_free and is_ready and would_load(view, entry, header) else None,
    )


def _misnamed_links(entries: Sequence[Entry]) -> Finding:
    """One link to a folder can be the fault of many files."""
    first, suffix = entries[0], entries[0].source.suffixes[0]
    return warning(
        first.path,
        f"{first.agent.title} skips {first.name}: in {first.source.place} it reads only `*{suffix}`.",
        f"Link to each file under a name that ends in `{suffix}`.",
        related=tuple(Place(e.path, f"is skipped as {e.name}") for e in entries[1 : _MOST_RELATED + 1]),
        key=f"link {first.agent.name}",
    )


def _is_hidden(entry: Entry, all_entries: Sequence[Entry]) -> bool:
    """A file that is another agent's own is there for that agent."""
    if entry.hidden_by in (None, entry.path) or entry.source.when != "always":
        return False
    readers = [other for other in all_entries if other.is_read]
    return not any(other.agent is entry.agent for other in readers) if entry.source.own else not readers


def _hidden(view: View, entry: Entry) -> Finding | None:
    hider, name = entry.hidden_by or "", posixpath.basename(entry.name)
    documents = view.texts.get([entry.path, hider])
    if len(documents) < 2 or (view.repo and not view.commit and hider not in view.repo.entries):
        return None  # An untracked one is somebody's private choice.
    lines, others = ({line.strip() for line in documents[path].lines} - {""} for path in (entry.path, hider))
    if name.lower() in documents[hider].text.lower() or 2 * len(lines & others) >= len(lines):
        return None
    if posixpath.basename(hider).lower() in documents[entry.path].text.lower():
        return None
    if entry.path in {loaded.path for loaded in view.loading.context(entry.agent.name, entry.at.folder)}:
        return None
    return warning(
        entry.path,
        f"{entry.agent.title} skips this file, because it reads {hider} instead.",
        "Move its text there, or remove one of the two.",
        related=(Place(hider, "is read instead"),),
        key=f"hidden {entry.agent.name}",
    )
