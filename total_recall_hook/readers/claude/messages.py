"""Build a request for the Messages API, and parse its reply. The SDK validates no field of a reply."""

import json
from dataclasses import dataclass
from typing import Any

from total_recall_hook.errors import ReaderError
from total_recall_hook.readers.claude.models import accepts_effort

_STOP_REASONS = {
    "refusal": "the model refused to read it",
    "max_tokens": "the reply was cut off at the token limit",
    "model_context_window_exceeded": "the reply was cut off, because the file fills the model's context",
    "schema_enforcement_failed": "the reply was malformed (the API could not hold it to the schema)",
}


@dataclass(frozen=True, eq=False)
class Request:
    """The prompt and the reply schema for one reading."""

    instructions: str
    text: str
    schema: dict[str, Any]
    effort: str
    max_tokens: int
    typical_tokens: int
    """The usual number of output tokens, with thinking. It is assumed, not measured."""

    def body(self, model: str) -> dict[str, Any]:
        effort = {"effort": self.effort} if accepts_effort(model) else {}
        return {
            "model": model,
            "max_tokens": self.max_tokens,
            "system": self.instructions,
            "messages": [{"role": "user", "content": self.text}],
            "output_config": {**effort, "format": {"type": "json_schema", "schema": self.schema}},
        }

    @property
    def size(self) -> int:
        """The number of bytes that are paid for as input."""
        return len(f"{self.instructions}{self.schema}{self.text}".encode())


def object_of(**properties: object) -> dict[str, Any]:
    """Return the JSON schema of an object that has exactly these properties."""
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


def array_of(items: object) -> dict[str, Any]:
    return {"type": "array", "items": items}


def content(message: object) -> object:
    """Return the JSON in a reply. Raise ReaderError if the reply is cut short or malformed."""
    stop, blocks = json_at(message, "stop_reason"), json_at(message, "content")
    if not isinstance(stop, str) or not isinstance(blocks, list):
        raise malformed("it is not a message")
    if stop != "end_turn":
        raise ReaderError(f"{_STOP_REASONS.get(stop, 'the reply stopped early')}.")
    text = "".join(str(json_at(block, "text")) for block in blocks if json_at(block, "type") == "text")
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        raise malformed("it is not JSON") from None


def json_at(value: object, *path: str) -> object:
    """Return the value at `path` in nested JSON objects, or None."""
    for name in path:
        value = value.get(name) if isinstance(value, dict) else None
    return value


def malformed(problem: str) -> ReaderError:
    return ReaderError(f"the reply was malformed ({problem}).")
