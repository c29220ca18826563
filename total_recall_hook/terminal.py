"""All output goes through here, so that a file name or phrase can never act as a control sequence."""

import json
import os
import re
import shlex
import sys
import time
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple, TextIO, TypeVar

T = TypeVar("T")

_COLOURS = {"red": "31", "green": "32", "yellow": "33", "blue": "34", "magenta": "35", "cyan": "36"}
_QUIET_FILES = 3
"""No progress is shown for this many files or fewer."""
_BAR_DELAY = 1
_BAR_SECONDS = 0.1
_LOG_SECONDS = 10

_bars: set[Any] = set()
"""The progress bars that are on the screen."""


class Styled(NamedTuple):
    text: str
    colour: str | None = None
    bold: bool = False
    dim: bool = False


Part = str | Styled


def printable(text: str) -> str:
    """Return `text` with line breaks, escape codes and invisible characters spelled out."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() or unicodedata.category(c) == "Zs" else ascii(c)[1:-1] for c in text)


def say(*parts: Part) -> None:
    """Print one line of results on standard output."""
    _print_line(parts, sys.stdout)


def say_source(line: str, colour: str | None = None) -> None:
    """Print a line of a diff. In a pipe only control codes are spelled out, so that the diff applies."""
    if sys.stdout is None:  # The process was started with it closed.
        return
    if sys.stdout.isatty():
        shown = "\t".join(map(printable, line.removesuffix("\r").split("\t")))
    else:
        shown = re.sub("[\0-\x08\x0b\x0e-\x1f\x7f-\x9f]", lambda found: printable(found[0]), line)
    print(_styled(Styled(shown, colour), sys.stdout), flush=True)


def tell(*parts: Part) -> None:
    """Print one line about the run on standard error."""
    _print_line(("total-recall: ", *parts), sys.stderr)


@cache
def tell_once(line: str) -> None:
    """Print a line about the run, however many checks or rounds come to it."""
    tell(line)


def say_json(value: object) -> None:
    print(json.dumps(value, indent=2))


def say_table(rows: Sequence[Sequence[Part]], indent: int = 0) -> None:
    widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        last = max((position for position, cell in enumerate(row) if _width(cell)), default=0)
        parts: list[Part] = [" " * indent]
        for cell, width in zip(row[:last], widths, strict=False):
            parts += [cell, " " * (width - _width(cell) + 2)]
        say(*parts, row[last])


def progress(items: Iterable[T], total: int, label: str, *, in_logs: bool = True) -> Iterable[T]:
    """Yield `items`, with a progress bar once the run gets long. A log gets a line now and then instead."""
    if total <= _QUIET_FILES:
        return items
    if sys.stderr.isatty():
        return _with_bar(items, total, label)
    return _with_lines(items, total, label) if in_logs else items


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def listing(choices: Sequence[str], conjunction: str) -> str:
    """Join the choices as in "a, b and c"."""
    return f" {conjunction} ".join(filter(None, (", ".join(choices[:-1]), choices[-1])))


def shell_paths(*paths: str) -> str:
    """Return paths as they must be typed in a command that a message suggests."""
    return shlex.join(f"./{path}" if path.startswith(("-", ":")) else path for path in paths)


def _with_bar(items: Iterable[T], total: int, label: str) -> Iterator[T]:
    from tqdm import tqdm

    with tqdm(
        desc=label,
        total=total,
        leave=False,
        unit="file",
        delay=_BAR_DELAY,
        mininterval=_BAR_SECONDS,
        miniters=1,
    ) as bar:
        try:
            for item in items:
                if bar.update():  # It returns whether it drew the bar.
                    _bars.add(bar)
                yield item
        finally:
            _bars.discard(bar)


def _with_lines(items: Iterable[T], total: int, label: str) -> Iterator[T]:
    last = time.monotonic()
    for done, item in enumerate(items, 1):
        if time.monotonic() - last >= _LOG_SECONDS:
            tell(f"{label} has read {done:,} of {count(total, 'file')}.")
            last = time.monotonic()
        yield item


def _width(part: Part) -> int:
    """Return how many columns of a terminal the text fills."""
    text = printable(part if isinstance(part, str) else part.text)
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else not unicodedata.combining(c) for c in text)


def _print_line(parts: Iterable[Part], stream: TextIO | None) -> None:
    if stream is None:  # The process was started with it closed.
        return
    styled = (Styled(part) if isinstance(part, str) else part for part in parts)
    line = "".join(_styled(part._replace(text=printable(part.text)), stream) for part in styled)
    for bar in _bars:
        bar.clear()
    print(line, file=stream, flush=True)
    for bar in _bars:
        bar.refresh()


def _styled(part: Styled, stream: TextIO) -> str:
    """Return the text with its escape codes, if the stream is a terminal and colour is wanted."""
    codes = [_COLOURS[part.colour]] if part.colour else []
    if part.bold:
        codes.append("1")
    if part.dim:
        codes.append("2")
    is_old_console = sys.platform == "win32" and not {"WT_SESSION", "TERM"} & os.environ.keys()
    if not (codes and stream.isatty()) or os.environ.get("NO_COLOR") or is_old_console:
        return part.text
    return f"\x1b[{';'.join(codes)}m{part.text}\x1b[0m"
