"""Tell from a commit's paths what there is to do, before anything is imported that would do it."""

from contextlib import suppress

from total_recall_hook.agents.kinds import may_have_kind
from total_recall_hook.checks.registry import CHECKS
from total_recall_hook.checks.view import View
from total_recall_hook.config.settings import CONFIG_PATH
from total_recall_hook.errors import RecallError
from total_recall_hook.git.changes import Changes
from total_recall_hook.git.staging import Update, leftovers
from total_recall_hook.store.encoding import ForeignFileError
from total_recall_hook.store.index import INDEX_PATH
from total_recall_hook.workspace.ledger import OUTPUTS, Ledger
from total_recall_hook.workspace.project import Project


def needs_config(changes: Changes) -> bool:
    """Whether a config that cannot be read has to stop the commit."""
    return not changes.paths.isdisjoint({CONFIG_PATH, *OUTPUTS}) or any(map(may_have_kind, changes.paths))


def is_ordinary(project: Project, ledger: Ledger, changes: Changes) -> bool:
    """Whether the plan would be empty. Each of its steps asks one of these questions."""
    view = View(project.discovery, changes)
    view.committing = True
    return not (
        needs_study(project, ledger, changes)
        or any(check.is_due(view) for check in CHECKS.values())
        or tidying(project, ledger, changes)
    )


def needs_study(project: Project, ledger: Ledger, changes: Changes) -> bool:
    """Whether the commit touches a file that has an entry or should, the config or a generated file."""
    if project.discovery.find(changes.paths):
        return True
    staged_outputs = False
    try:
        staged_outputs = not changes.changed.isdisjoint(map(ledger.real_path, OUTPUTS))
        listed = ledger.store.entries.keys() | ledger.baseline.entries.keys()
        if staged_outputs or not changes.paths.isdisjoint({*listed, CONFIG_PATH}):
            return True
        return not changes.paths and not ledger.index_is_current()
    except ForeignFileError:
        return False
    except RecallError:
        return staged_outputs  # A damaged store stops only the commit that would record the damage.


def tidying(project: Project, ledger: Ledger, changes: Changes) -> list[Update]:
    """What clears away an aborted commit's leftovers."""
    # With nothing else in the commit, an update would be announced as a rebuilt index.
    if changes.paths - {INDEX_PATH}:
        with suppress(RecallError):  # Tidying up is no reason to stop a commit.
            return leftovers(project.repo, changes, lambda: ledger.unchanged([]))
    return []
