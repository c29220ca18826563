"""Draw what each agent loads into every conversation, and what it adds when it works on PATH.

Tokens are estimated as four characters, or one CJK character, of what the agent keeps.
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from total_recall_hook.agents.known import NAMES
from total_recall_hook.checks.view import View
from total_recall_hook.commands import options
from total_recall_hook.config.parsing import parse_agents
from total_recall_hook.errors import RecallError
from total_recall_hook.files import relative_to
from total_recall_hook.pipeline.project import Project
from total_recall_hook.reports.context import context_json, show_contexts
from total_recall_hook.terminal import say_json, tell

EXAMPLES = """
total-recall context
total-recall context src/api/client.ts --agent claude
"""


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("path", nargs="?", metavar="PATH", help="a file or folder, which need not exist yet")
    parser.add_argument(
        "--agent",
        metavar="NAME",
        type=lambda names: parse_agents(names, "--agent", NAMES),
        help=f"{', '.join(NAMES)} (default: those that the project uses)",
    )
    options.add_format(parser)


def run(args: Namespace) -> int:
    project = Project.on_disk()
    path = _resolve(project, args.path) if args.path else None
    view = View.of(project.discovery)
    contexts = {agent: view.loading.context(agent, path) for agent in args.agent or view.loading.agents}
    unconfirmed = {}
    for agent, files in contexts.items():
        possible = view.loading.context(agent, path, with_unconfirmed=True)
        unconfirmed[agent] = sorted({file.path for file in possible} - {file.path for file in files})
    for unread, error in sorted(view.texts.errors.items()):
        tell(f"The count may be too low, because {unread} {error}")
    if args.format == "json":
        say_json(context_json(contexts, unconfirmed, project.config.budget))
    elif contexts:
        show_contexts(contexts, unconfirmed, project.config.budget, path)
    else:
        tell("Found no agent's files. Name one with --agent, or under `agents` in .total-recall.yaml.")
    return 0


def _resolve(project: Project, argument: str) -> str:
    """Return a typed path from the root. It need not exist, since a scope can match a future file."""
    try:
        return project.resolve(argument)
    except RecallError:
        if path := relative_to(project.root, Path.cwd() / argument):
            return path
        raise
