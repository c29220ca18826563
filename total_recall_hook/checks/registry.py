"""Every check, by its code. The config's names, `--help` and SARIF's rules all come from this table.

Every commit imports this module, so it names each check's functions and does not import them.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from total_recall_hook.agents.discovery import Discovery
from total_recall_hook.agents.kinds import may_have_kind
from total_recall_hook.agents.known import SETTINGS_FILES
from total_recall_hook.checks.lost_names import may_cause_drift
from total_recall_hook.checks.runners import runner_for_file
from total_recall_hook.git.changes import Changes

ALWAYS = "always"
"""A value for `is_new` that counts every finding as caused by the change."""


class Check(NamedTuple):
    code: str
    summary: str
    help: str
    """General advice, for SARIF and for a stopped commit. A finding is printed with its own `fix`."""
    find: str
    """A function from a `View` to findings, as `module:name` within this package. Codes may share one."""
    run_by: tuple[str, ...] = ("hook", "lint", "check")
    """The commands that run it. `scan` stands for all the commands that only score files."""
    concerns: Callable[[Changes, Discovery], bool] | None = None
    """Whether a commit can cause a finding, going by its paths. Without it, the check runs on each commit."""
    is_new: str = ""
    """A function that says whether a change caused a finding, named like `find`.

    Without one, a finding is new unless the check also finds its `key` in a parent commit.
    """
    needs_scores: bool = False
    """Whether it looks at the readers' results, and so only at the files in `View.scores`."""
    can_be_baselined: bool = True
    """Whether the baseline can hold its findings by fingerprint."""
    in_text: bool = True
    """Whether the fix is an edit to the file, which for generated text belongs in the source."""
    project_wide: bool = False
    """Whether the fault belongs to several files together, so that the one it is reported at can change."""
    only_if_new: bool = False
    """Whether `--since` leaves out an old finding even in a file that the branch changed."""


def _may_break_reference(change: Changes, discovery: Discovery) -> bool:
    """Return whether the change removes a file, or edits a document or a list of scripts."""
    has_targets = any(runner_for_file(path) or may_have_kind(path) for path in change.paths)
    return bool(change.removed) or has_targets or bool(discovery.find(change.paths))


def _may_empty_scope(change: Changes, discovery: Discovery) -> bool:
    """Return whether the change removes a file, or may change a rule's scope."""
    return bool(change.removed) or _may_change_loading(change, discovery)


def _may_change_loading(change: Changes, discovery: Discovery) -> bool:
    """Return whether the change touches a file, a setting or a link that decides what agents load."""
    paths = change.paths
    return any(map(may_have_kind, paths)) or not paths.isdisjoint({*SETTINGS_FILES, *discovery.tree.links})


def _touches_instructions(change: Changes, discovery: Discovery) -> bool:
    """Return whether the change touches text that an agent loads. This suits most checks."""
    return discovery.may_be_loaded(change.paths)


_SEED = "Run `total-recall seed`."

_score_check = partial(
    Check, run_by=("hook", "lint", "check", "scan"), needs_scores=True, can_be_baselined=False
)
_focus_check = partial(_score_check, find="focus:find", is_new="focus:is_new")
_drift_check = partial(Check, find="drift.search:find", concerns=may_cause_drift, is_new=ALWAYS)
_store_check = partial(Check, run_by=("check",), needs_scores=True, can_be_baselined=False, in_text=False)


_TABLE = (
    # What is untrue.
    Check(
        "dead-reference",
        "The file names a path, link, anchor, import or script that is gone",
        "Correct the reference, or remove it.",
        "dead_reference.search:find",
        concerns=_may_break_reference,
    ),
    _drift_check(
        "dead-name",
        "The file names a symbol, option, task, route, dependency or skill that the project no longer has",
        "Write the new name, or remove what the file says about the old one.",
    ),
    _drift_check(
        "stale-value",
        "The file quotes a version or another value that the project has changed",
        "Write the new value, or point to the file that holds it.",
    ),
    Check(
        "stale-claim",
        "The line was made untrue by a change to the code",
        "Correct the line, or remove it.",
        "stale_claim:find",
        run_by=("audit",),
    ),
    Check(
        "left-behind",
        "An edit to an instruction missed its twin",
        "Make the same change there, or keep only one of the two.",
        "left_behind.findings:find",
        run_by=("hook", "lint"),
        concerns=_touches_instructions,
        is_new=ALWAYS,
        can_be_baselined=False,
    ),
    Check(
        "conflict",
        "Two instructions in one context cannot both be followed",
        "Decide which holds, and change or remove the other.",
        "conflict:find",
        run_by=("audit",),
        project_wide=True,
    ),
    # What does not load.
    Check(
        "dead-scope",
        "The rule's scope matches no file, so it never loads",
        "Correct the pattern, or remove the rule.",
        "dead_scope.findings:find",
        concerns=_may_empty_scope,
    ),
    Check(
        "misloaded",
        "An agent skips the file, cuts it short, or loads it at the wrong time",
        "Use the key, name or size that the agent expects.",
        "misloaded.findings:find",
        concerns=_may_change_loading,
    ),
    # What it costs.
    Check(
        "over-budget",
        "An agent's always-loaded text is past the budget",
        "Scope or shorten the heaviest files, which `total-recall context` shows, or raise `budget`.",
        "over_budget:find",
        concerns=_touches_instructions,
        is_new="over_budget:is_new",
        project_wide=True,
        only_if_new=True,
    ),
    Check(
        "repeat",
        "The same instructions are in one context twice",
        "Keep one copy, and point to it from the other place.",
        "repeat.find:find",
        run_by=("hook", "lint"),
        concerns=_touches_instructions,
        is_new="repeat.find:is_new",
        project_wide=True,
    ),
    # What cannot be scored, or is not focused.
    _score_check(
        "unreadable",
        "The file is not readable text, or is past a limit",
        "Save it as UTF-8, or shorten it.",
        "store_state:find_unreadable",
        is_new=ALWAYS,
    ),
    _focus_check(
        "unfocused",
        "The file covers several subjects, or no clear one",
        "Give each subject a file of its own. `total-recall split` shows where to cut.",
    ),
    _focus_check(
        "weak-convergence",
        "The readings disagree on what the file is about",
        "Name its subject in the title and the first sentence.",
    ),
    _score_check(
        "duplicate-trigger",
        "Rules that load together have triggers that cannot be told apart",
        "Merge the files, or say in their titles, or any `trigger_phrase`, how they differ.",
        "duplicate_trigger:find",
        is_new="duplicate_trigger:is_new",
        can_be_baselined=True,
        project_wide=True,
    ),
    _focus_check(
        "escalated",
        "The first readings disagreed, which is a sign of a complex file",
        "Nothing needs doing, unless the file is also unfocused.",
        in_text=False,
    ),
    # The baseline and the store.
    _focus_check(
        "known",
        "The baseline has accepted the finding",
        "It fails nothing. Once it is fixed, run `total-recall baseline` so that it cannot come back.",
    ),
    _focus_check(
        "outdated-baseline",
        "The baseline lists a file that has improved",
        "Run `total-recall baseline`.",
        in_text=False,
    ),
    _store_check(
        "stale", "The file has changed since its entry was made", _SEED, "store_state:find_outdated_entries"
    ),
    _store_check("missing", "The file has no entry", _SEED, "store_state:find_outdated_entries"),
    _store_check(
        "orphan", "The entry's file is gone, excluded or encrypted", _SEED, "store_state:find_orphans"
    ),
    _store_check(
        "outdated-index",
        "The index does not match the store",
        "Run `total-recall index`.",
        "store_state:find_outdated_index",
    ),
)
CHECKS = {check.code: check for check in _TABLE}
"""The most important come first. That is the order in which `lint` runs them, and text reports list them."""


def codes_for(command: str) -> list[str]:
    """Return the codes of the checks that a command runs."""
    return [code for code, check in CHECKS.items() if command in check.run_by]


def codes_for_commit(change: Changes, discovery: Discovery) -> list[str]:
    """Return the codes of the checks that have to look at a commit, other than those that need scores."""
    checks = (CHECKS[code] for code in codes_for("hook") if discovery.config.ever_runs(code))
    return [
        check.code
        for check in checks
        if not check.needs_scores and (check.concerns is None or check.concerns(change, discovery))
    ]
