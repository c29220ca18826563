"""An agent skips the file, cuts it short, or loads it otherwise than it intends."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from total_recall_hook.agents.kinds import may_have_kind
from total_recall_hook.agents.known import AGENTS
from total_recall_hook.checks.check import Check
from total_recall_hook.checks.view import View
from total_recall_hook.git.changes import Changes

if TYPE_CHECKING:
    from total_recall_hook.checks.finding import Finding

_SETTINGS = {path for agent in AGENTS.values() for path in agent.settings}


def _concerns(view: View, change: Changes) -> bool:
    paths = change.paths
    return any(map(may_have_kind, paths)) or not paths.isdisjoint({*_SETTINGS, *view.tree.links})


def _find(view: View) -> Iterable["Finding"]:
    from total_recall_hook.checks.misloaded import front_matter, limits, skipped

    found = (*front_matter.find(view), *skipped.find(view), *limits.find(view))
    return [f for f in found if view.wants(f.path) and not view.discovery.excludes(f.path)]


CHECK = Check(
    "misloaded",
    "An agent skips the file, cuts it short, or loads it otherwise than it intends",
    "Use the key, name or size that the agent expects.",
    _find,
    _concerns,
    acceptable=True,
    opt_in=True,
)
