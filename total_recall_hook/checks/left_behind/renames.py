"""Whether a swap follows a thing that was itself renamed, so that the old name is wrong everywhere."""

import re
from functools import cached_property
from itertools import islice

from total_recall_hook.agents.kinds import is_prose
from total_recall_hook.checks.left_behind.phrases import is_name
from total_recall_hook.checks.left_behind.swaps import Swap
from total_recall_hook.checks.view import View

_MOST_FILES = 200


class Renames:
    def __init__(self, view: View) -> None:
        self._view = view
        self._losers: dict[str, set[str]] = {}

    def is_moved(self, swap: Swap) -> bool:
        """Whether it goes from a path that the project lacks to one that it has."""
        return is_name(swap.old) and self._exists(swap.says) and not self._exists(swap.said)

    def losers(self, swap: Swap) -> set[str]:
        """The files of code from which the change takes the old name."""
        if swap.is_statement or not is_name(swap.old):
            return set()
        if swap.said not in self._losers:
            name = re.compile(rb"(?<![\w-])%s(?![\w-])" % re.escape(swap.said.encode(errors="replace")))
            self._losers[swap.said] = {
                path for path, (old, new) in self._code.items() if name.search(old) and not name.search(new)
            }
        return self._losers[swap.said]

    def _exists(self, name: str) -> bool:
        return f"/{name.removeprefix('./').strip('/')}/" in self._listing

    @cached_property
    def _listing(self) -> str:
        return "\n".join(f"/{path}/" for path in self._view.files)

    @cached_property
    def _code(self) -> dict[str, tuple[bytes, bytes]]:
        view, found = self._view, {}
        touched = sorted(view.change.paths if view.change else ())
        for parent in view.parents[:1]:
            paths = list(
                islice((p for p in touched if p in parent.tree.paths and not is_prose(p)), _MOST_FILES)
            )
            now = view.tree.read(path for path in paths if path in view.tree.paths)
            for path, old in parent.tree.read(paths).items():
                if isinstance(old, bytes) and isinstance(new := now.get(path, b""), bytes):
                    found[path] = old, new
        return found
