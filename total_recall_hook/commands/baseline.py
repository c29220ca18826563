"""Take what is fixed or deleted off the baseline, so that it cannot slip back.

The hook and `seed` do this for scores as they go. With --accept, add today's findings and leave the scores
alone. With --reset, start again from today's scores and findings. Where there is no store, it also brings
the baseline over to a new release's scores.
"""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence

from total_recall_hook.audit.cache import Cache
from total_recall_hook.audit.kept import kept
from total_recall_hook.checks.accepted import accepted, by_file, tally
from total_recall_hook.checks.finding import Finding
from total_recall_hook.checks.focus.gate import Gate
from total_recall_hook.checks.focus.ratchet import admit, adopt, tighten
from total_recall_hook.commands import options
from total_recall_hook.config.settings import CONFIG_PATH
from total_recall_hook.documents.privacy import withheld
from total_recall_hook.reports.text import by_code
from total_recall_hook.review import acceptable, engine_for
from total_recall_hook.store.baseline import BASELINE_PATH, Baseline
from total_recall_hook.study.readers import Readers, scale
from total_recall_hook.study.study import Study
from total_recall_hook.terminal import count, say, say_json, tell
from total_recall_hook.workspace.ledger import Ledger, editing, tell_what_to_stage
from total_recall_hook.workspace.past import Past
from total_recall_hook.workspace.project import Project

EXAMPLES = """
total-recall baseline
total-recall baseline --accept
total-recall baseline --reset
"""


def add_arguments(parser: ArgumentParser) -> None:
    how = parser.add_mutually_exclusive_group()
    how.add_argument("--accept", action="store_true", help="add today's findings, and keep the scores")
    how.add_argument("--reset", action="store_true", help="start again from today's scores and findings")
    options.add_format(parser)


def run(args: Namespace) -> int:
    project = Project.tracked()
    known = Ledger(project)
    known.require_listing()
    past, scorer = Past(project, known), scale(project, known)
    # Without a store, only the baseline can record what a new scorer makes of the files.
    upgrading = bool(scorer and known.original(BASELINE_PATH)) and known.baseline.scorer != scorer
    with_findings = args.accept or args.reset or bool(known.baseline.findings)
    everything = upgrading or with_findings
    kinds = project.kept(known.store, None if everything else set(known.baseline.entries))
    documents, _ = project.load(kinds)
    recent = [document for document in documents if project.discovery.is_recent(document.path)]
    listed = [document for document in documents if document.path in known.baseline.entries]
    # A store has the other files' triggers, which is all that is needed of them.
    needed = (
        documents
        if args.reset or upgrading or not project.config.store
        else recent
        if args.accept
        else listed
    )
    with Study(Readers(project)) as study:
        list(study.fill(known.store, needed, Gate(project.config, known.baseline)))
    if study.failures:
        return 2
    findings = acceptable(project, known.store, documents) if with_findings else []
    with editing(project) as ledger:
        baseline = ledger.baseline
        if args.reset:
            adopt(Gate(project.config, baseline), documents, known.store)
        elif args.accept:
            gate = Gate(project.config, baseline)
            advised = (d for d in documents if (v := gate.ruling(d, known.store)) and v.result.advisory)
            admit(gate, [*recent, *advised], known.store)  # The `checks` key would turn these red too.
        else:
            tighten(
                Gate(project.config, baseline, history=past if upgrading else None), documents, known.store
            )
            for path in baseline.entries.keys() - kinds.keys():
                del baseline.entries[path]
        if (
            args.reset
            or (upgrading and not args.accept)
            or (args.accept and not known.original(BASELINE_PATH))
        ):
            baseline.mark(scorer)
        _update_findings(project, baseline, findings, adding=args.accept or args.reset)
    if args.format == "json":
        say_json({"known": sorted(baseline.entries), "findings": tally(baseline)})
    else:
        held = f" and {by_code(tally(baseline))}" if baseline.findings else ""
        say(f"The baseline lists {count(len(baseline.entries), 'file')}{held}.")
    if args.accept and project.config.store and any(d.path not in ledger.store.entries for d in recent):
        tell("Some newly found files have no entry. Run `total-recall seed`.")
    if args.accept and project.config.checks is None:
        tell(f"For new findings to fail `--strict`, add `checks: {{}}` to {CONFIG_PATH}.")
    private = withheld(project.tree, (d.path for d in documents if d.encrypted), [BASELINE_PATH])
    if private and (args.accept or args.reset):
        tell(f"The baseline is not encrypted, so it takes nothing from {', '.join(sorted(private))}.")
    tell_what_to_stage(project, ledger.written)
    return 0


def _update_findings(
    project: Project, baseline: Baseline, findings: Sequence[Finding], *, adding: bool
) -> None:
    """A shallow clone finds less, so there a finding that is missed may still stand."""
    table = by_file(findings if adding else accepted(findings, baseline, project.tree.paths))
    if baseline.findings and project.repo.ask("rev-parse", "--is-shallow-repository") == "true":
        for path, held in baseline.findings.items():
            table.setdefault(path, {}).update(held)
    engine = engine_for(project, Ledger(project))
    for path, held in kept(engine, Cache(project.state_dir), baseline.findings, adding=adding).items():
        table.setdefault(path, {}).update(held)
    baseline.accept(table)
