"""Text that an agent loads into every conversation, past the budget."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from total_recall_hook.agents.kinds import is_prose
from total_recall_hook.checks.check import Check
from total_recall_hook.checks.view import View
from total_recall_hook.git.changes import Changes

if TYPE_CHECKING:
    from total_recall_hook.checks.finding import Finding


def _concerns(view: View, change: Changes) -> bool:
    """Code can be imported too, but to learn that would cost every commit."""
    return not view.committing or any(map(is_prose, change.paths))


def _find(view: View) -> Iterable["Finding"]:
    from total_recall_hook.checks.over_budget.excess import excesses

    return excesses(view, CHECK.code)


CHECK = Check(
    "over-budget",
    "An agent's always-loaded text is past the budget",
    "Scope or shorten the heaviest files, which `total-recall context` shows, or raise `budget`.",
    _find,
    _concerns,
    acceptable=True,
    opt_in=True,
    project_wide=True,
)
