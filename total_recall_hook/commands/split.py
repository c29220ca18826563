"""Propose which sections should leave a file, and where they go. With --apply, move their text verbatim.

With --by-scope and no PATH, plan how to cut what the project's agents load into every conversation.
"""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from contextlib import nullcontext
from shlex import quote
from typing import Any

from total_recall_hook.commands import options
from total_recall_hook.config.settings import LOCAL
from total_recall_hook.errors import RecallError
from total_recall_hook.pipeline.generated_files import locked, tell_what_to_stage
from total_recall_hook.pipeline.project import Project
from total_recall_hook.pipeline.rewriting import Rewrite, write
from total_recall_hook.pipeline.scoring import Readers, ScoringRun
from total_recall_hook.split.choosing import propose
from total_recall_hook.split.moves import Original, whole_project
from total_recall_hook.split.plan_report import plan_json, show_plan
from total_recall_hook.split.planning import make_plan
from total_recall_hook.split.proposal import Proposal, Proposer
from total_recall_hook.split.report import proposal_json, show, show_diff
from total_recall_hook.split.steering import steered_moves
from total_recall_hook.terminal import say, say_json, shell_paths, tell

EXAMPLES = """
total-recall split .claude/rules/misc.md --diff
total-recall split .claude/rules/misc.md --apply --relink
total-recall split --by-scope --diff
total-recall split CLAUDE.md --move Testing --to .claude/rules/testing.md --scope 'tests/**'
total-recall split AGENTS.md --format json > plan.json
total-recall split AGENTS.md --plan plan.json --apply
"""


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("path", nargs="?", metavar="PATH", help="the file to split")
    parser.add_argument("--apply", action="store_true", help="write the parts")
    parser.add_argument(
        "--relink", action="store_true", help="also mend other files' links to moved headings"
    )
    parser.add_argument("--diff", action="store_true", help="show the proposal as a diff")
    parser.add_argument("--with-scopes", action="store_true", help="also write the scopes that are guesses")
    how = parser.add_mutually_exclusive_group()
    how.add_argument(
        "--by-scope", action="store_true", help="scope whole rules and move sections, to save context"
    )
    how.add_argument("--plan", metavar="FILE", help="follow an edited `--format json`; - is standard input")
    how.add_argument(
        "--move", metavar="WHAT", help="a heading, or lines as in 12-40; repeatable", **_step("move")
    )
    parser.add_argument(
        "--to", metavar="FILE", help="a new or existing file for what is moved", **_step("to")
    )
    parser.add_argument(
        "--scope", metavar="GLOB", help="load it only for these files; repeatable", **_step("scope")
    )
    parser.set_defaults(steps=[])
    options.add_format(parser)
    options.add_models(parser, "the configured readers; the first finds the subjects")


def _step(option: str) -> dict[str, Any]:
    """Return settings that add an option to `steps`. A `--move` after a `--to` begins another part."""
    return {"dest": "steps", "action": "append", "type": lambda value: (option, value)}


def run(args: Namespace) -> int:
    if args.diff and args.format == "json":
        raise RecallError("Give either --diff or --format json.")
    if args.path is None and (not args.by_scope or args.steps):
        raise RecallError(
            "Name the file to split, or run `total-recall split --by-scope` for the whole project."
        )
    if args.path is None:
        return _run_plan(args, whole_project([]))
    project = whole_project([args.path])
    original = Original(project, project.resolve(args.path))
    if args.by_scope and not args.steps and any(not saving.section for saving in original.savings):
        return _run_plan(args, project, original)
    return _run_proposal(args, original)


def _run_plan(args: Namespace, project: Project, original: Original | None = None) -> int:
    with ScoringRun(Readers(project), quiet=True) as scoring:
        plan = make_plan(project, scoring, original, with_guesses=args.with_scopes or bool(original))
    applied = args.apply and bool(plan.steps)
    if original and args.apply and not applied:
        raise RecallError(f"Nothing was changed. {plan.held[0].obstacle}")
    if applied:
        _write(project, plan.rewrites, like=plan.steps[0].saving.path)
    if args.format == "json":
        about_file = proposal_json(original, None, Proposal(), applied=False) if original else {}
        say_json(about_file | plan_json(plan, applied=applied))
    elif args.diff and plan.steps:
        show_diff(plan.rewrites)
    elif args.diff:
        tell("There is no diff, since the plan has no steps. Without --diff, it says what it holds back.")
    else:
        show_plan(plan, applied=applied)
        if plan.steps and not applied:
            say()
            say("Check that no scope is too narrow. --diff shows the changes, and --apply writes them.")
    if applied:
        _tell_what_to_stage(project, plan.rewrites)
    return 0


def _run_proposal(args: Namespace, original: Original) -> int:
    moves = steered_moves(original, args.steps, args.plan)
    with ScoringRun(Readers(original.project)) as scoring:
        proposer = Proposer(
            original, scoring, [LOCAL] if moves or args.by_scope else args.models, args.relink
        )
        verdict, proposal = propose(proposer, moves, by_scope=args.by_scope, with_scopes=args.with_scopes)
    if proposal is None:
        return 2
    applied = args.apply and proposal.can_apply
    is_refused = args.apply and proposal.parts and not applied
    if applied:
        _write(original.project, proposal.rewrites, like=original.path)
    if args.format == "json":
        say_json(proposal_json(original, verdict, proposal, applied=applied))
    elif not args.diff:
        show(original, verdict, proposal, applied=applied)
        if proposal.parts and not args.apply:
            _show_next_step(args, proposal)
    elif proposal.can_apply:
        show_diff(proposal.rewrites, original.path)
    elif not is_refused:
        tell(f"There is no diff for {original.path}. {proposal.reason}")
    if is_refused:
        raise RecallError(f"Nothing was changed. {proposal.reason}")
    if applied:
        _tell_what_to_stage(original.project, proposal.rewrites)
    return 0


def _write(project: Project, rewrites: Sequence[Rewrite], like: str) -> None:
    with locked(project) if project.tree.repo else nullcontext():  # The baseline may be rewritten too.
        write(project.root, rewrites, like)


def _tell_what_to_stage(project: Project, rewrites: Sequence[Rewrite]) -> None:
    if project.tree.repo:
        tell_what_to_stage(project, dict.fromkeys(rewrite.path for rewrite in rewrites))


def _show_next_step(args: Namespace, proposal: Proposal) -> None:
    say()
    if proposal.reason:
        say(f"--apply cannot write these. {proposal.reason}")
        return
    words = ["total-recall split", shell_paths(args.path)]
    for name, value in [("models", args.models and args.models[0]), ("plan", args.plan), *args.steps]:
        if value:
            words.append(f"--{name}{'=' if value.startswith('-') else ' '}{quote(value)}")
    flags = {
        "--by-scope": args.by_scope,
        "--with-scopes": args.with_scopes,
        "--apply": True,
        "--relink": args.relink or any(link.new for link in proposal.incoming),
    }
    words += [flag for flag, is_wanted in flags.items() if is_wanted]
    say(f"To write them, run: {' '.join(words)}")
    if any(part.suggestion for part in proposal.parts):
        say("Add --with-scopes to scope them as suggested.")
