"""Parse one of Claude Code's hook events, and turn it into log entries."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from total_recall_hook.errors import RecallError
from total_recall_hook.files import relative_to
from total_recall_hook.recall.log import EntryKind, LogEntry, short_hash

_REQUIRED = ("hook_event_name", "session_id", "cwd")
_ATTACHMENT = re.compile(r"(?<!\S)@(\S{1,300}?\.md[cx]?)(?=[.,;:!?)]*(?:\s|$))", re.IGNORECASE)
_MAX_ATTACHMENTS = 20


class HookEvent(NamedTuple):
    name: str
    session: str
    cwd: Path
    agent: str
    """A hash of the subagent's id, or empty outside a subagent."""
    fields: Mapping[str, Any]

    @classmethod
    def parse(cls, content: bytes) -> "HookEvent":
        with suppress(ValueError, RecursionError):
            fields = json.loads(content.decode("utf-8-sig", errors="replace"))
            if isinstance(fields, dict) and all(isinstance(fields.get(key), str) for key in _REQUIRED):
                name, session, cwd = (fields[key] for key in _REQUIRED)
                agent = short_hash(str(fields["agent_id"])) if fields.get("agent_id") else ""
                return cls(name, session, Path(cwd), agent, fields)
        raise RecallError(f"standard input must be a JSON object with {', '.join(_REQUIRED)}.")

    @property
    def question(self) -> str:
        """The prompt, unless it is a slash command: `/total-recall:list` is one, and `/api/users` is not."""
        match self.name, self.fields:
            case "UserPromptSubmit", {"prompt": str(prompt)}:
                first = "".join(prompt.split(maxsplit=1)[:1])
                return "" if first.startswith("/") and first.count("/") == 1 else prompt
        return ""

    @property
    def follows_compaction(self) -> bool:
        return (self.name, self.fields.get("source")) == ("SessionStart", "compact")

    def log_entries(self, root: Path) -> list[LogEntry]:
        """Return what to log. A path must exist within `root`, so that no word of a prompt passes for one."""
        entries = []
        for entry in self._unchecked_entries(root):
            with suppress(OSError, ValueError):  # No file can have such a name.
                path = entry.path and relative_to(root, self.cwd / entry.path)
                if not entry.path or (path and (root / path).exists()):
                    entries.append(entry._replace(path=path or "", agent=self.agent))
        return entries

    def _unchecked_entries(self, root: Path) -> Iterator[LogEntry]:
        match self.name, self.fields:
            case "UserPromptSubmit", {"prompt": str(prompt)}:
                yield LogEntry(EntryKind.PROMPT, ".")
                # A file that is attached with @ causes no tool call.
                yield from (
                    LogEntry(EntryKind.READ, f) for f in _ATTACHMENT.findall(prompt)[:_MAX_ATTACHMENTS]
                )
            case "InstructionsLoaded", {"file_path": str(file), "load_reason": reason} if file:
                yield LogEntry(EntryKind.LAUNCH if reason == "session_start" else EntryKind.LOAD, file)
            case "PostToolUse", {"tool_name": "Read", "tool_input": {"file_path": str(file)}} if file:
                yield LogEntry(EntryKind.READ, file, self._lines_read())
            case ("PostToolUse", {"tool_name": "Skill", "tool_input": {"skill": str(name)}}) | (
                "UserPromptExpansion",
                {"command_name": str(name)},
            ):
                yield from (LogEntry(EntryKind.SKILL, str(file)) for file in self._skill_files(root, name))
            case "PreCompact", _:
                yield LogEntry(EntryKind.COMPACTING)
            case "SessionStart", {"source": "compact" | "clear" as source}:
                yield LogEntry(EntryKind.COMPACTED if source == "compact" else EntryKind.CLEARED)

    def _lines_read(self) -> tuple[int, int] | None:
        """Return the lines that the Read tool gave, or else was asked for. None means the whole file."""
        match self.fields:
            case {"tool_response": {"file": {"startLine": int(first), "numLines": int(count)} as file}}:
                if first <= 1 and count == file.get("totalLines"):
                    return None
            case {"tool_input": {"offset": int(first), "limit": int(count)}}:
                pass
            case {"tool_input": {"offset": int(first)}}:
                count = 2000  # This is the tool's default.
            case {"tool_input": {"limit": int(count)}}:
                first = 1
            case _:
                return None
        return max(first, 1), max(first, 1) + count - 1

    def _skill_files(self, root: Path, name: str) -> Iterator[Path]:
        """Yield the paths where a skill or command of the project could be. A colon stands for a folder."""
        name, cwd = name.removeprefix("/").replace(":", "/"), self.cwd.resolve()
        for folder in (cwd, *cwd.parents):
            if folder.is_relative_to(root):
                yield folder / f".claude/skills/{name}/SKILL.md"
                yield folder / f".claude/commands/{name}.md"
