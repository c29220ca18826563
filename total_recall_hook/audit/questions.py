"""Make an audit's questions: one for each agent's context or part of it, or one for a change."""

import hashlib
import json
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from total_recall_hook.agents.loading import Loading
from total_recall_hook.audit.diff import MOST_FILES, Part, read_diff
from total_recall_hook.audit.division import divide
from total_recall_hook.audit.secrets import is_secret, private_paths, redacted
from total_recall_hook.audit.selection import select
from total_recall_hook.audit.topics import CONFLICTS, STALE_CLAIMS, Topic
from total_recall_hook.checks.view import View
from total_recall_hook.markdown.document import Document
from total_recall_hook.readers.claude.messages import Request
from total_recall_hook.terminal import count, listing, tell

_MOST_NAMED = 5
_WHEN = {"always": "always", "never": "only when someone names it"}


class FileExcerpt(NamedTuple):
    """What a question shows of one file."""

    document: Document
    scope: str
    lines: Sequence[int]


def visible(text: str) -> str:
    """Return the text without the characters that could start a line, hide words or control a terminal."""
    if text.isprintable():
        return text
    kept = (c for c in text if unicodedata.category(c) != "Cf")
    return "".join(c if c.isprintable() else " " for c in kept)


def _file(tag: str, excerpt: FileExcerpt, *, with_diff: bool) -> Iterator[str]:
    """Yield a file's lines. Beside a diff, its secrets are hidden too, and its many gaps are not marked."""
    document, scope, numbers = excerpt
    yield f"<{tag} path={_attribute(document.path)} scope={_attribute(scope)}>"
    for previous, number in zip((0, *numbers), (*numbers, len(document.lines) + 1), strict=True):
        if number > previous + 1 and not with_diff:
            yield f"(lines {previous + 1}-{number - 1} are left out)"
        if number <= len(document.lines):
            line = visible(document.lines[number - 1])
            yield f"{number}| {redacted(line) if with_diff else line}".rstrip()
    yield f"</{tag}>"


def _diff(tag: str, path: str, parts: Iterable[Part]) -> str:
    body = "\n...\n".join("\n".join(visible(str(line)) for line in part.lines) for part in parts)
    return f"<{tag} path={_attribute(path)}>\n{body}\n</{tag}>"


def _attribute(text: str) -> str:
    return json.dumps(text, ensure_ascii=not text.isprintable())


@dataclass(frozen=True, eq=False)
class Question:
    topic: Topic
    agents: Sequence[str]
    excerpts: Sequence[FileExcerpt]
    diff: Sequence[Part] = ()

    @cached_property
    def documents(self) -> dict[str, Document]:
        return {excerpt.document.path: excerpt.document for excerpt in self.excerpts}

    def shows(self, path: str, line: int) -> bool:
        return any(document.path == path and line in lines for document, _, lines in self.excerpts)

    @property
    def paths(self) -> list[str]:
        """Every file that the question quotes or names."""
        renamed = (part.old_path for part in self.diff if part.old_path)
        return list(dict.fromkeys((*self.documents, *(part.path for part in self.diff), *renamed)))

    @cached_property
    def quoted(self) -> str:
        """The files and the diff, between tags made from their hashes so that none can close them."""
        digests = [excerpt.document.digest for excerpt in self.excerpts]
        mark = _hash("".join((*digests, *(ascii(part) for part in self.diff))))
        files = ("\n".join(_file(f"file-{mark}", e, with_diff=bool(self.diff))) for e in self.excerpts)
        diffs = (_diff(f"diff-{mark}", *group) for group in groupby(self.diff, lambda part: part.path))
        return "\n\n".join((*files, *diffs, self.topic.request))

    @cached_property
    def id(self) -> str:
        return _hash(f"{self.topic.instructions}{self.quoted}")

    @property
    def request(self) -> Request:
        instructions, schema = self.topic.instructions, self.topic.schema
        return Request(instructions, self.quoted, schema, "medium", max_tokens=16_000, typical_tokens=4_000)

    @property
    def text(self) -> str:
        """The whole prompt, for a reader that is not called through the API and so gets no schema."""
        topic = self.topic
        return (
            f"{topic.instructions}\n\n{self.quoted}\n\n"
            f"Answer with this JSON object and nothing else. With no {topic.noun}, the list is empty.\n"
            f'{{"id": "{self.id}", "{topic.key}": [{topic.example}]}}'
        )


def _hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def questions_on_change(view: View) -> list[Question]:
    """Return the one question on the view's change, or none. Say what it leaves out."""
    assert view.repo and view.change
    diff = read_diff(view.tree, view.repo, view.change)
    private = private_paths(view.repo, view.checked_texts)
    private.update(path for path, document in view.checked_texts.items() if is_secret(document.text))
    lines, parts, is_cut = select(
        view, [d for p, d in view.checked_texts.items() if p not in private], diff.parts
    )
    if withheld := diff.withheld | private:
        tell(f"Left out as ignored, encrypted or secret: {_some_of(withheld)}.")
    if diff.unread:
        why = f"an audit reads at most {MOST_FILES} changed files, and only those that this clone has"
        tell(f"Did not read {_some_of(diff.unread)}: {why}.")
    if is_cut:
        shown, whole = (sum(len(part.lines) for part in some) for some in (parts, diff.parts))
        tell(f"The diff is cut from {whole:,} lines to the {shown:,} that bear most on the instructions.")
    excerpts = [
        FileExcerpt(
            document, f"the folder {view.loading.folder(document.path) or '.'}/", sorted(lines[document])
        )
        for document in sorted(lines, key=lambda document: document.path)
    ]
    return [Question(STALE_CLAIMS, view.loading.agents, excerpts, parts)] if parts else []


def _some_of(paths: Collection[str]) -> str:
    named, rest = sorted(paths)[:_MOST_NAMED], len(paths) - _MOST_NAMED
    return listing([*named, count(rest, "other file")] if rest > 0 else named, "and")


def questions_on_conflicts(view: View) -> list[Question]:
    documents = {path: d for path, d in view.loading.instructions.items() if d.text.strip()}
    groups = {agent: frozenset(documents.keys() & paths) for agent, paths in view.co_loaded.groups().items()}
    asked = []
    for paths, agents in _contexts(groups).items():
        scopes = _scopes(view.loading, agents[0])
        for part in divide([documents[path] for path in sorted(paths)]):
            excerpts = [
                FileExcerpt(documents[path], scopes.get(path, "imported"), part[path]) for path in part
            ]
            asked.append(Question(CONFLICTS, agents, excerpts))
    return asked


def _contexts(groups: Mapping[str, frozenset[str]]) -> dict[frozenset[str], list[str]]:
    """Return the agents by the set of files to audit for them.

    An agent shares the set of another that has all its files. The first agent listed loads exactly that set.
    """
    contexts: dict[frozenset[str], list[str]] = {}
    for agent in sorted(filter(groups.get, groups), key=lambda agent: (-len(groups[agent]), agent)):
        wider = next((paths for paths in contexts if groups[agent] <= paths), groups[agent])
        contexts.setdefault(wider, []).append(agent)
    return contexts


def _scopes(loading: Loading, agent: str) -> dict[str, str]:
    """Return a description of when the agent loads each file."""
    scopes = dict.fromkeys((file.path for file in loading.context(agent)), "always")
    for entry in loading.inventory.entries(agent):
        document = loading.instructions.get(entry.path)
        if entry.is_read and document:
            scope, folder = loading.inventory.scope(entry, document), entry.at.folder
            when = _WHEN.get(scope.when, "when the agent or its user finds it relevant")
            if scope.when == "glob":
                when = f"for files that match {', '.join(scope.patterns)}"
            scopes.setdefault(entry.path, f"in the folder {folder}/, {when}" if folder else when)
    queue = list(scopes)  # An imported file has the scope of the file that imports it.
    for importer in queue:
        for found in loading.imports(importer):
            path = loading.inventory.real(found.path)
            if path and path not in scopes:
                scopes[path] = scopes[importer]
                queue.append(path)
    return scopes
