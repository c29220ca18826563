"""What became of the files that a dead pattern once matched."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from total_recall_hook.checks.certainty import Rename, is_certain
from total_recall_hook.checks.dead_reference.history import PathHistory
from total_recall_hook.checks.dead_reference.places import Places
from total_recall_hook.checks.dead_scope.rules import Scoped
from total_recall_hook.checks.dead_scope.unseen import fixed_part
from total_recall_hook.checks.view import View

_PLAIN_PATH = re.compile(r"[\w.][\w./-]*")
"""Means the same in every dialect, with or without quotes."""
_THIS_PLACE = re.compile(
    r"\b(?:th(?:is|ese) (?:code|folders?|director\w+|files|modules?|packages?)|here|deprecated|frozen)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class PatternChange:
    by: str
    """Such as "This commit" or "Commit 3f2a9c1"."""
    pattern: str | None = None
    """The pattern that matches the same files now."""
    is_certain: bool = False
    """Whether the rule is sure to be meant for them in their new place too."""


class PatternHistory:
    def __init__(self, view: View, files: Collection[str]) -> None:
        self._view, self._files, self._places = view, files, Places(view)
        self._recent, self._whole = (PathHistory(view, self._places, whole=whole) for whole in (False, True))

    def of(self, rule: Scoped, pattern: str) -> PatternChange | None:
        view, anchor, fixed = self._view, rule.anchors[0], fixed_part(pattern)
        if view.commit:
            return None
        by = None
        if view.change and view.change.parents and any(rule.matching(pattern, view.change.removed)):
            by = "This commit" if view.committing else "This branch"
        history = self._recent if by else self._whole
        removal = history.removal(anchor + fixed) if fixed else None
        if not (removal and any(rule.matching(pattern, removal.step.removed))):
            return PatternChange(by) if by else None
        home = None if self._places.has(removal.path) else history.destination(removal)
        if home and home.startswith(anchor) and _PLAIN_PATH.fullmatch(home):
            followed = pattern.replace(fixed, home[len(anchor) :], 1)
            if any(rule.matching(followed, self._files)):
                rename = Rename(removal.path, home, was_true=True, wording=_about_the_place(rule))
                return PatternChange(removal.step.title, followed, is_certain(rename))
        return PatternChange(removal.step.title)


def _about_the_place(rule: Scoped) -> str:
    """Return what the rule says of its files as a whole. Its other bans hold wherever the files are."""
    lines = rule.header.lines
    title = next((line for line in lines if line.startswith("# ")), "")
    return " ".join((title, *filter(_THIS_PLACE.search, lines)))
