"""Report an unexpected error in one line, and keep its traceback in a log that is safe to share."""

import os
import re
import sys
import tempfile
import time
import traceback
from contextlib import suppress
from pathlib import Path

import total_recall_hook

MAX_LOG_BYTES = 128 * 1024
_LONGEST_LINE = 300
_SHORTEST_SECRET = 6
_SECRET_NAME = re.compile("AUTH(?!OR_)|COOKIE|CREDENTIAL|HEADERS|KEY|PASS|SECRET|TOKEN", re.IGNORECASE)
_SECRET = re.compile(
    r"(?<=://)[^\s/]+(?=@)|\b(?:sk-|hf_(?!hub_)|gh[a-z]_|github_pat_)[\w-]{8,}"
    r"|(?i:(?<=bearer )|(?<=basic )|(?<=key=)|(?<=token=)|(?<=signature=)|(?<=password=))[\w.~+/=%-]{8,}"
)
_HIDDEN = "[hidden]"


def report(error: BaseException, command: str) -> str:
    """Log the error, and return the line to print."""
    with_message = command != "claude-hook"  # There it may quote a prompt, and prompts are never stored.
    summary = "".join(traceback.format_exception_only(error)) if with_message else type(error).__name__
    summary = " ".join(_without_secrets(summary).split())[:_LONGEST_LINE].rstrip(".")
    path = log(error, command, with_message=with_message)
    advice = f"Please report it, with the traceback in {path}" if path else "No log could be written."
    way_out = "`git commit --no-verify` skips the hook. " if command == "hook" else ""
    return f"Crashed with {summary}. {way_out}{advice}"


def log(error: BaseException, command: str, *, with_message: bool) -> Path | None:
    """Append a traceback to the crash log. Return the log's path, or None if it cannot be written."""
    lines = [
        f"\n{time.strftime('%Y-%m-%d %H:%M:%S %z')}: total-recall {total_recall_hook.__version__} {command}, "
        f"Python {sys.version.split()[0]} on {sys.platform}\n"
    ]
    if with_message:
        lines += traceback.format_exception(error)
    else:
        lines += [*traceback.format_tb(error.__traceback__), f"{type(error).__name__}\n"]
    parts = (_without_secrets(part)[: MAX_LOG_BYTES // 16].splitlines() for part in lines)
    entry = "".join(f"{line[:_LONGEST_LINE]}\n" for part in parts for line in part)
    try:
        path = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "total-recall", "crash.log")
        _append(path, entry.encode(errors="backslashreplace"))
    except (OSError, RuntimeError):  # `Path.home` raises RuntimeError for a user with no home.
        return None
    return path


def _append(path: Path, entry: bytes) -> None:
    """Add an entry to the log, and drop its oldest lines to stay within the size limit."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with suppress(OSError):
        entry = path.read_bytes() + entry
    if len(entry) > MAX_LOG_BYTES:
        entry = entry[-MAX_LOG_BYTES:].partition(b"\n")[2]
    descriptor, aside = tempfile.mkstemp(dir=path.parent)  # Only its owner can read it.
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(entry)
        Path(aside).replace(path)
    finally:
        Path(aside).unlink(missing_ok=True)


def _without_secrets(text: str) -> str:
    """Hide the values of secret environment variables, and anything that looks like a key or password."""
    # Values are hidden word by word, since a message may escape the line break or accent in an invalid key.
    values = (value for name, value in os.environ.items() if _SECRET_NAME.search(name))
    words = {word for value in values for word in re.findall(r"[!#-&(-\[\]-~]+", value)}
    for word in sorted(words, key=len, reverse=True):
        if len(word) >= _SHORTEST_SECRET:
            text = text.replace(word, _HIDDEN)
    return _SECRET.sub(_HIDDEN, text)
