"""Work out where links must point once a file's lines are spread over several files."""

import os
import posixpath
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import quote, unquote

from markdown_it.common.utils import unescapeAll

from total_recall_hook.agents.kinds import may_have_kind
from total_recall_hook.config.settings import Kind
from total_recall_hook.errors import BadFileError
from total_recall_hook.files import relative_to
from total_recall_hook.markdown.document import Document, decode, encode_like, lines_of
from total_recall_hook.markdown.links import Link, Links, letters, slugs, written_headings
from total_recall_hook.split.moves import Original

_URL_OR_VARIABLE = re.compile(r"[a-z][a-z0-9+.-]*:|//|[{$]", re.IGNORECASE)


class LinkChange(NamedTuple):
    path: str
    line: int
    old: str
    new: str | None
    """None for an import of the whole original, which no single part replaces."""
    column: int = 0

    @property
    def is_renumbered(self) -> bool:
        """Whether the link still leads to the same file, under another anchor."""
        return self.new is not None and self.old.partition("#")[0] == self.new.partition("#")[0]


def files_that_mention(original: Original) -> Iterator[Document]:
    """Yield the other files that seem to link to a heading of the original, or to import it."""
    tree, aliases = original.project.tree, original.project.discovery.names(original.path)
    names = "|".join(map(re.escape, {posixpath.basename(path) for path in aliases}))
    mention = re.compile(rf"(?:{names})(?:\?[^\s#]{{0,200}})?#|@\S{{0,300}}(?:{names})")
    for path in sorted(p for p in tree.paths if may_have_kind(p) and p not in tree.links):
        with suppress(BadFileError):  # `lint` reports such a file.
            content = tree.read([path])[path]
            text = decode(content) if isinstance(content, bytes) and path != original.path else ""
            if mention.search(unquote(text).replace("\\", "")):
                yield Document(path, Kind.DOC, text)


class Relinker:
    def __init__(
        self,
        original: Original,
        links: Links,
        owners: Mapping[int, str],
        headings: Mapping[str, Sequence[tuple[int, str]]],
        rebase_imports: bool,
    ) -> None:
        """`owners` has the file that each line goes to, and `headings` each file's, with their old lines."""
        self._tree, self._path, self._rebase_imports = original.project.tree, original.path, rebase_imports
        new_slugs: dict[int, dict[str, str]] = {}
        for path, found in headings.items():
            for (line, _), slug in zip(found, slugs(text for _, text in found), strict=True):
                new_slugs.setdefault(line, {})[path] = slug
        old_slugs = set(slugs(block.text for block in written_headings(original.document)))
        self._anchors = {
            anchor: new_slugs[line] if anchor in old_slugs else {owners[line]: anchor}
            for anchor, line in links.anchors().items()
        }
        """What each anchor of the original becomes, by file. A heading above a pointer is in two files."""
        self._anchors_by_letters = {letters(anchor): anchor for anchor in reversed(self._anchors)}
        self._links: dict[int, list[Link]] = {}
        for link in sorted(links.links(), key=lambda link: -link.column):
            self._links.setdefault(link.line, []).append(link)

    def rewritten(self, number: int, text: str, new_file: str) -> tuple[str, list[LinkChange]]:
        """Return a line of the original with its links as they must be in `new_file`, and the changes."""
        changes = []
        for link in self._links.get(number, ()):
            target = self._new_target(link, self._path, new_file)
            if target != link.target and (self._rebase_imports or not link.is_import):
                text = text[: link.column] + target + text[link.column + len(link.target) :]
                mark = "@" if link.is_import else ""
                changes.append(LinkChange(new_file, number, mark + link.target, mark + target, link.column))
        return text, changes

    def incoming(self, documents: Iterable[Document]) -> Iterator[LinkChange]:
        """Yield these files' links to a heading that moves, and their imports of the original."""
        for document in documents:
            with suppress(BadFileError):  # `lint` reports such a file.
                yield from self._incoming_from(document)

    def _incoming_from(self, document: Document) -> Iterator[LinkChange]:
        path = document.path
        for link in sorted(Links(document).links(), key=lambda link: (link.line, link.column)):
            destination = self._destination_from_root(link, path) or _destination(link, path)
            if not destination or relative_to(self._tree.root, destination) != self._path:
                continue
            if link.is_import:
                yield LinkChange(path, link.line, f"@{link.target}", None)
            elif (target := self._new_target(link, path, path)) != link.target:
                yield LinkChange(path, link.line, link.target, target, link.column)

    def _destination_from_root(self, link: Link, source: str) -> str | None:
        """Return where a link leads if it works only from the root, as many in an agent's folder do."""
        near, far = _destination(link, source), _destination(link, posixpath.basename(source))
        return far if near and far and not self._exists(near) and self._exists(far) else None

    def _exists(self, path: str) -> bool:
        return path in self._tree.paths or os.path.lexists(self._tree.root / path)

    def _imports_a_file(self, link: Link) -> bool:
        """Tell an import from `@someone` or `@types/node`. Markdown counts even if this checkout lacks it."""
        path = _destination(link, self._path)
        # `Path.is_file` would raise for a word that is too long to be a name.
        return path is not None and (may_have_kind(path) or os.path.isfile(self._tree.root / path))  # noqa: PTH113

    def _new_target(self, link: Link, old_file: str, new_file: str) -> str:
        """Return what a link of `old_file` must say once its line is in `new_file`."""
        written, mark, fragment = link.target.partition("#")
        from_root = self._destination_from_root(link, old_file)
        destination = from_root or _destination(link, old_file)
        if destination is None or (link.is_import and not self._imports_a_file(link)):
            return link.target
        typed = anchor = unquote(fragment).lower()
        if typed not in self._anchors and letters(typed):
            anchor = self._anchors_by_letters.get(letters(typed), typed)
        if anchor in self._anchors and relative_to(self._tree.root, destination) == self._path:
            files = self._anchors[anchor]
            path = next(path for path in (new_file, self._path, *files) if path in files)
            is_same = files[path] == typed or (files[path] == anchor and path == self._path)
            fragment = fragment if is_same else escape_url(files[path])
            if path != self._path or not written:
                return f"{'' if path == new_file else escape_url(path_between(new_file, path))}#{fragment}"
        if written and not written.startswith("/") and not from_root:
            written = _rebased(written, old_file, new_file, link.is_import)
        return written + mark + fragment


def relinked(content: bytes, changes: Iterable[LinkChange]) -> bytes:
    """Return a file with only these links changed. A link that shows the old file's name shows the new."""
    lines = lines_of(content)
    for change in sorted(changes, key=lambda change: -change.column):
        head, rest = lines[change.line - 1][: change.column], lines[change.line - 1][change.column :]
        old, new = (posixpath.basename(target.partition("#")[0]) for target in (change.old, change.new or ""))
        label = re.search(rf"(?<=[\[`]){re.escape(old)}(?=[^\[\]]*\]\($)", head)
        if new and label:
            head = head[: label.start()] + new + head[label.end() :]
        lines[change.line - 1] = f"{head}{change.new}{rest[len(change.old) :]}"
    return encode_like(content, "".join(lines))


def path_between(source: str, path: str) -> str:
    """Return `path` as it is written from within the file `source`."""
    return posixpath.relpath(f"/{path}", f"/{posixpath.dirname(source)}")


def escape_url(path: str) -> str:
    return "".join(character if character.isalnum() else quote(character) for character in path)


def _destination(link: Link, source: str) -> str | None:
    """Return the path from the root that a link in `source` names, or None if it is not in the project."""
    if link.is_import:
        if link.target.startswith(("/", "~")):
            return None
        path = link.target.replace("\\ ", " ")
    elif _URL_OR_VARIABLE.match(link.target):
        return None
    else:
        path = unquote(unescapeAll(re.split("[#?]", link.target)[0]))
    return posixpath.normpath(posixpath.join(posixpath.dirname(source), path)).lstrip("/") if path else source


def _rebased(written: str, old_file: str, new_file: str, is_import: bool) -> str:
    old, new = posixpath.dirname(old_file), posixpath.dirname(new_file)
    if old == new:
        return written
    old, new = (folder.replace(" ", "\\ ") if is_import else escape_url(folder) for folder in (old, new))
    root = "/_" * written.count("..")  # This leaves room for a link that goes out of the project.
    path = posixpath.relpath(f"{root}/{old}/{written}", f"{root}/{new}")
    return f"{path}/" if written.endswith("/") else path
