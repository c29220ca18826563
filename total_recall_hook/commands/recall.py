"""Find the stored files that bear on a prompt: at most three, best first, and none if none does.

It never downloads the model. With none on disk it matches on words alone, and says so.
"""

from argparse import ArgumentParser, Namespace

from total_recall_hook.commands import options
from total_recall_hook.config.parsing import parse_reader
from total_recall_hook.errors import RecallError
from total_recall_hook.recall.search import Library
from total_recall_hook.recall.triggers import DEFAULT_MODEL
from total_recall_hook.terminal import Styled, say, say_json, say_table, tell
from total_recall_hook.workspace.ledger import Ledger
from total_recall_hook.workspace.project import Project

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
    library = Library(project, Ledger(project).store, model)
    if not library.triggers:
        tell("No entries. Run `total-recall seed`, after `git add` for any new rule.")
    matches = library.search(" ".join(args.text))
    if args.format == "json":
        say_json({"matches": [match._asdict() for match in matches]})
    elif not args.inject:
        say_table([(match.path, Styled(f"{match.score:.2f}", dim=True), match.phrase) for match in matches])
    elif matches:
        say(f"Don't forget: {'; '.join(dict.fromkeys(match.phrase for match in matches))}.")
    return 0
