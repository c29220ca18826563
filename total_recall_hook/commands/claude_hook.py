"""Answer a Claude Code hook event, given as JSON on standard input.

It does nothing unless the config says `recall: {auto: true}`. It always exits 0, because Claude Code
erases the prompt when a hook exits 2.
"""

import contextlib
import json
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from total_recall_hook.config.parsing import parse_config
from total_recall_hook.config.settings import CONFIG_PATH
from total_recall_hook.errors import RecallError
from total_recall_hook.files import read_optional
from total_recall_hook.git.repo import Repo
from total_recall_hook.terminal import say_json, tell

EXAMPLES = """
total-recall claude-hook < event.json
"""

_REQUIRED = ("hook_event_name", "session_id", "cwd")


def add_arguments(parser: ArgumentParser) -> None:
    """It takes none."""


def run(args: Namespace) -> int:
    try:
        event = _parse(sys.stdin.buffer.read())
        if context := _respond(event):
            output = {"hookEventName": event["hook_event_name"], "additionalContext": context}
            say_json({"hookSpecificOutput": output})
    except (RecallError, OSError) as error:  # `cli.main` exits 0 for any other, too.
        tell(f"No automatic recall: {error}")
    return 0


def _parse(content: bytes) -> dict[str, str]:
    """The event's text fields."""
    with contextlib.suppress(ValueError, RecursionError):
        event = json.loads(content.decode("utf-8-sig", errors="replace"))
        if isinstance(event, dict) and all(isinstance(event.get(field), str) for field in _REQUIRED):
            return {field: value for field, value in event.items() if isinstance(value, str)}
    raise RecallError(f"standard input must be a JSON object with {', '.join(_REQUIRED)}.")


def _respond(event: dict[str, str]) -> str:
    # The plugin runs this on every prompt in every project, so "off" is found out before anything is loaded.
    repo = Repo.find(Path(event["cwd"]))
    if not (repo and parse_config(read_optional(repo.root, CONFIG_PATH)).recall.auto):
        return ""
    from total_recall_hook.recall.automatic import Conversation
    from total_recall_hook.workspace.project import Project

    with contextlib.chdir(repo.root):
        return Conversation(Project.with_untracked(), event).respond()
