"""The rest of `hook`, for a commit that is not ordinary: carry out the plan, and say what came of it."""

from collections.abc import Sequence

from total_recall_hook.checks.finding import Finding, Severity
from total_recall_hook.checks.registry import CHECKS
from total_recall_hook.git.changes import Changes
from total_recall_hook.git.staging import UnstagedWorkError, write_and_stage
from total_recall_hook.hook.plan import Outcome, plan_commit
from total_recall_hook.reports.text import show_findings
from total_recall_hook.store.index import INDEX_PATH
from total_recall_hook.store.triggers import STORE_PATH
from total_recall_hook.study.readers import Readers
from total_recall_hook.study.study import Study
from total_recall_hook.terminal import count, tell
from total_recall_hook.workspace.ledger import Ledger, locked, tell_of_purge
from total_recall_hook.workspace.project import Project

_MOST_FINDINGS = 10


def conclude(project: Project, ledger: Ledger, changes: Changes) -> int:
    study = Study(Readers(project, deadline=project.config.claude.deadline), quiet=True)
    news = ""
    try:
        status, news = _commit(project, ledger, changes, study)
    finally:
        if line := " ".join(filter(None, (news, study.readers.bill()))):
            tell(line)
    return status


def _commit(project: Project, ledger: Ledger, changes: Changes, study: Study) -> tuple[int, str]:
    outcome = plan_commit(project, ledger, changes, study)
    show_findings(outcome.report.findings, _MOST_FINDINGS)
    for line in study.failure_lines():
        tell(line)
    # A stopped commit writes nothing, so there is nothing to clear away whatever the user does next.
    if outcome.report.failed:
        return 1, f"Commit stopped. {_next_step(outcome.report.findings)}"
    if study.failed and project.config.on_reader_error == "fail":
        return 2, "Commit stopped, because the config says `on_reader_error: fail`."
    if outcome.updates:
        try:
            with locked(project):
                write_and_stage(project.repo, outcome.updates, outcome.unchanged)
        except UnstagedWorkError as error:
            return 1, str(error)
        tell_of_purge(ledger.purged)
    if study.failures:
        return 0, "The commit goes ahead. What was not read stays stale until `total-recall seed`."
    return 0, _news(outcome, changes)


def _next_step(findings: Sequence[Finding]) -> str:
    """Say how to fix the errors. The reader is often an agent, which would take any offer to silence them."""
    errors = [finding for finding in findings if finding.severity is Severity.ERROR]
    if all(error.fixable for error in errors):
        return "Run `total-recall lint --fix`, stage what it changes, and commit again."
    first = next(error for error in errors if not error.fixable)
    fix = first.fix or CHECKS[first.code].help
    if len(errors) == 1:
        return f"Fix {first.path}:{first.line} and commit again. {fix}"
    return f"Fix the {len(errors):,} errors and commit again, starting at {first.path}:{first.line}. {fix}"


def _news(outcome: Outcome, changes: Changes) -> str:
    if outcome.newly_covered:
        files = count(outcome.newly_covered, "file")
        return f"The config covers {files} with no entry. Run `total-recall seed`."
    if not outcome.updates:
        return ""
    if outcome.resolved:
        return "Resolved the conflict in the generated files, keeping both sides' entries."
    if len(outcome.triggers) == 1:
        [(path, phrase)] = outcome.triggers.items()
        return f'{path} is "{phrase}".'
    if outcome.triggers:
        return f"Updated the triggers of {count(len(outcome.triggers), 'file')}."
    if not changes.paths:
        return f"Rebuilt and staged {INDEX_PATH}. If git found nothing to commit, commit again."
    if changes.paths == {INDEX_PATH}:
        return f"{INDEX_PATH} is built from {STORE_PATH}, so its edit was undone and the commit may be empty."
    return ""
