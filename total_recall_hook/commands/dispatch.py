"""Parse the command line, import only the command that it names, and run that."""

import argparse
from collections.abc import Mapping
from importlib import import_module
from typing import NoReturn

import total_recall_hook
from total_recall_hook.errors import RecallError
from total_recall_hook.terminal import tell_once

EXAMPLES = """
total-recall lint                           judge this repository's rule files
total-recall init                           do so on every commit
total-recall split .claude/rules/misc.md    see where to cut a file
total-recall lint --help                    a command's options and examples
"""


class _CommandParser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise RecallError(f"{message}. See `{self.prog} --help`.")


def dispatch(argv: list[str], summaries: Mapping[str, str]) -> int:
    parser = _CommandParser(
        prog="total-recall",
        description="Keep the Markdown files that steer coding agents true, focused and findable.",
        epilog=_examples(EXAMPLES),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {total_recall_hook.__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    named = summaries.keys() & argv[:1]
    for name in named or summaries:  # The others are only for the help and for a mistyped name.
        command = commands.add_parser(name, help=summaries[name], formatter_class=parser.formatter_class)
        if named:
            module = import_module(f"total_recall_hook.commands.{name.replace('-', '_')}")
            command.description, command.epilog = module.__doc__, _examples(module.EXAMPLES)
            command.set_defaults(run=module.run)
            module.add_arguments(command)
    try:
        args = parser.parse_args(argv or ["--help"])
    except SystemExit:  # --help or --version
        return 0
    tell_once.cache_clear()  # One process may run several commands.
    return int(args.run(args))


def _examples(text: str) -> str:
    return "examples:\n" + "\n".join(f"  {line.strip()}" for line in text.strip().split("\n"))
