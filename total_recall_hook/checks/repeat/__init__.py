"""The same instructions are in one context twice."""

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
    if not (
        view.loading.instructions.keys() & view.change.changed if view.change else view.loading.instructions
    ):
        return ()
    from total_recall_hook.checks.repeat.find import find

    return find(view)


CHECK = Check(
    "repeat",
    "The same instructions are in one context twice",
    "Keep one copy, and point to it from the other place.",
    _find,
    _concerns,
    acceptable=True,
    opt_in=True,
    project_wide=True,
    in_check=False,
)
