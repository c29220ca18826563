"""The files of a project, as they are on disk, in git's index or in a commit."""

import os
import posixpath
from bisect import bisect_left
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from total_recall_hook.config.settings import Kind
from total_recall_hook.errors import BadFileError, RecallError
from total_recall_hook.files import outside_error, path_prefixes, read_optional, real_path, relative_to
from total_recall_hook.git import filters
from total_recall_hook.git.frameworks import restaged_later
from total_recall_hook.git.listing import LINK_MODE, LIST_TREE, Listing
from total_recall_hook.git.process import Arguments
from total_recall_hook.git.repo import GitError, Repo
from total_recall_hook.markdown.document import MAX_BYTES, TOO_LARGE, Document
from total_recall_hook.snapshots.forms import Content, Forms, looks_like_cipher, to_document

VENDORED = frozenset({"node_modules", "vendor", "third_party", "site-packages", ".venv"})
_MAX_LINK_HOPS = 40


class Tree:
    """The files `paths` as they are on disk. A tracked file that is not there is read from git's index."""

    def __init__(self, root: Path, repo: Repo | None, paths: Collection[str]) -> None:
        self.root, self.repo, self.paths = root, repo, paths
        self._entries = repo.entries if repo else Listing()

    @cached_property
    def links(self) -> dict[str, str | None]:
        """Map each symbolic link to the path that it leads to, or to None if that is outside the project."""
        links = {path: relative_to(self.root, path) for path in self.paths if self._is_link(path)}
        # With core.symlinks=false, as is usual on Windows, git checks a link out as a text file.
        for path in links:
            if not (self.root / path).is_symlink():
                links[path] = self._follow(path)
        return links

    def exists(self, path: str) -> bool:
        return path in self.paths or (self.root / path).exists()

    def under(self, folder: str) -> list[str]:
        start, end = (bisect_left(self._sorted, folder + edge) for edge in "/0")  # "0" follows "/".
        return self._sorted[start:end]

    def read(self, paths: Iterable[str]) -> dict[str, Content]:
        """Return the bytes of each file, with no filter run."""
        disk = {path: self._read_disk(path) for path in paths}
        return _overlay(disk, self._read_staged(self._from_index(disk)))

    def read_forms(self, paths: Iterable[str]) -> dict[str, Forms]:
        """Return the bytes of each file, in both forms if git converts it."""
        disk = {path: self._read_disk(path) for path in paths}
        staged = self._read_staged(self._from_index(disk))
        forms = {path: Forms(content) for path, content in _overlay(disk, staged).items()}
        if not self.repo:
            return forms
        # A file that is on disk just as git has it was not converted, unless it is a cipher with no key.
        differing = [p for p in disk if not self._is_as_staged(p, disk[p]) or _may_be_locked(disk[p])]
        converted = filters.converted(self.repo, differing)
        unedited = filters.unedited(self.repo, converted)
        for path, blob in self._read_staged(unedited).items():
            forms[path] = Forms(disk[path] or b"", blob)
        for path in converted - unedited:
            if path in staged:
                working = filters.checked_out(self.repo, self._entries[path].blob, path)
                forms[path] = Forms(staged[path] if working is None else working, staged[path])
            elif isinstance(forms[path].working, bytes):
                forms[path] = Forms(forms[path].working, filters.checked_in(self.repo, path, MAX_BYTES))
        for path, driver in filters.drivers(self.repo, converted).items():
            forms[path] = forms[path]._replace(driver=driver)
        return forms

    def load(self, kinds: Mapping[str, Kind]) -> tuple[list[Document], dict[str, BadFileError]]:
        """Return the files that can be read, and why each of the others cannot."""
        documents, unreadable = [], {}
        for path, forms in self.read_forms(kinds).items():
            try:
                documents.append(to_document(path, kinds[path], forms))
            except BadFileError as error:
                unreadable[path] = error
        return documents, unreadable

    def real(self, path: str) -> str:
        """Return where `path` leads in the repository, also through links that are checked out as text."""
        real = real_path(self.root, path)
        if any(map(self._is_link_as_text, path_prefixes(real))):
            target = self._follow(real)
            if target is None:
                raise outside_error(path)
            return real_path(self.root, target)
        return real

    def read_own(self, path: str) -> bytes | None:
        """Return one of the tool's own files, such as the config, or None if it was deleted from disk."""
        path = self.real(path)
        content = read_optional(self.root, path)
        if content is None and self.repo and path in self._entries and self._entries[path].sparse:
            return filters.read_decoded(self.repo, self._entries[path].blob, path)
        return content

    @cached_property
    def _sorted(self) -> list[str]:
        return sorted(self.paths)

    def _from_index(self, disk: Mapping[str, Content | None]) -> list[str]:
        """Return the files to read from git's index, given what is on disk."""
        return [path for path, content in disk.items() if content is None]

    def _is_as_staged(self, path: str, content: Content | None) -> bool:
        entry = self._entries.get(path)
        return entry is not None and isinstance(content, bytes) and filters.is_blob(content, entry.blob)

    def _is_link_as_text(self, path: str) -> bool:
        return (
            path in self._entries and self._is_link(path) and self._is_as_staged(path, self._read_disk(path))
        )

    def _is_link(self, path: str) -> bool:
        entry = self._entries.get(path)
        return entry.mode == LINK_MODE if entry else (self.root / path).is_symlink()

    @cached_property
    def _link_texts(self) -> dict[str, str]:
        disk = {path: self._link_on_disk(path) for path in self._entries.links}
        texts = _overlay(disk, self._read_staged([path for path, text in disk.items() if text is None]))
        return {path: os.fsdecode(text) if isinstance(text, bytes) else "" for path, text in texts.items()}

    def _link_on_disk(self, path: str) -> bytes | None:
        """Return the link's text if that is as staged, which spares asking git."""
        try:
            text = os.readlink(os.fsencode(self.root / path))  # noqa: PTH115 (a Path would tidy the text)
        except OSError:
            return None
        return text if self._is_as_staged(path, text) else None

    def _follow(self, path: str) -> str | None:
        """Return where `path` leads by the links in git's index, or None if that is outside the project."""
        targets = self._link_texts
        for _ in range(_MAX_LINK_HOPS):
            link = next(filter(targets.__contains__, path_prefixes(path)), None)
            if link is None:
                return path
            real = os.path.normpath(self.root / posixpath.dirname(link) / (targets[link] + path[len(link) :]))
            if not Path(real).is_relative_to(self.root):
                return None
            path = Path(real).relative_to(self.root).as_posix()
        return None

    def _read_disk(self, path: str) -> Content | None:
        real = relative_to(self.root, path)
        if real is None:
            return BadFileError("is behind a link that leaves the repository. Use a real file.")
        try:
            if not (self.root / real).is_file():
                return None if path in self._entries else BadFileError("is not a file. Check the path.")
            with (self.root / real).open("rb") as file:
                return file.read(MAX_BYTES + 1)
        except OSError as error:
            return BadFileError(f"cannot be read ({error.strerror}). Fix that or exclude it.")

    def _read_staged(self, paths: Collection[str]) -> dict[str, Content]:
        ids = {path: self._entries[path].blob for path in paths}
        blobs = self.repo.blobs(ids.values(), MAX_BYTES) if self.repo else {}
        return {path: blobs.get(blob, BadFileError(TOO_LARGE)) for path, blob in ids.items()}


class StagedTree(Tree):
    """What is about to be committed: git's index, whatever is on disk."""

    def __init__(self, repo: Repo) -> None:
        super().__init__(repo.root, repo, repo.entries)

    @cached_property
    def links(self) -> dict[str, str | None]:
        return {path: self._follow(path) for path in self._link_texts}

    def exists(self, path: str) -> bool:
        return path in self.paths

    def under(self, folder: str) -> list[str]:
        return self._entries.under(folder)

    def read_own(self, path: str) -> bytes | None:
        """Return the file as it is staged, or from disk if git does not track it."""
        path = self.real(path)
        entry = self._entries.get(path)
        staged = filters.read_decoded(self.repo, entry.blob, path) if self.repo and entry else None
        return staged or read_optional(self.root, path)  # `git add -N` stages an empty blob.

    def own_queries(self, *paths: str) -> Iterator[Arguments]:
        """Yield the queries that `read_own` will make of git for these files."""
        for path in paths:
            with suppress(RecallError):  # It is for `read_own` to complain.
                real = self.real(path)
                if real in self._entries:
                    yield filters.checkout_query(self._entries[real].blob, real)

    def _from_index(self, disk: Mapping[str, Content | None]) -> list[str]:
        return [path for path, content in disk.items() if content is None or path not in self._restaged]

    @cached_property
    def _restaged(self) -> set[str]:
        return restaged_later(self.repo) if self.repo else set()


class CommitTree(StagedTree):
    """The files of one commit."""

    def __init__(self, repo: Repo, commit: str) -> None:
        super().__init__(repo)
        self._repo = repo
        self.paths = self._entries = Listing(repo.git(*LIST_TREE, commit))

    def read(self, paths: Iterable[str]) -> dict[str, Content]:
        wanted = list(paths)
        try:
            return self._read_staged(wanted)
        except GitError:
            return dict.fromkeys(wanted, BadFileError("is not in this clone."))

    def read_forms(self, paths: Iterable[str]) -> dict[str, Forms]:
        stored = self.read(paths)
        forms = {path: Forms(content) for path, content in stored.items()}
        for path in filters.converted(self._repo, list(stored)):
            if (working := filters.checked_out(self._repo, self._entries[path].blob, path)) is not None:
                forms[path] = Forms(working, stored[path])
        return forms


def _may_be_locked(content: Content | None) -> bool:
    return isinstance(content, bytes) and looks_like_cipher(content)


def _overlay(disk: Mapping[str, Content | None], staged: Mapping[str, Content]) -> dict[str, Content]:
    """Return each file's staged content where that was read, and else its content on disk."""
    return {path: staged.get(path, content or b"") for path, content in disk.items()}


def walk(root: Path, folder: str) -> list[str]:
    """Return the files under `folder`, for a project that git does not list."""
    paths = []
    for parent, folders, files in os.walk(root / folder):
        folders[:] = [name for name in folders if name != ".git" and name not in VENDORED]
        links = [name for name in folders if Path(parent, name).is_symlink()]
        paths += [Path(parent, name).relative_to(root).as_posix() for name in (*files, *links)]
    return paths


class Texts:
    def __init__(self, tree: Tree, kind: Callable[[str], Kind], loaded: Iterable[Document] = ()) -> None:
        self._tree, self._kind = tree, kind
        self._known: dict[str, Document | None] = {document.path: document for document in loaded}
        self.errors: dict[str, BadFileError] = {}
        """Why each file that `get` has left out could not be read."""

    def get(self, paths: Iterable[str]) -> dict[str, Document]:
        """Return those of `paths` that the tree lists and that are text. Ask for many, as it may run git."""
        listed = [path for path in paths if path in self._tree.paths]
        if unread := {path: self._kind(path) for path in listed if path not in self._known}:
            documents, errors = self._tree.load(unread)
            self._known |= dict.fromkeys(errors) | {document.path: document for document in documents}
            self.errors |= errors
        return {path: document for path in listed if (document := self._known[path])}

    def one(self, path: str) -> Document | None:
        """Return one file, or None unless the tree lists it and it is text. For several, use `get`."""
        return self.get([path]).get(path)
