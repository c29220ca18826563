"""The files and folders that a reference may name."""

import posixpath
from collections.abc import Iterable
from functools import cached_property

from total_recall_hook.checks.view import View
from total_recall_hook.files import follow_link


class ProjectFiles:
    """The files and folders that a project has."""

    def __init__(self, view: View) -> None:
        self._view = view

    def has(self, path: str) -> bool:
        """Return whether a path exists. It may, in a submodule or behind a link that leaves the project."""
        if self._view.repo is None:
            try:
                return self._view.tree.exists(path)
            except (OSError, ValueError):
                return True
        real = self.real(path)
        return real is None or real in self._view.files or real in self.folders

    def real(self, path: str) -> str | None:
        """Return a path with its symbolic link resolved, or None if git cannot see where it leads."""
        return follow_link(path, self._links)

    def ending_in(self, tail: str) -> list[str]:
        """Return the paths that end in `tail`. As in an import, a file also counts without its extension."""
        named = self._by_name.get(posixpath.basename(tail), ())
        return [path for path in named if f"/{path}".endswith(f"/{tail}")]

    def ignored(self, paths: Iterable[str]) -> set[str]:
        """Return those of `paths` that git would ignore, as a file or as a folder."""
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
        nested = (path[:-1] for path in self._view.files if path.endswith("/"))  # Untracked repositories.
        submodules = self._view.repo.entries.submodules if self._view.repo else ()
        return {**self._view.tree.links, **dict.fromkeys((*nested, *submodules))}

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        paths = [*self.folders, *self._links, *self._view.files]
        for path in self._view.files:
            stem, _, extension = path.rpartition(".")
            if stem and "/" not in extension and not stem.endswith("/"):
                paths.append(stem)
        by_name: dict[str, list[str]] = {}
        for path in paths:
            by_name.setdefault(path.rpartition("/")[2], []).append(path)
        return by_name
