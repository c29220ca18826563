"""One of Claude Code's hook events, and the records that it comes to."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from total_recall_hook.errors import RecallError
from total_recall_hook.files import relative_to
from total_recall_hook.recall.session import Kind, Record, fingerprint

_REQUIRED = ("hook_event_name", "session_id", "cwd")
_ATTACHMENT = re.compile(r"(?<!\S)@(\S{1,300}?\.md[cx]?)(?=[.,;:!?)]*(?:\s|$))", re.IGNORECASE)
_MAX_ATTACHMENTS = 20


class Event(NamedTuple):
    name: str
    session: str
    cwd: Path
    agent: str
    """Empty outside a subagent."""
    fields: Mapping[str, Any]

    @classmethod
    def parse(cls, content: bytes) -> "Event":
        with suppress(ValueError, RecursionError):
            fields = json.loads(content.decode("utf-8-sig", errors="replace"))
            if isinstance(fields, dict) and all(isinstance(fields.get(key), str) for key in _REQUIRED):
                name, session, cwd = (fields[key] for key in _REQUIRED)
                agent = fingerprint(str(fields["agent_id"])) if fields.get("agent_id") else ""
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

    def records(self, root: Path) -> list[Record]:
        """A path is kept only if it exists within `root`, so that no word of a prompt passes for one."""
        records = []
        for record in self._as_told(root):
            with suppress(OSError, ValueError):  # A name that no file can have.
                path = record.path and relative_to(root, self.cwd / record.path)
                if not record.path or (path and (root / path).exists()):
                    records.append(record._replace(path=path or "", agent=self.agent))
        return records

    def _as_told(self, root: Path) -> Iterator[Record]:
        match self.name, self.fields:
            case "UserPromptSubmit", {"prompt": str(prompt)}:
                yield Record(Kind.PROMPT, ".")
                # A file that is attached with @ causes no tool call.
                yield from (Record(Kind.READ, f) for f in _ATTACHMENT.findall(prompt)[:_MAX_ATTACHMENTS])
            case "InstructionsLoaded", {"file_path": str(file), "load_reason": reason} if file:
                yield Record(Kind.LAUNCH if reason == "session_start" else Kind.LOAD, file)
            case "PostToolUse", {"tool_name": "Read", "tool_input": {"file_path": str(file)}} if file:
                yield Record(Kind.READ, file, self._lines_read())
            case ("PostToolUse", {"tool_name": "Skill", "tool_input": {"skill": str(name)}}) | (
                "UserPromptExpansion",
                {"command_name": str(name)},
            ):
                yield from (Record(Kind.SKILL, str(file)) for file in self._skill_files(root, name))
            case "PreCompact", _:
                yield Record(Kind.COMPACTING)
            case "SessionStart", {"source": "compact" | "clear" as source}:
                yield Record(Kind.COMPACTED if source == "compact" else Kind.CLEARED)

    def _lines_read(self) -> tuple[int, int] | None:
        """By the tool's answer, or else by what it was asked for."""
        match self.fields:
            case {"tool_response": {"file": {"startLine": int(first), "numLines": int(count)} as file}}:
                if first <= 1 and count == file.get("totalLines"):
                    return None
            case {"tool_input": {"offset": int(first), "limit": int(count)}}:
                pass
            case {"tool_input": {"offset": int(first)}}:
                count = 2000  # The tool's default.
            case {"tool_input": {"limit": int(count)}}:
                first = 1
            case _:
                return None
        return max(first, 1), max(first, 1) + count - 1

    def _skill_files(self, root: Path, name: str) -> Iterator[Path]:
        """Where a skill or command of the project would be. A colon stands for a folder."""
        name, cwd = name.removeprefix("/").replace(":", "/"), self.cwd.resolve()
        for folder in (cwd, *cwd.parents):
            if folder.is_relative_to(root):
                yield folder / f".claude/skills/{name}/SKILL.md"
                yield folder / f".claude/commands/{name}.md"
