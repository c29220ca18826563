"""Find instructions that conflict, or with --since, those that a change to the code made untrue. Claude gives
five readings, each quote is verified, and what three readings agree on is reported.

This sends the instruction files to Anthropic, and with --since parts of your code too. It costs money. With
no API key, --prompt prints the questions for any reader, and --record takes the answers.
"""

import shlex
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable
from dataclasses import replace

from total_recall_hook.audit.questions import Question
from total_recall_hook.audit.readings import ReadingCache, how_to_record
from total_recall_hook.audit.run import AuditRun
from total_recall_hook.checks.view import View
from total_recall_hook.commands import options
from total_recall_hook.config.parsing import parse_reader
from total_recall_hook.config.settings import CLAUDE_TIERS, LOCAL, Config
from total_recall_hook.errors import RecallError
from total_recall_hook.git.changes import changes_since
from total_recall_hook.json_input import JsonInput
from total_recall_hook.pipeline.generated_files import GeneratedFiles
from total_recall_hook.pipeline.project import Project
from total_recall_hook.readers.protocol import READINGS
from total_recall_hook.reports.formats import FORMATS
from total_recall_hook.reports.report import Forecast, Report
from total_recall_hook.terminal import say, say_json

EXAMPLES = """
total-recall audit --dry-run
total-recall audit --since origin/main
total-recall audit --models opus --format sarif
total-recall audit --prompt
total-recall audit --record < readings.json
"""

_DEFAULT_MODEL = "sonnet"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--models",
        metavar="NAME",
        help=f"haiku, sonnet, opus or a model id (default: the config's Claude reader, or {_DEFAULT_MODEL})",
    )
    parser.add_argument("--since", metavar="REF", help="ask what the changes since REF made untrue")
    how = parser.add_mutually_exclusive_group()
    how.add_argument("--prompt", action="store_true", help="call no model; print the questions")
    how.add_argument("--record", action="store_true", help="call no model; read the answers on stdin")
    parser.add_argument("--save", action="store_true", help="with --prompt, put each question in a file")
    parser.add_argument("--input", metavar="FILE", help="with --record, read this file instead of stdin")
    options.add_dry_run(parser)
    options.add_format(parser, FORMATS)
    parser.add_argument("--strict", action="store_true", help="fail on warnings too")


def run(args: Namespace) -> int:
    _check_options(args)
    project = Project.on_disk()
    reader = _reader(args.models, project.config)
    view = replace(View.of(project.discovery), baseline=GeneratedFiles(project).baseline)
    if args.since is not None:
        view = replace(view, change=changes_since(project.repo, args.since))
    cache = ReadingCache(project.state_dir)
    audit = AuditRun(view, cache, recording=args.record)
    if args.prompt:
        _show_questions(args, cache, audit)
        return 0
    if args.models is None:
        audit.use_recorded()
    if args.dry_run:
        paths = sorted({path for question in audit.questions for path in question.paths})
        forecast = Forecast(reader, len(paths), *audit.estimate(reader), paths)
        if view.change and args.format == "text":
            for path in paths:
                say(path)
        return options.conclude(args, Report(forecasts=[forecast]))
    if args.record:
        audit.record(JsonInput(args.input))
    else:
        audit.ask(reader)
    read, unread = _paths(audit.answers), _paths(audit.unanswered)
    report = Report(findings=audit.findings(), read=read, unread=unread, root=project.root)
    status = options.conclude(args, report)
    return int(report.failed) if args.record else status  # The other answers may be recorded later.


def _paths(questions: Iterable[Question]) -> set[str]:
    return {path for question in questions for path in question.documents}


def _check_options(args: Namespace) -> None:
    if (args.prompt or args.record) and (args.models is not None or args.dry_run):
        raise RecallError("--prompt and --record call no model. Leave out --models and --dry-run.")
    if args.input is not None and not args.record:
        raise RecallError("--input names a file of readings. Add --record, or leave it out.")
    if args.save and not args.prompt:
        raise RecallError("--save is for the questions. Add --prompt, or leave it out.")
    if args.prompt or args.dry_run:
        options.require_text_or_json(args, "--prompt" if args.prompt else "--dry-run")


def _reader(named: str | None, config: Config) -> str:
    if named is None:
        configured = (*config.readers, config.second_opinion)
        return next((reader for reader in configured if reader and reader != LOCAL), _DEFAULT_MODEL)
    reader = parse_reader(named, "--models", CLAUDE_TIERS)
    if reader == LOCAL:
        raise RecallError(
            "An audit needs a Claude model. With no API key, use `total-recall audit --prompt`."
        )
    return reader


def _show_questions(args: Namespace, cache: ReadingCache, audit: AuditRun) -> None:
    asked, since = audit.questions, "" if args.since is None else f" --since {shlex.quote(args.since)}"
    how = how_to_record(audit.topic, f"total-recall audit{since}")
    rows = [
        {"id": q.id, "agents": q.agents, "paths": q.paths, "recorded": bool(cache.recorded(q))}
        | ({"file": str(cache.save_prompt(q))} if args.save else {"prompt": q.text})
        for q in asked
    ]
    if args.format == "json":
        say_json({"questions": rows, "readings": READINGS, "record": how})
    elif asked:
        say(how)
        for number, (question, row) in enumerate(zip(asked, rows, strict=True), 1):
            say()
            say(f"=== Question {number} of {len(asked)}, id {question.id} ({', '.join(question.agents)}) ===")
            lines = [str(row["file"])] if args.save else question.text.split("\n")
            for line in lines:
                say(line)
