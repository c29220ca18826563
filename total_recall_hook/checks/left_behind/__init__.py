"""A change to an instruction missed its twin."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from total_recall_hook.agents.kinds import is_prose
from total_recall_hook.checks.check import Check
from total_recall_hook.checks.view import View
from total_recall_hook.git.changes import Changes

if TYPE_CHECKING:
    from total_recall_hook.checks.finding import Finding


def _concerns(view: View, change: Changes) -> bool:
    return any(map(is_prose, change.changed))


def _find(view: View) -> Iterable["Finding"]:
    if view.change is None:
        return ()
    from total_recall_hook.checks.left_behind.findings import left_behind

    return left_behind(view, CHECK.code)


CHECK = Check(
    "left-behind",
    "An edit to an instruction missed its twin",
    "Make the same change there, or keep only one of the two.",
    _find,
    _concerns,
    opt_in=True,
    in_check=False,
    supersedes=("conflict",),
)
