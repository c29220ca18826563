"""JSON that was made elsewhere, such as samples or a plan: in a file, or on standard input."""

import json
import sys
from pathlib import Path

from total_recall_hook.errors import RecallError
from total_recall_hook.store.encoding import Json

MAX_BYTES = 4 * 1024 * 1024


class JsonInput:
    def __init__(self, file: str | None, option: str = "--input") -> None:
        self._file = None if file == "-" else file
        self._option = option
        self.name = "Standard input" if self._file is None else self._file

    def read(self, shape: str) -> Json:
        """Return the JSON object. `shape` is an example of a valid one, for error messages."""
        content = self._content()
        if len(content) > MAX_BYTES:
            raise self.bad(f"is larger than the limit of {MAX_BYTES >> 20} MiB", shape)
        if not content.strip():
            raise self.bad("is empty", shape)
        try:
            data = json.loads(content)
        except json.JSONDecodeError as error:
            raise self.bad(f"is not valid JSON (line {error.lineno}, column {error.colno})", shape) from None
        except (ValueError, RecursionError):
            raise self.bad("is not UTF-8 JSON of a usable size", shape) from None
        if not isinstance(data, dict):
            raise self.bad("is not a JSON object", shape)
        return data

    def bad(self, problem: str, shape: str) -> RecallError:
        """Return the error to raise for invalid input. `problem` continues a sentence about the input."""
        verb = "Pipe in" if self._file is None else "Write"
        return RecallError(f"{self.name} {problem}. {verb} {shape}.")

    def _content(self) -> bytes:
        if self._file is None:
            return b"" if sys.stdin is None or sys.stdin.isatty() else sys.stdin.buffer.read(MAX_BYTES + 1)
        try:
            with Path(self._file).open("rb") as file:
                return file.read(MAX_BYTES + 1)
        except OSError as error:
            raise RecallError(
                f"Could not read {self._option} '{self._file}' ({error.strerror}). Name a JSON file."
            ) from None
