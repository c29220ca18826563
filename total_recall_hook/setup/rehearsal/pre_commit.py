"""pre-commit and prek stash unstaged work before any hook, so they rehearse in a repository of their own."""

import json
import re
import tomllib
from pathlib import Path
from typing import Any

import yaml

from total_recall_hook.errors import RecallError
from total_recall_hook.setup.launcher import AGAIN, NAME, names_the_hook
from total_recall_hook.setup.managers import PRE_COMMIT_CONFIGS
from total_recall_hook.setup.rehearsal import shell
from total_recall_hook.setup.structured import at, items
from total_recall_hook.setup.templates import RULE, RULE_PATH

CONFIG_OPTION = re.compile(r"""--config[= ]("[^"]*"|'[^']*'|[^\s)']+)""")

_MANIFEST = {"name": NAME, "always_run": True, "stages": ["pre-commit"]}
"""What an entry with a remote `repo` gets from .pre-commit-hooks.yaml."""
_STAND_IN = {"entry": shell.STAND_IN, "language": "system", "pass_filenames": False, "verbose": True}
_OF_THE_COMMAND = ("args", "additional_dependencies", "language_version", "log_file", "shell")


class TooOldError(RecallError):
    """The manager would refuse the whole config, and so every commit."""


def confirm(manager: str, hook: str, path: str, text: str) -> None:
    """Raises RecallError unless the script `hook` runs our entry of the config `text`."""
    if folder := re.search(r"--cd[= ](\S+)", hook):
        raise RecallError(
            f"Git's hook runs {manager} in {folder[1]}, not on {path}. "
            f"Run `{manager} install` at the root {AGAIN}."
        )
    config = _only_ours(path, text)
    if not config["repos"][0]["hooks"]:
        raise RecallError(f"The {NAME} entry in {path} does not run `{NAME}`. Remove it {AGAIN}.")
    with shell.scratch() as scratch:
        files = {
            PRE_COMMIT_CONFIGS[0]: json.dumps(config, default=str, ensure_ascii=False),
            RULE_PATH: RULE,
            "hooks/pre-commit": CONFIG_OPTION.sub(f"--config={PRE_COMMIT_CONFIGS[0]}", hook),
        }
        for name, content in files.items():
            file = Path(scratch, "repo", name)
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(content.encode(errors="replace"))
        script = f"git init -q --template= && git add -f {RULE_PATH} && chmod +x hooks/* && hooks/pre-commit"
        home = str(scratch / "home")
        done = shell.run(script, scratch / "repo", PRE_COMMIT_HOME=home, PREK_HOME=home)
    if done.failed and "but got: 'pre-commit'" in done.out:
        raise TooOldError(
            f"The hook needs pre-commit 3.2 or later, so {path} is as it was. Upgrade it {AGAIN}."
        )
    if done.failed:
        raise RecallError(f"{manager} cannot run the hook ({done.said}). Fix that {AGAIN}.")
    if not done.reached:
        raise RecallError(
            f"{path} keeps the hook from running on commit. Give its entry `always_run: true` and "
            f"`stages: [pre-commit]`, run `{manager} install`, {AGAIN}."
        )


def _only_ours(path: str, text: str) -> dict[str, Any]:
    try:
        config = tomllib.loads(text) if path.endswith(".toml") else yaml.safe_load(text)
    except (yaml.YAMLError, ValueError):
        raise RecallError(f"{path} cannot be parsed. Fix it {AGAIN}.") from None
    hooks = []
    for repo in items(config, "repos"):
        for hook in items(repo, "hooks"):
            entry = str(at(hook, "entry") or NAME)
            if names_the_hook(entry) or (at(hook, "id") == NAME and NAME in entry):
                kept = {key: value for key, value in hook.items() if key not in _OF_THE_COMMAND}
                hooks.append(({} if at(repo, "repo") == "local" else _MANIFEST) | kept | _STAND_IN)
    return {**config, "repos": [{"repo": "local", "hooks": hooks}]}
