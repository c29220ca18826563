"""Set a repository up: config, hook, recall rule, merge driver, first seed and baseline.

It stages what it writes, and is safe to repeat. Teammates run it once in their own clones.
"""

from argparse import ArgumentParser, Namespace
from collections import Counter

from total_recall_hook.checks.accepted import is_accepted
from total_recall_hook.checks.finding import Severity
from total_recall_hook.commands import options
from total_recall_hook.errors import RecallError
from total_recall_hook.reports.items import show_findings
from total_recall_hook.reports.json_report import report_json
from total_recall_hook.reports.text import by_code
from total_recall_hook.setup.adoption import SetupOutcome, set_up, undo
from total_recall_hook.setup.pre_commit import HookSource
from total_recall_hook.terminal import Styled, count, say, say_json, say_table, tell

EXAMPLES = """
total-recall init
total-recall init --repo URL --rev TAG    have pre-commit install the tool for everyone
total-recall init --no-store              run the checks, and keep no triggers or index
total-recall init --undo
"""
_LIST_KNOWN = "`total-recall lint --verbose`"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--repo", metavar="URL", help="this tool's git repository, for pre-commit or prek")
    parser.add_argument("--rev", metavar="REV", help="the tag or commit of --repo")
    parser.add_argument("--no-store", action="store_true", help="only the checks: no store, index or rule")
    parser.add_argument("--undo", action="store_true", help="take the set-up out again")
    options.add_format(parser)


def run(args: Namespace) -> int:
    given = (args.repo, args.rev) != (None, None)
    if given and (args.undo or not (args.repo and args.rev)):
        raise RecallError("Give --repo and --rev together, and neither with --undo.")
    source = HookSource(args.repo, args.rev) if given else None
    outcome = undo() if args.undo else set_up(source, with_store=not args.no_store)
    if args.format == "json":
        _show_json(outcome)
    else:
        _show_text(outcome)
    for problem in outcome.editor.problems:
        tell(problem)
    return 2 if outcome.editor.problems else 0


def _show_json(outcome: SetupOutcome) -> None:
    editor, runner = outcome.editor, outcome.runner
    facts = {
        "found": outcome.found,
        "hook": {"manager": runner.name, "config": runner.config, "reachable": outcome.reachable},
        "changes": [change._asdict() for change in editor.changes],
        "notes": editor.notes,
        "problems": editor.problems,
    }
    say_json(facts | report_json(outcome.report))


def _show_text(outcome: SetupOutcome) -> None:
    editor, runner = outcome.editor, outcome.runner
    if outcome.found:
        kinds = [count(number, kind) for kind, number in outcome.found.items() if number]
        say(f"Found {', '.join(kinds) or 'no rule or doc files that git tracks'}.")
    say_table([(c.action, c.path, Styled(c.purpose, dim=True)) for c in editor.changes], indent=2)
    show_findings(finding for finding in outcome.report.findings if finding.code == "unreadable")
    if outcome.reachable and not editor.unconfirmed:
        through = "" if runner.name == "git" else f", through {runner.name}"
        say(f"Git will run total-recall before each commit{through}.")
    if known := sum(verdict.known for verdict in outcome.report.files):
        say(f"The baseline lets {count(known, 'file')} stay below threshold: {_LIST_KNOWN} shows why.")
    if held := Counter(finding.known_as for finding in outcome.report.findings if is_accepted(finding)):
        say(f"The baseline accepts {by_code(dict(held.most_common()))}: {_LIST_KNOWN} lists them.")
    if failing := sum(finding.severity is Severity.ERROR for finding in outcome.report.findings):
        say(f"{count(failing, 'file fails', 'files fail')} the gate: `total-recall lint` shows why.")
    for note in editor.notes:
        say(Styled("Note: ", "yellow"), note)
    if any(change.staged for change in editor.changes):
        say("The changes are staged: `git commit` shares them.")
    elif not editor.changes and not editor.problems:
        say("Nothing to change.")
