"""Find instructions that conflict. Claude reads each agent's files five times, each quote is verified, and a
conflict is reported when three readings agree on it.

This sends the files to Anthropic and costs money. With no API key, --prompt prints the questions for any
reader, and --record takes the answers.
"""

from argparse import ArgumentParser, Namespace
from collections.abc import Mapping, Sequence
from dataclasses import replace

from total_recall_hook.audit.accepted import with_conflicts
from total_recall_hook.audit.asking import Asking
from total_recall_hook.audit.cache import Cache
from total_recall_hook.audit.questions import Question, questions
from total_recall_hook.audit.readings import Reading
from total_recall_hook.audit.recording import HOW, SHAPE, recorded
from total_recall_hook.checks import engine
from total_recall_hook.checks.view import View
from total_recall_hook.commands import options
from total_recall_hook.config.parsing import parse_reader
from total_recall_hook.config.settings import CLAUDE_TIERS, CONFIG_PATH, LOCAL, Config
from total_recall_hook.errors import RecallError
from total_recall_hook.json_input import JsonInput
from total_recall_hook.pipeline.generated_files import GeneratedFiles
from total_recall_hook.pipeline.project import Project
from total_recall_hook.readers.protocol import READINGS
from total_recall_hook.reports.formats import FORMATS
from total_recall_hook.reports.report import Forecast, Report
from total_recall_hook.terminal import count, say, say_json, tell

EXAMPLES = """
total-recall audit --dry-run
total-recall audit --models opus --format sarif
total-recall audit --prompt
total-recall audit --record < readings.json
"""

_DEFAULT = "sonnet"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--models",
        metavar="NAME",
        help=f"haiku, sonnet, opus or a model id (default: the config's Claude reader, or {_DEFAULT})",
    )
    how = parser.add_mutually_exclusive_group()
    how.add_argument("--prompt", action="store_true", help="call no model; print the questions")
    how.add_argument("--record", action="store_true", help="call no model; read the answers on stdin")
    parser.add_argument("--save", action="store_true", help="with --prompt, put each question in a file")
    parser.add_argument("--input", metavar="FILE", help="with --record, read this file instead of stdin")
    options.add_dry_run(parser)
    options.add_format(parser, FORMATS)
    parser.add_argument("--strict", action="store_true", help="fail on warnings too")


def run(args: Namespace) -> int:
    _check(args)
    project = Project.on_disk()
    reader = _reader(args.models, project.config)
    view = replace(View.of(project.discovery), baseline=GeneratedFiles(project).baseline)
    cache = Cache(project.state_dir)
    asked = questions(view)
    if not asked:
        tell("Found no instruction files that an agent loads.")
    elif not project.config.ever_runs("conflict"):
        tell(f"`conflict` is off in {CONFIG_PATH}, so there is nothing to report.")
        asked = asked if args.record else []
    if args.prompt:
        _show_questions(args, cache, asked)
        return 0
    answers: dict[Question, Sequence[Reading]] = {}
    if args.models is None:
        answers |= {question: kept for question in asked if (kept := cache.recorded(question))}
    if args.record:
        answers |= _record(JsonInput(args.input), cache, asked)
        if missing := [question.id for question in asked if question not in answers]:
            tell(f"No readings yet for {count(len(missing), 'question')}: {', '.join(missing)}.")
        return _conclude(args, view, asked, answers)
    asking = Asking(project.config.claude, cache, reader, [q for q in asked if q not in answers])
    if args.dry_run:
        paths = sorted({path for question in asked for path in question.documents})
        options.show_forecast(args, [Forecast(reader, len(paths), *asking.estimate(), paths)])
        return 0
    answers |= asking.answers()
    status = _conclude(args, view, asked, answers)
    return status if len(answers) == len(asked) else 2


def _check(args: Namespace) -> None:
    if (args.prompt or args.record) and (args.models is not None or args.dry_run):
        raise RecallError("--prompt and --record call no model. Leave out --models and --dry-run.")
    if args.input is not None and not args.record:
        raise RecallError("--input names a file of readings. Add --record, or leave it out.")
    if args.save and not args.prompt:
        raise RecallError("--save is for the questions. Add --prompt, or leave it out.")
    if (args.prompt or args.dry_run) and args.format not in ("text", "json"):
        option = "--prompt" if args.prompt else "--dry-run"
        raise RecallError(f"{option} has nothing to give as {args.format}. Use --format text or json.")


def _reader(named: str | None, config: Config) -> str:
    if named is None:
        return next((r for r in (*config.readers, config.second_opinion) if r and r != LOCAL), _DEFAULT)
    if (reader := parse_reader(named, "--models", CLAUDE_TIERS)) == LOCAL:
        raise RecallError(
            "An audit needs a Claude model. With no API key, use `total-recall audit --prompt`."
        )
    return reader


def _record(source: JsonInput, cache: Cache, asked: Sequence[Question]) -> dict[Question, list[Reading]]:
    try:
        answers = recorded(source.read(SHAPE), asked)
    except ValueError as error:
        raise source.bad(str(error), SHAPE) from None
    for question, readings in answers.items():
        cache.record(question, readings)
    return answers


def _show_questions(args: Namespace, cache: Cache, asked: Sequence[Question]) -> None:
    rows = [
        {"id": q.id, "agents": q.agents, "paths": list(q.documents), "recorded": bool(cache.recorded(q))}
        | ({"file": str(cache.save(q))} if args.save else {"prompt": q.text})
        for q in asked
    ]
    if args.format == "json":
        say_json({"questions": rows, "readings": READINGS, "record": HOW})
    elif asked:
        say(HOW)
        for number, (question, row) in enumerate(zip(asked, rows, strict=True), 1):
            say()
            say(f"=== Question {number} of {len(asked)}, id {question.id} ({', '.join(question.agents)}) ===")
            for line in [str(row["file"])] if args.save else question.text.split("\n"):
                say(line)


def _conclude(
    args: Namespace, view: View, asked: Sequence[Question], answers: Mapping[Question, Sequence[Reading]]
) -> int:
    view, unverified = with_conflicts(view, answers)
    if unverified:
        tell(f"Left out {count(unverified, 'claim')} with a quote that is not in the file named.")
    unread = {path for question in asked if question not in answers for path in question.documents}
    read = {path for question in answers for path in question.documents}
    report = Report(findings=engine.run(view, ["conflict"]), read=read, unread=unread, root=view.tree.root)
    return options.conclude(args, report)
