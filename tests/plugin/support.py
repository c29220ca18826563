"""Claude Code's side of the hooks: it matches an event, and runs each command in a shell."""

import json
import re

from tests.recall.support import ACCESSIBILITY_PATH, LOGGING_PATH, MIGRATIONS_PATH, PROMPT, RULES
from tests.support import PROJECT

PLUGIN = PROJECT / "plugin"
HOOKS = json.loads((PLUGIN / "hooks/hooks.json").read_text())["hooks"]
COMMANDS = {hook["command"] for groups in HOOKS.values() for group in groups for hook in group["hooks"]}
CONFIG = ".total-recall.yaml"
LOG = ".git/total-recall/log"
PATHS = (MIGRATIONS_PATH, LOGGING_PATH, ACCESSIBILITY_PATH)
_MATCHED = ("source", "load_reason", "tool_name", "trigger", "command_name")


def scoped(text):
    return f'---\npaths: ["src/**"]\n---\n{text}'


SCOPED = {path: scoped(text) for path, text in RULES.items()}


def event(repo, name, **fields):
    common = {"session_id": "one", "transcript_path": "transcript.jsonl", "cwd": str(repo.root)}
    text = json.dumps(common | {"hook_event_name": name} | fields, ensure_ascii=False, separators=",:")
    return text.encode(errors="backslashreplace").decode()  # As JavaScript writes it.


def commands(name, fields):
    value = next((fields[key] for key in _MATCHED if key in fields), "")
    groups = [group for group in HOOKS.get(name, ()) if re.fullmatch(group.get("matcher", ".*"), value)]
    return [hook["command"] for group in groups for hook in group["hooks"]]


def fire(repo, name, shell="sh", **fields):
    """The context that the event's hooks add."""
    context = ""
    for command in commands(name, fields):
        done = repo.spawn(
            *(shell, "-c", command),
            stdin=event(repo, name, **fields),
            cwd=fields.get("cwd", "."),
            env={"CLAUDE_PLUGIN_ROOT": str(PLUGIN)},
        )
        assert (done.returncode, done.stderr) == (0, "")
        if done.stdout:
            [(key, output)] = json.loads(done.stdout).items()
            assert (key, output["hookEventName"]) == ("hookSpecificOutput", name)
            context += output["additionalContext"]
    return context


def named(context):
    return re.findall(r"^- ([^:\n]*)", context, re.M)


def ask(repo, prompt=PROMPT, **fields):
    return fire(repo, "UserPromptSubmit", prompt=prompt, **fields)


def load(repo, path, reason="path_glob_match", **fields):
    fields |= {"file_path": str(repo.root / path), "memory_type": "Project"}
    assert fire(repo, "InstructionsLoaded", load_reason=reason, **fields) == ""


def read(repo, path, offset=1, limit=None, **fields):
    lines = repo.read(path).split("\n")
    shown = lines[offset - 1 :][:limit]
    file = {"filePath": str(repo.root / path), "content": "\n".join(shown), "numLines": len(shown)}
    fields |= {
        "tool_input": {"file_path": file["filePath"]} | ({"offset": offset, "limit": limit} if limit else {}),
        "tool_response": {"type": "text", "file": file | {"startLine": offset, "totalLines": len(lines)}},
    }
    assert fire(repo, "PostToolUse", tool_name="Read", tool_use_id="use", **fields) == ""


def compact(repo, **fields):
    assert fire(repo, "PreCompact", trigger="auto", custom_instructions="", **fields) == ""
    return fire(repo, "SessionStart", source="compact", **fields)


def logged(repo):
    files = sorted((repo.root / LOG).glob("*"))
    return [json.loads(line) for file in files for line in file.read_text().split("\n") if line]
