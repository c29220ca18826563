"""Tell from a commit's paths whether the hook has work to do, before the code for that work is imported."""

from contextlib import suppress

from total_recall_hook.agents.kinds import may_have_kind
from total_recall_hook.agents.known import NAMING_SETTINGS
from total_recall_hook.checks.registry import codes_for_commit
from total_recall_hook.config.settings import CONFIG_PATH
from total_recall_hook.errors import RecallError
from total_recall_hook.git.changes import Changes
from total_recall_hook.git.staging import Update, cleanup_updates
from total_recall_hook.pipeline.generated_files import OUTPUTS, GeneratedFiles
from total_recall_hook.pipeline.project import Project
from total_recall_hook.store.encoding import ForeignFileError
from total_recall_hook.store.index import INDEX_PATH, is_current
from total_recall_hook.terminal import tell

COVERAGE_FILES = (CONFIG_PATH, *NAMING_SETTINGS)
"""The files that decide which others need an entry."""


def has_work(project: Project, generated: GeneratedFiles, changes: Changes) -> bool:
    """Return whether `commit.run` would do anything. Each of its steps asks one of these questions."""
    try:
        _ = project.config
    except RecallError as error:
        if not changes.paths.isdisjoint({CONFIG_PATH, *OUTPUTS}) or any(map(may_have_kind, changes.paths)):
            raise
        tell(f"{error} This commit has no Markdown, so it goes ahead.")
        return False
    return bool(
        needs_scoring(project, generated, changes)
        or codes_for_commit(changes, project.discovery)
        or cleanup(project, generated, changes)
    )


def needs_scoring(project: Project, generated: GeneratedFiles, changes: Changes) -> bool:
    """Return whether the commit touches the config, a generated file, or a file that needs an entry."""
    if project.discovery.find(changes.paths):
        return True
    staged_outputs = False
    try:
        staged_outputs = not changes.changed.isdisjoint(map(generated.real_path, OUTPUTS))
        listed = generated.store.entries.keys() | generated.baseline.entries.keys()
        if staged_outputs or not changes.paths.isdisjoint({*listed, *COVERAGE_FILES}):
            return True
        return not changes.paths and not is_current(generated.original(INDEX_PATH), generated.store)
    except ForeignFileError:
        return False
    except RecallError:
        return staged_outputs  # A damaged store stops only the commit that would record the damage.


def cleanup(project: Project, generated: GeneratedFiles, changes: Changes) -> list[Update]:
    """Return the updates that clear away what an aborted commit left in the generated files."""
    # With nothing else in the commit, an update would be announced as a rebuilt index.
    if changes.paths - {INDEX_PATH}:
        with suppress(RecallError):  # Cleaning up is no reason to stop a commit.
            return cleanup_updates(project.repo, changes, generated.unchanged)
    return []
