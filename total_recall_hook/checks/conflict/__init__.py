"""Two instructions in one context cannot both be followed."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from total_recall_hook.agents.kinds import is_prose
from total_recall_hook.checks.check import Check
from total_recall_hook.checks.view import View
from total_recall_hook.git.changes import Changes

if TYPE_CHECKING:
    from total_recall_hook.checks.finding import Finding


def _concerns(view: View, change: Changes) -> bool:
    return any(map(is_prose, change.changed | change.merged))


def find(view: View) -> Iterable["Finding"]:
    from total_recall_hook.checks.conflict.finder import conflicts

    return conflicts(view)


CHECK = Check(
    "conflict",
    "Two instructions in one context cannot both be followed",
    "Decide which holds, and change or remove the other.",
    find,
    _concerns,
    acceptable=True,
    opt_in=True,
    project_wide=True,
    in_check=False,
)
