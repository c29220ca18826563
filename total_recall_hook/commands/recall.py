"""Find the sections that bear on a prompt: in at most three stored files, best first.

It never downloads the model. With none on disk it matches on words alone, and says so.
"""

from argparse import ArgumentParser, Namespace

from total_recall_hook.commands import options
from total_recall_hook.config.parsing import parse_reader
from total_recall_hook.errors import RecallError
from total_recall_hook.pipeline.project import Project
from total_recall_hook.recall.search import DEFAULT_MODEL, FileMatch, SearchableFiles
from total_recall_hook.terminal import Styled, count, say, say_json, say_table, tell

EXAMPLES = """
total-recall recall "add a nullable phone column"
total-recall recall --inject --model opus "the modal traps the keyboard"
"""


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("text", nargs="+", metavar="TEXT", help="the prompt")
    parser.add_argument("--inject", action="store_true", help="print one line to paste before the prompt")
    parser.add_argument(
        "--model",
        metavar="NAME",
        default=DEFAULT_MODEL,
        help=f"whose triggers to give, or else the nearest reader's (default: {DEFAULT_MODEL})",
    )
    options.add_format(parser)


def run(args: Namespace) -> int:
    model = parse_reader(args.model, "--model")
    if args.inject and args.format == "json":
        raise RecallError("--inject prints text. Leave out either it or --format json.")
    project = Project.with_untracked()
    if not project.config.store:
        raise RecallError(
            "recall needs the store. Remove `store: false` from the config, then run `total-recall seed`."
        )
    files = SearchableFiles(project, model)
    if not files.triggers:
        tell("No entries. Run `total-recall seed`, after `git add` for any new rule.")
    matches = files.search(" ".join(args.text))
    if args.format == "json":
        say_json({"matches": list(map(_as_json, matches))})
    elif args.inject:
        if matches:
            say(f"Don't forget: {'; '.join(dict.fromkeys(match.phrase for match in matches))}.")
    elif matches:
        say_table(list(map(_as_row, matches)))
    elif files.triggers:
        tell(f"Nothing matches in {count(len(files.triggers), 'file')}.")
    return 0


def _as_json(match: FileMatch) -> dict[str, object]:
    best, *others = (section._asdict() for section in match.sections)
    return {"path": match.path, "phrase": match.phrase, **best, "also": others}


def _as_row(match: FileMatch) -> tuple[str, Styled, str, str]:
    score = Styled(f"{match.sections[0].score:.2f}", dim=True)
    return match.path, score, match.phrase, ", ".join(map(str, match.sections))
