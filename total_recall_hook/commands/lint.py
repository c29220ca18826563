"""Study files now, run every check, and gate on the result.

It needs no set-up, config or git repository, and changes no file without --fix.
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from total_recall_hook.checks.finding import Finding
from total_recall_hook.checks.focus.findings import judge
from total_recall_hook.checks.focus.gate import Gate
from total_recall_hook.commands import options
from total_recall_hook.config.settings import LOCAL
from total_recall_hook.errors import RecallError
from total_recall_hook.git.changes import changes_since
from total_recall_hook.reports.running import RunningText
from total_recall_hook.reports.text import show_fixes
from total_recall_hook.review import engine_for, findings_of_readers
from total_recall_hook.store.triggers import Store
from total_recall_hook.study.readers import Readers
from total_recall_hook.study.study import Study
from total_recall_hook.study.turns import fill_in_turn
from total_recall_hook.study.twins import add_possible_twins
from total_recall_hook.terminal import tell
from total_recall_hook.workspace.fixing import apply_fixes
from total_recall_hook.workspace.ledger import Ledger, tell_what_to_stage
from total_recall_hook.workspace.past import Past
from total_recall_hook.workspace.project import Project
from total_recall_hook.workspace.rewriting import Refusal

EXAMPLES = """
total-recall lint
total-recall lint --fix
total-recall lint --explain .claude/rules/misc.md
total-recall lint --since origin/main --format github
"""

_ROUNDS = 4
"""One repair can lay another fault bare, as the right key does a dead scope."""


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "paths", nargs="*", metavar="PATH", help="files or folders (default: all that are found)"
    )
    parser.add_argument("--explain", action="store_true", help="draw each file's sections and readings")
    parser.add_argument("--fix", action="store_true", help="make the repairs that are certain, and list them")
    options.add_gate_options(parser)
    options.add_models(parser)
    options.add_dry_run(parser)


def run(args: Namespace) -> int:
    if args.explain and args.format != "text":
        raise RecallError("--explain draws text. Leave out --format; the JSON has the same facts without it.")
    if args.dry_run and args.format not in ("text", "json"):
        raise RecallError(f"--dry-run has nothing to give as {args.format}. Use --format text or json.")
    project = Project.on_disk(args.paths)
    if args.fix and args.dry_run:
        raise RecallError("--dry-run is for API calls. Plain `lint` shows what --fix would repair.")
    fixed, refused = _fix(project, args) if args.fix else (None, set())
    if fixed:
        project = Project.on_disk(args.paths)
    kinds = project.select(args.paths)
    if not Path.cwd().is_relative_to(project.root):
        tell(f"Paths are from {project.root}.")
    if not kinds:
        tell("Found no rule or doc files. Name one, or add patterns under `include` in .total-recall.yaml.")
    selected = set(kinds) if args.paths else None
    ledger = Ledger(project)
    changes = changes_since(project.repo, args.since) if args.since is not None else None
    if changes:
        changed = changes.changed | project.discovery.find(changes.changed).keys()
        kinds = {path: kind for path, kind in kinds.items() if path in changed}
        ledger.baseline.move(changes.renamed)
    documents, unreadable = project.load(kinds)
    gate = Gate(project.config, ledger.baseline, args.models, Past(project, ledger, changes))

    store = Store()
    if paid := [reader for reader in (*gate.readers, gate.second_opinion) if reader and reader != LOCAL]:
        store.borrow(ledger.store, documents, paid)  # So CI neither pays again nor needs a key for them.
    with Study(Readers(project)) as study:
        if args.dry_run:
            return options.dry_run(args, study, store, documents, gate, force=False)
        named = {project.resolve(path) for path in args.paths}
        by_path = {document.path: document for document in documents}
        unloaded = {finding.path: finding for finding in unreadable}
        engine = engine_for(project, ledger, changes, documents)
        engine.view.paths = selected
        running = RunningText(engine, strict=args.strict, explained=args.explain)
        for path in fill_in_turn(study, store, gate, kinds, documents):
            if args.format != "text":
                continue
            if refusal := unloaded.get(path) or study.refused.get(path):
                running.show(findings_of_readers(project, gate, Store(), [], [refusal], named))
            elif path in by_path:
                running.show(judge(gate, [by_path[path]], store), by_path[path])
        if changes:
            add_possible_twins(project, study.readers, gate.readers[0], store, ledger.store)
        report = findings_of_readers(
            project, gate, store, documents, [*unreadable, *study.refused.values()], named
        )
        report.findings = engine.settle([*report.findings, *engine.find()])
        if fixed is not None:  # What could be repaired has been, so the report offers no `--fix`.
            report.fixed, report.findings = fixed, [f.without_repair() for f in report.findings]
        status = options.conclude(args, report, study, running.shown)
        return 2 if any(refusal.is_error for refusal in refused) else status


def _fix(project: Project, args: Namespace) -> tuple[list[Finding], set[Refusal]]:
    """Make the certain repairs, also of what the baseline holds. Return them, and why others were left.

    Where `args` names paths, each file that is changed joins them under its present name, so that it is
    checked again.
    """
    named = {project.resolve(path): path for path in args.paths}
    change = changes_since(project.repo, args.since) if args.since is not None else None
    wanted = set(project.select(args.paths)) if args.paths else None
    fixed: list[Finding] = []
    refused: set[Refusal] = set()
    for _ in range(_ROUNDS):
        engine, earlier = engine_for(project, Ledger(project), change), len(fixed)
        engine.view.paths = wanted
        for outcome in apply_fixes(engine.view, engine.standing(engine.find(quickly=True))):
            if isinstance(outcome, Refusal):
                if outcome not in refused:
                    tell(f"Not fixed: {outcome.reason}")
                refused.add(outcome)
                continue
            fixed.append(outcome)
            if args.format != "json":
                show_fixes([outcome], on_stderr=args.format == "sarif")
            if wanted is not None and outcome.new_path:
                wanted.add(outcome.new_path)
                named.pop(outcome.path, None)
            if wanted is not None and (path := outcome.new_path or outcome.path) not in named:
                named[path] = str(project.root / path)
        args.paths = list(named.values())
        if len(fixed) == earlier:
            break
        project = Project.on_disk(args.paths)
    if fixed and project.tree.repo:
        tracked = [finding for finding in fixed if finding.path in project.repo.entries]
        tell_what_to_stage(project, filter(None, (path for f in tracked for path in (f.path, f.new_path))))
    return fixed, refused
