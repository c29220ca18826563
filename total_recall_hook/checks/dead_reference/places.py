"""Which files and folders a project has."""

import posixpath
from collections.abc import Iterable, Iterator
from functools import cached_property

from total_recall_hook.checks.view import View
from total_recall_hook.files import lineage


class Places:
    def __init__(self, view: View) -> None:
        self._view = view

    def has(self, path: str) -> bool:
        """Also true where git cannot see: in a submodule, or behind a link that leaves the project."""
        if self._view.repo is None:
            try:
                return self._view.tree.exists(path)
            except (OSError, ValueError):
                return True
        real = self.real(path)
        return real is None or real in self._view.files or real in self.folders

    def real(self, path: str) -> str | None:
        links = self._links
        link = next(filter(links.__contains__, lineage(path)), None) if links else None
        if link is None:
            return path
        target = links[link]
        return None if target is None else join(target, path[len(link) + 1 :])

    def ending_in(self, tail: str) -> list[str]:
        """`utils/dates` is also `utils/dates.ts`, as in an import."""
        name = posixpath.basename(tail)
        return [path for path in self._by_name.get(name, ()) if f"/{path}".endswith(f"/{tail}")]

    def ignored(self, paths: Iterable[str]) -> set[str]:
        """Git has to be told that a path which is not there is a folder, so each is tried as both."""
        real = {path: self.real(path) for path in paths}
        forms = [form for path in real.values() if path for form in (path, f"{path}/")]
        found = self._view.repo.ignored(forms) if self._view.repo else set()
        return {path for path in real if real[path] in found or f"{real[path]}/" in found}

    @cached_property
    def folders(self) -> set[str]:
        folders = {""}
        for parent in {path.rpartition("/")[0] for path in self._view.files}:
            while parent not in folders:
                folders.add(parent)
                parent = parent.rpartition("/")[0]
        return folders

    @cached_property
    def _links(self) -> dict[str, str | None]:
        """Git lists an untracked repository with a slash."""
        nested = (path[:-1] for path in self._view.files if path.endswith("/"))
        submodules = self._view.repo.entries.submodules if self._view.repo else ()
        return {**self._view.tree.links, **dict.fromkeys((*nested, *submodules))}

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        by_name: dict[str, list[str]] = {}
        for path in (*self.folders, *self._links, *self._view.files, *self._modules()):
            by_name.setdefault(path.rpartition("/")[2], []).append(path)
        return by_name

    def _modules(self) -> Iterator[str]:
        for path in self._view.files:
            stem, _, extension = path.rpartition(".")
            if stem and "/" not in extension and not stem.endswith("/"):
                yield stem


def join(folder: str, target: str) -> str | None:
    """From the root, which is "". None if it leaves the project."""
    path = posixpath.normpath(posixpath.join(folder, target))
    return None if f"{path}/".startswith(("../", "/")) else "" if path == "." else path
