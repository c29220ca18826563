"""Propose which sections should leave a file, and where they go. With --apply, move their text verbatim."""

import os
from argparse import Action, ArgumentParser, Namespace
from collections.abc import Sequence
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from shlex import quote
from typing import Any

from total_recall_hook.agents.kinds import may_have_kind
from total_recall_hook.checks.gate.gate import Gate
from total_recall_hook.checks.gate.verdict import Verdict
from total_recall_hook.commands import options
from total_recall_hook.config.settings import LOCAL
from total_recall_hook.errors import RecallError
from total_recall_hook.files import relative_to
from total_recall_hook.markdown.document import Document
from total_recall_hook.pipeline.generated_files import locked, tell_what_to_stage
from total_recall_hook.pipeline.project import Project
from total_recall_hook.pipeline.readers import Readers
from total_recall_hook.pipeline.rewriting import write
from total_recall_hook.pipeline.scoring import ScoringRun
from total_recall_hook.sections.layout import Layout
from total_recall_hook.snapshots.tree import Tree, walk
from total_recall_hook.split import choosing, steering
from total_recall_hook.split.arranging import load
from total_recall_hook.split.json_report import proposal_json
from total_recall_hook.split.moves import Move, require_whole
from total_recall_hook.split.proposal import Proposal, Proposer
from total_recall_hook.split.report import show, show_diff
from total_recall_hook.split.verdicts import verdicts
from total_recall_hook.store.baseline import Baseline
from total_recall_hook.terminal import say, say_json, shell_paths, tell

EXAMPLES = """
total-recall split .claude/rules/misc.md --diff
total-recall split .claude/rules/misc.md --apply --relink
total-recall split CLAUDE.md --by-scope
total-recall split CLAUDE.md --move Testing --to .claude/rules/testing.md --scope 'tests/**'
total-recall split AGENTS.md --format json > plan.json
total-recall split AGENTS.md --plan plan.json --apply
"""


class _Steer(Action):
    """The order matters: a `--move` that follows a `--to` begins another part."""

    def __call__(
        self, parser: ArgumentParser, namespace: Namespace, value: Any, option: str | None = None
    ) -> None:
        namespace.steps = [*namespace.steps, (self.dest, value)]


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("path", metavar="PATH", help="the file to split")
    parser.add_argument("--apply", action="store_true", help="write the parts")
    parser.add_argument(
        "--relink", action="store_true", help="also mend other files' links to moved headings"
    )
    parser.add_argument("--diff", action="store_true", help="show the proposal as a diff")
    parser.add_argument(
        "--with-scopes", action="store_true", help="give the parts the scopes that it suggests"
    )
    how = parser.add_mutually_exclusive_group()
    how.add_argument(
        "--by-scope", action="store_true", help="move and scope the sections where that saves most"
    )
    how.add_argument("--plan", metavar="FILE", help="follow an edited `--format json`; - is standard input")
    how.add_argument(
        "--move", metavar="WHAT", action=_Steer, help="a heading, or lines as in 12-40; repeatable"
    )
    parser.add_argument(
        "--to", metavar="FILE", action=_Steer, help="a new or existing file for what is moved"
    )
    parser.add_argument(
        "--scope", metavar="GLOB", action=_Steer, help="load it only for these files; repeatable"
    )
    parser.set_defaults(steps=[])
    options.add_format(parser)
    options.add_models(parser, "the configured readers; the first finds the subjects")


def run(args: Namespace) -> int:
    if args.diff and args.format == "json":
        raise RecallError("Give either --diff or --format json.")
    project = Project.on_disk([args.path])
    path = project.resolve(args.path)
    document, source = load(project, path)
    if project.tree.repo is None:  # Without git only the named file is listed, and the others matter here.
        project = Project(Tree(project.root, None, set(walk(project.root, "."))))
    with ScoringRun(Readers(project)) as scoring:
        verdict, proposal = _propose(args, project, document, source, scoring)
    if proposal is None:
        return 2
    applying = args.apply and bool(proposal.parts) and not proposal.reason
    if applying:
        with locked(project) if project.tree.repo else nullcontext():  # The baseline may be among them.
            write(project.root, proposal.rewrites, like=path)
    if args.format == "json":
        say_json(proposal_json(document, verdict, proposal, applied=applying))
    elif not args.diff:
        show(project.root, path, verdict, proposal, applied=applying)
        if proposal.parts and not args.apply:
            _show_next_step(args, proposal)
    elif proposal.parts and not proposal.reason:
        show_diff(path, proposal.rewrites)
    elif not (args.apply and proposal.parts):
        tell(f"There is no diff for {path}. {proposal.reason}")
    if args.apply and proposal.parts and proposal.reason:
        raise RecallError(f"Nothing was changed. {proposal.reason}")
    if applying and project.tree.repo:
        tell_what_to_stage(project, [rewrite.path for rewrite in proposal.rewrites])
    return 0


def _propose(
    args: Namespace, project: Project, document: Document, source: bytes, scoring: ScoringRun
) -> tuple[Verdict | None, Proposal | None]:
    """No proposal if a reader that was needed failed, which the study tells as it ends."""
    layout = Layout(document)
    moves = _steered(args, project, layout)
    gate = Gate(project.config, Baseline(), [LOCAL] if moves or args.by_scope else args.models)
    gate.readers = gate.readers[:1]  # The others would be paid for and not used.
    proposer = Proposer(project, layout, source, scoring, gate, relink=args.relink)
    proposal = verdict = None
    if moves or args.by_scope:
        verdict = next(verdicts(project, document, gate, scoring), None)
        proposal = (
            proposer.propose(proposer.scoped(moves) if args.with_scopes else moves)
            if moves
            else choosing.by_scope(proposer, layout)
        )
    else:
        for verdict in verdicts(project, document, gate, scoring):
            proposal = choosing.by_subject(proposer, layout, verdict, gate, scoped=args.with_scopes)
            if proposal.parts:
                break
    return verdict, proposal


def _steered(args: Namespace, project: Project, layout: Layout) -> list[Move]:
    resolve = partial(_destination, project, layout.document.path)
    if args.plan is not None and not args.steps:
        moves = steering.read_plan(layout, args.plan, partial(resolve, folder=project.root))
    else:
        moves = steering.from_options(layout, args.steps, partial(resolve, folder=Path.cwd()))
    if moves:
        require_whole(layout, moves)
    return moves


def _destination(project: Project, original: str, typed: str, folder: Path) -> str:
    """From `folder`, or from the root where only that leads to a file of the project."""
    near = relative_to(project.root, folder / typed)
    from_root = near is None or (not (folder / typed).exists() and os.path.lexists(project.root / typed))
    path = relative_to(project.root, typed) if from_root and not typed.startswith("..") else near
    if path is None:
        raise RecallError(f"{typed} leads outside {project.root}. Name a file of the same project.")
    path = project.tree.real(path)
    if path == original:
        raise RecallError(f"{typed} is the file that is being split. Name another.")
    if not may_have_kind(path) or (project.root / path).is_dir():
        raise RecallError(
            f"{typed} is not the name of a Markdown file. End it in .md, or as its agent expects."
        )
    return next(
        (other for other in project.tree.paths if other.lower() == path.lower() != original.lower()), path
    )


def _show_next_step(args: Namespace, proposal: Proposal) -> None:
    say()
    if proposal.reason:
        say(f"--apply cannot write these. {proposal.reason}")
        return
    words = ["total-recall split", shell_paths(args.path), *_as_typed(args), "--apply"]
    words += ["--relink"] * bool(args.relink or any(change.new for change in proposal.incoming))
    say(f"To write them, run: {' '.join(words)}")
    if any(part.suggestion for part in proposal.parts):
        say("Add --with-scopes to scope them as suggested.")


def _as_typed(args: Namespace) -> Sequence[str]:
    valued = [("models", args.models and args.models[0]), ("plan", args.plan), *args.steps]
    flags = [flag for flag in ("by-scope", "with-scopes") if getattr(args, flag.replace("-", "_"))]
    return [
        *(f"--{name}{'= '[value[0] != '-']}{quote(value)}" for name, value in valued if value),
        *(f"--{f}" for f in flags),
    ]
