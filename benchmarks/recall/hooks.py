"""Processor time of the plugin's hooks that only watch, run by a shell as Claude Code runs them.

python benchmarks/recall/hooks.py
"""

import json
import os
import re
import resource
import statistics
import subprocess
import tempfile
from pathlib import Path

PLUGIN = Path(__file__).resolve().parents[2] / "plugin"
HOOKS = json.loads((PLUGIN / "hooks/hooks.json").read_text())["hooks"]
CONFIGS = {"off": "checks: {}", "auto": "recall: {auto: true}", "log": "recall: {log: true}"}
RULE = ".claude/rules/a.md"
ROUNDS = 15


def read(path):
    response = {"type": "text", "file": {"filePath": path, "content": "A line of a file of 20 KB.\n" * 740}}
    return "PostToolUse", {"tool_name": "Read", "tool_input": {"file_path": path}, "tool_response": response}


EVENTS = {
    "read of source": read("main.py"),
    "read of Markdown": read(RULE),
    "load at launch": ("InstructionsLoaded", {"file_path": RULE, "load_reason": "session_start"}),
    "load by scope": ("InstructionsLoaded", {"file_path": RULE, "load_reason": "path_glob_match"}),
    "slash command": ("UserPromptSubmit", {"prompt": "/review"}),
}


def spent():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def timed(root, name, fields):
    value = fields.get("tool_name") or fields.get("load_reason") or ""
    [[hook]] = [group["hooks"] for group in HOOKS[name] if re.fullmatch(group.get("matcher", ""), value)]
    event = json.dumps({"hook_event_name": name, "session_id": "s", "cwd": str(root)} | fields)
    env, start = os.environ | {"CLAUDE_PLUGIN_ROOT": str(PLUGIN)}, spent()
    subprocess.run(["sh", "-c", hook["command"]], cwd=root, env=env, input=event, text=True, check=True)
    return spent() - start


def run():
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        subprocess.run(["git", "init", "-q"], cwd=root, check=True)
        (root / RULE).parent.mkdir(parents=True)
        for path in (RULE, "main.py", ".claude/triggers.json"):
            (root / path).write_text("{}\n")
        print(" " * 18 + "".join(f"{name:>10}" for name in CONFIGS))
        for label, event in EVENTS.items():
            row = []
            for config in CONFIGS.values():
                (root / ".total-recall.yaml").write_text(config)
                row.append(statistics.median(timed(root, *event) for _ in range(ROUNDS)))
            print(f"{label:18}" + "".join(f"{seconds * 1000:7.0f} ms" for seconds in row))


if __name__ == "__main__":
    run()
