"""The whole set-up, in order, and its undoing. Every step does nothing if it has been done."""

from dataclasses import dataclass, field

from total_recall_hook.agents.kinds import kind_of
from total_recall_hook.config.settings import CONFIG_PATH, Kind
from total_recall_hook.errors import RecallError
from total_recall_hook.pipeline.generated_files import OUTPUTS, GeneratedFiles
from total_recall_hook.pipeline.project import Project
from total_recall_hook.reports.report import Report
from total_recall_hook.setup import hooks, launcher, outputs, seeding
from total_recall_hook.setup.editor import Editor
from total_recall_hook.setup.hooks import HookRunner
from total_recall_hook.setup.pre_commit import MANAGERS, HookSource
from total_recall_hook.setup.templates import CONFIG, CONFIG_WITHOUT_STORE, RULE, RULE_PATH, is_template
from total_recall_hook.store.baseline import BASELINE_PATH
from total_recall_hook.store.index import INDEX_PATH
from total_recall_hook.store.triggers import STORE_PATH
from total_recall_hook.terminal import count
from total_recall_hook.text.records import is_record_page

_GIT_CONFIG = ("git config", "the merge driver and the command's path")
_SETTINGS, _RECALL = "settings", "tells agents how to use the index"


@dataclass
class SetupOutcome:
    editor: Editor
    runner: HookRunner
    reachable: bool = False
    found: dict[Kind, int] = field(default_factory=dict)
    report: Report = field(default_factory=Report)


def set_up(source: HookSource | None, *, with_store: bool) -> SetupOutcome:
    project = Project.tracked()
    if not with_store and project.config.store:
        if project.tree.read_own(CONFIG_PATH) is not None:
            raise RecallError(f"--no-store is for a new config. Set `store: false` in {CONFIG_PATH} instead.")
        project.config = project.config._replace(store=False)
    outcome = _begin(project)
    editor, runner = outcome.editor, outcome.runner
    if source and runner.name not in MANAGERS:
        raise RecallError(
            "--repo is for pre-commit and prek, and git runs neither here. Run `pre-commit install` first, "
            "or leave it out."
        )
    # Refuse a broken config, another tool's store or an empty git index before anything is written.
    GeneratedFiles(project).updates()
    GeneratedFiles(project).require_listing()
    generated = [editor.real(path) for path in (OUTPUTS if project.config.store else [BASELINE_PATH])]
    kinds = list(project.discovery.find().values())
    outcome.found = {kind: kinds.count(kind) for kind in Kind}
    adopt = _is_adoption(editor)

    if launcher.register(editor.repo):
        editor.record(*_GIT_CONFIG)
    _create(editor, CONFIG_PATH, CONFIG if with_store else CONFIG_WITHOUT_STORE, _SETTINGS)
    if project.config.store:
        is_first_run = not outputs.is_marked(editor, STORE_PATH)
        with editor.step():
            if is_first_run:  # Later on, the team may have deleted the rule on purpose.
                _create_rule(editor, project)
            elif _is_unedited(editor, RULE_PATH) and editor.read(RULE_PATH).split() != RULE.split():
                editor.edit(RULE_PATH, lambda _: RULE, _RECALL)
    outputs.mark(editor, generated)
    with editor.step():
        hooks.install(editor, runner, source)
        outcome.reachable = True
    outcome.report, complete = seeding.seed(editor, adopt=adopt)
    if complete:
        editor.repo.ask("config", "--local", "--unset", launcher.PENDING_KEY)
    outputs.note_ignored(editor, [CONFIG_PATH, editor.real(RULE_PATH), *generated])
    _note_untracked(editor, adopted=adopt and complete)
    if adopt:
        _note_records(editor, project)
        if project.config.store:
            outputs.note_formatters(editor)
    return outcome


def undo() -> SetupOutcome:
    outcome = _begin(Project.tracked())
    editor = outcome.editor
    hooks.uninstall(editor, outcome.runner)
    earlier = len(editor.problems)
    if any(outputs.is_marked(editor, path) for path in OUTPUTS):
        with editor.step():
            _remove_unedited(editor, RULE_PATH, _RECALL)
            seeding.unseed(editor, marked=outputs.is_marked(editor, STORE_PATH))
        with editor.step():
            _remove_unedited(editor, CONFIG_PATH, _SETTINGS)
    if len(editor.problems) == earlier:  # The marks tell the next try that those are still to undo.
        outputs.unmark(editor, [editor.real(path) for path in OUTPUTS])
    if launcher.unregister(editor.repo):
        editor.record(*_GIT_CONFIG)
    return outcome


def _begin(project: Project) -> SetupOutcome:
    if project.repo.ask("ls-files", "--unmerged"):
        raise RecallError("Some files have merge conflicts. Finish or abort the merge, and run this again.")
    editor = Editor(project.repo)
    return SetupOutcome(editor, hooks.detect(editor))


def _is_adoption(editor: Editor) -> bool:
    """Return whether to make the baseline. It accepts every fault, so only the first `init` may do so."""
    repo, path = editor.repo, editor.real(BASELINE_PATH)
    if path in repo.entries or (editor.root / path).exists():
        return False
    if outputs.is_marked(editor, BASELINE_PATH):
        return repo.ask("config", "--local", launcher.PENDING_KEY) is not None
    committed = repo.ask("cat-file", "blob", f"HEAD:{path}")
    if committed:  # An `--undo` has removed it, and was not committed.
        editor.edit(path, lambda _: f"{committed}\n", "restored from the last commit")
        return False
    repo.git("config", "--local", launcher.PENDING_KEY, "true")
    return True


def _create_rule(editor: Editor, project: Project) -> None:
    """Create the recall rule, unless no agent would load it, or teammates would get it without the index."""
    agents = project.discovery.agents
    index, rule = editor.real(INDEX_PATH), editor.real(RULE_PATH)
    if (not agents or "claude" in agents) and editor.repo.ignored([index, rule]) != {index}:
        _create(editor, RULE_PATH, RULE, _RECALL)
    else:
        editor.notes.append(
            "Wrote no recall rule, so no agent will use the index. To keep only the checks, run "
            "`total-recall init --undo` and then `total-recall init --no-store`."
        )


def _create(editor: Editor, path: str, text: str, purpose: str) -> None:
    path = editor.real(path)
    if path in editor.repo.entries:
        return
    if (editor.root / path).exists():
        editor.add(path, purpose)
    else:
        editor.edit(path, lambda _: text, purpose)


def _is_unedited(editor: Editor, path: str) -> bool:
    return is_template(editor.read(path)) and not editor.has_unstaged_edits(editor.real(path))


def _remove_unedited(editor: Editor, path: str, purpose: str) -> None:
    if _is_unedited(editor, path):
        editor.edit(path, lambda _: "", purpose)
    elif editor.read(path):
        editor.notes.append(f"Kept {path}: it is not as init wrote it.")


def _note_untracked(editor: Editor, *, adopted: bool) -> None:
    untracked = Project.with_untracked().discovery.find().keys() - editor.repo.entries.keys()
    if untracked:
        accept = " To accept them as they are, then run `total-recall baseline --reset`." if adopted else ""
        editor.notes.append(
            f"Left out {count(len(untracked), 'untracked file')}, such as {min(untracked)}. "
            f"Such files are judged once you `git add` them.{accept}"
        )


def _note_records(editor: Editor, project: Project) -> None:
    docs = (path for path in project.tree.paths if kind_of(path) is Kind.DOC and is_record_page(path))
    if records := sorted(path for path in docs if not project.discovery.kind(path)):
        editor.notes.append(
            f"Left out {count(len(records), 'record')}, such as {records[0]}. To index logs, plans and the "
            f"like, list them under `include` in {CONFIG_PATH}."
        )
