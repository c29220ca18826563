"""The rule's scope matches no file, so it never loads."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from total_recall_hook.agents.kinds import may_have_kind
from total_recall_hook.checks.check import Check
from total_recall_hook.checks.view import View
from total_recall_hook.git.changes import Changes

if TYPE_CHECKING:
    from total_recall_hook.checks.finding import Finding


def _concerns(view: View, change: Changes) -> bool:
    written = change.changed | change.merged
    return bool(change.removed) or any(map(may_have_kind, written)) or not written.isdisjoint(view.tree.links)


def _find(view: View) -> Iterable["Finding"]:
    from total_recall_hook.checks.dead_scope.findings import dead_scopes

    return dead_scopes(view, CHECK.code)


CHECK = Check(
    "dead-scope",
    "The rule's scope matches no file, so it never loads",
    "Correct the pattern, or remove the rule.",
    _find,
    _concerns,
    acceptable=True,
    opt_in=True,
)
