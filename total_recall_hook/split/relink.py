"""Where links must point once a file's lines are spread over several files."""

import os
import posixpath
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import quote, unquote

from markdown_it.common.utils import unescapeAll

from total_recall_hook.agents.kinds import may_have_kind
from total_recall_hook.config.settings import Kind
from total_recall_hook.errors import BadFileError
from total_recall_hook.files import relative_to
from total_recall_hook.markdown.document import Document, decode, lines_of, with_mark_of
from total_recall_hook.markdown.links import Link, Links, letters, slugs, written_headings
from total_recall_hook.pipeline.project import Project
from total_recall_hook.split.wording import heading_text

_ELSEWHERE = re.compile(r"[a-z][a-z0-9+.-]*:|//|[{$]", re.IGNORECASE)


@dataclass(frozen=True)
class Change:
    path: str
    line: int
    old: str
    new: str | None
    """None for an import of the whole file, which no single part replaces."""
    column: int = 0

    @property
    def is_renumbered(self) -> bool:
        """Whether it stays with the same file, under another anchor."""
        return self.new is not None and self.old.partition("#")[0] == self.new.partition("#")[0]


class Relinker:
    def __init__(
        self,
        project: Project,
        document: Document,
        links: Links,
        homes: Mapping[int, str],
        headings: Mapping[str, Sequence[tuple[int, str]]],
        rebase_imports: bool,
    ) -> None:
        """`homes` has the path that each line goes to, and `headings` each file's, by their line here."""
        self._project, self._path, self._rebase_imports = project, document.path, rebase_imports
        renamed: dict[int, dict[str, str]] = {}
        for path, found in headings.items():
            for (line, _), slug in zip(found, slugs(text for _, text in found), strict=True):
                renamed.setdefault(line, {})[path] = slug
        old = set(slugs(block.text for block in written_headings(document)))
        self._anchors = {
            anchor: renamed[line] if anchor in old else {homes[line]: anchor}
            for anchor, line in links.anchors().items()
        }
        self._loose = {letters(anchor): anchor for anchor in reversed(self._anchors)}
        self._links: dict[int, list[Link]] = {}
        for link in sorted(links.links(), key=lambda link: -link.column):
            self._links.setdefault(link.line, []).append(link)

    def rewritten(self, number: int, text: str, home: str) -> tuple[str, list[Change]]:
        """A line of the original, as it has to be in the file `home`."""
        changes = []
        for link in self._links.get(number, ()):
            target = self._target(link, self._path, home)
            if target != link.target and (self._rebase_imports or not link.is_import):
                text = text[: link.column] + target + text[link.column + len(link.target) :]
                mark = "@" * link.is_import
                changes.append(Change(home, number, mark + link.target, mark + target, link.column))
        return text, changes

    def incoming(self) -> Iterator[Change]:
        """Links in other files to a heading that moves, and imports of the file."""
        tree = self._project.tree
        names = {posixpath.basename(path) for path in self._project.discovery.names(self._path)}
        spelled = "|".join(map(re.escape, names))
        pointing = re.compile(rf"(?:{spelled})(?:\?[^\s#]{{0,200}})?#|@\S{{0,300}}(?:{spelled})")
        for path in sorted(p for p in tree.paths if may_have_kind(p) and p not in tree.links):
            with suppress(BadFileError):  # `lint` reports it.
                content = tree.read([path])[path]
                text = decode(content) if isinstance(content, bytes) and path != self._path else ""
                if pointing.search(unquote(text).replace("\\", "")):
                    yield from self._incoming(Document(path, Kind.DOC, text))

    def _incoming(self, document: Document) -> Iterator[Change]:
        path = document.path
        for link in sorted(Links(document).links(), key=lambda link: (link.line, link.column)):
            destination = self._from_root(link, path) or _destination(link, path)
            if not destination or relative_to(self._project.root, destination) != self._path:
                continue
            if link.is_import:
                yield Change(path, link.line, f"@{link.target}", None)
            elif (target := self._target(link, path, path)) != link.target:
                yield Change(path, link.line, link.target, target, link.column)

    def _from_root(self, link: Link, source: str) -> str | None:
        """Where it leads if it was written from the root, as many are in an agent's folder. It then stays."""
        near, far = (_destination(link, path) for path in (source, posixpath.basename(source)))
        return far if near and far and not self._exists(near) and self._exists(far) else None

    def _exists(self, path: str) -> bool:
        return path in self._project.tree.paths or os.path.lexists(self._project.root / path)

    def _imports_a_file(self, link: Link) -> bool:
        """As opposed to `@someone` or `@types/node`. Markdown counts even if this checkout lacks it."""
        path = _destination(link, self._path) if link.is_import else None
        # `Path.is_file` would raise for a word that is too long to be a name.
        return path is not None and (may_have_kind(path) or os.path.isfile(self._project.root / path))  # noqa: PTH113

    def _target(self, link: Link, source: str, home: str) -> str:
        """What a link of the file `source` must say when its line is in the file `home`."""
        written, mark, fragment = link.target.partition("#")
        from_root = self._from_root(link, source)
        destination = from_root or _destination(link, source)
        if destination is None or (link.is_import and not self._imports_a_file(link)):
            return link.target
        typed = unquote(fragment).lower()
        anchor = typed if typed in self._anchors or not letters(typed) else self._loose.get(letters(typed))
        if anchor in self._anchors and relative_to(self._project.root, destination) == self._path:
            files = self._anchors[anchor]  # Two, where a heading stays above a pointer.
            path = next(path for path in (home, self._path, *files) if path in files)
            is_same = files[path] == typed or (files[path] == anchor and path == self._path)
            fragment = fragment if is_same else _escape(files[path])
            if path != self._path or not written:
                return f"{'' if path == home else _escape(_between(home, path))}#{fragment}"
        if written and not written.startswith("/") and not from_root:
            written = _rebase(written, source, home, link)
        return written + mark + fragment


def relinked(content: bytes, changes: Iterable[Change]) -> bytes:
    """Another file, with only those links changed. A link's text that is the old file's name follows."""
    lines = lines_of(content)
    for change in sorted(changes, key=lambda change: -change.column):
        head, rest = lines[change.line - 1][: change.column], lines[change.line - 1][change.column :]
        old, new = (posixpath.basename(target.partition("#")[0]) for target in (change.old, change.new or ""))
        if new and (label := re.search(rf"(?<=[\[`]){re.escape(old)}(?=[^\[\]]*\]\($)", head)):
            head = head[: label.start()] + new + head[label.end() :]
        lines[change.line - 1] = f"{head}{change.new}{rest[len(change.old) :]}"
    return with_mark_of(content, "".join(lines))


def link_to(home: str, path: str) -> str:
    """It shows the path, which is what an agent needs to open the file."""
    between = _between(home, path)
    return f"[{heading_text(path if between.startswith('../') else between)}]({_escape(between)})"


def import_of(home: str, path: str) -> str:
    between = _between(home, path).replace(" ", "\\ ")
    return f"@{between}" if between.startswith("../") else f"@./{between}"


def _destination(link: Link, source: str) -> str | None:
    """The path from the root that a link in `source` names; None if it is not a place in the project."""
    if link.is_import:
        if link.target.startswith(("/", "~")):
            return None
        path = link.target.replace("\\ ", " ")
    elif _ELSEWHERE.match(link.target):
        return None
    else:
        path = unquote(unescapeAll(re.split("[#?]", link.target)[0]))
    return posixpath.normpath(posixpath.join(posixpath.dirname(source), path)).lstrip("/") if path else source


def _rebase(written: str, source: str, home: str, link: Link) -> str:
    if posixpath.dirname(source) == posixpath.dirname(home):
        return written
    spell = (lambda path: path.replace(" ", "\\ ")) if link.is_import else _escape
    above = "/_" * written.count("..")  # Room for a link that leaves the project.
    old, new = (f"{above}/{spell(posixpath.dirname(path))}" for path in (source, home))
    return posixpath.relpath(f"{old}/{written}", new) + "/" * written.endswith("/")


def _between(home: str, path: str) -> str:
    return posixpath.relpath(f"/{path}", f"/{posixpath.dirname(home)}")


def _escape(path: str) -> str:
    return "".join(character if character.isalnum() else quote(character) for character in path)
