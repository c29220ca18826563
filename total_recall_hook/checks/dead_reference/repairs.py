"""Keep the repairs that are certain, and make each one complete for its file."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from functools import cache

from total_recall_hook.checks.certainty import Rename, is_certain
from total_recall_hook.checks.dead_reference.page import Dead, Page
from total_recall_hook.checks.finding import Edit
from total_recall_hook.files import lineage

_START = r"""(?:(?P<variable>\$\{?(?:CLAUDE_\w+|workspaceFolder)\}?"?/)|(?<![\w./@-])(?:\./)?)"""
_END = r"(?![\w-]|\.\w|:[a-z])"
_NEEDS_NO_QUOTES = re.compile(r"[\w./@+-]+|(?:npm|pnpm|yarn|bun|composer) [\w ./:@=-]+")


class Repairs:
    """An old name can also stand in places that get no finding, and a repair must not strand those.

    In front matter, or after one of the agent's variables, the name follows. Anywhere else it would be left
    behind in silence, so the findings stay and nothing is changed.
    """

    def __init__(self, page: Page, deads: Iterable[Dead]) -> None:
        self._page = page
        self._reported: dict[int, list[Dead]] = {}
        for dead in deads:
            self._reported.setdefault(dead.line, []).append(dead)
        self._followers = cache(self._find_followers)

    def edits(self, dead: Dead) -> list[Edit]:
        """Return the edits that repair a reference, or none if that is uncertain or cannot be completed."""
        if not (dead.edit and dead.rename and is_certain(dead.rename)):
            return []
        rename = Rename(dead.rename.old, dead.rename.new, was_true=True)
        edits = [dead.edit]
        for old, new in self._spellings(dead.edit, rename, is_path=bool(dead.paths)).items():
            followers = self._followers(rename, old, new)
            if followers is None:
                return []
            edits += followers
        return edits

    def _spellings(self, edit: Edit, rename: Rename, *, is_path: bool) -> dict[str, str]:
        """Return the ways to write the old name, each with its new form, or "" if that is not certain."""
        if not is_path:
            start = rename.old.removesuffix(edit.old).removesuffix("run ")
            with_run = f"{start}run {edit.new.removeprefix('run ')}"
            return {start + edit.old: with_run, f"{start}run {edit.old}": with_run, rename.old: rename.new}
        places, history = self._page.places, self._page.history
        (folder, name), module = posixpath.split(rename.old), posixpath.splitext(rename.old)[0]
        spellings = {name: ""} if not places.ending_in(name) else {}
        if folder and module not in (rename.old, posixpath.splitext(rename.new)[0]):
            spellings |= {module: "", module.replace("/", "."): ""}
        if folder and not rename.new.startswith(f"{folder}/"):
            spellings[f"{folder}/*"] = ""
        for parent in lineage(folder) if folder else ():
            if not places.has(parent) and (removal := history.removal(parent)):
                spellings.pop(f"{folder}/*", None)
                spellings[parent] = history.destination(removal) or ""
        old, new = (path.removeprefix("./").rstrip("/") for path in (edit.old, edit.new))
        return spellings | {rename.old: rename.new, old: new}

    def _find_followers(self, rename: Rename, old: str, new: str) -> list[Edit] | None:
        """Return the edits for a spelling's unreported places, or None if one of them cannot follow."""
        page, followers = self._page, []
        for edit, is_anchored in self._unreported(old, new) if old != new else ():
            wording = page.wording(edit.line, edit.column, len(old))
            can_follow = is_anchored or edit.line < page.document.outline.front_matter.end
            if not (can_follow and _NEEDS_NO_QUOTES.fullmatch(new)):
                return None
            if not is_certain(rename._replace(wording=wording)):
                return None
            followers.append(edit)
        return followers

    def _unreported(self, old: str, new: str) -> Iterator[tuple[Edit, bool]]:
        """Yield an edit for each place, and whether a variable says which folder it is written from."""
        document = self._page.document
        pattern = re.compile(f"{_START}(?P<name>{re.escape(old)}){_END}")
        for line in sorted(document.lines_with([old])):
            deads = self._reported.get(line, ())
            for found in pattern.finditer(document.lines[line - 1]):
                column = found.start("name")
                if not (any(_covers(dead, column) for dead in deads) or self._is_a_word(line, found)):
                    yield Edit(line, column, old, new), bool(found["variable"])

    def _is_a_word(self, line: int, found: re.Match[str]) -> bool:
        """Return whether a match is English. A folder called `web` is named by `cd web`, not by "the web"."""
        if not re.fullmatch(r"[\w-]+", found[0]) or found.string.startswith("/", found.end()):
            return False
        around = self._page.around(line, found.start(), len(found[0]))
        return around is None or around.role == "prose"


def _covers(dead: Dead, column: int) -> bool:
    """Return whether a place is a finding's. One with no edit stays, and so speaks for its whole line."""
    if not (dead.edit and dead.rename):
        return True
    written = dead.edit.old if dead.paths else dead.rename.old  # A command's edit is to its last word.
    end = dead.edit.column + len(dead.edit.old)
    return end - len(written) <= column < end
