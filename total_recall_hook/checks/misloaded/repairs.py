"""Edits to front matter. Each is tried on a copy, and kept only if the agent then sees what was meant."""

import json
import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace

from total_recall_hook.agents.agent import Scoping
from total_recall_hook.agents.globs import split
from total_recall_hook.agents.header import Header, Key, read_header
from total_recall_hook.agents.scope import covers_all, mode_of, scope_of
from total_recall_hook.checks.certainty import keeps_comments
from total_recall_hook.checks.finding import Edit
from total_recall_hook.checks.misloaded.keys import Problem, problem_of
from total_recall_hook.markdown.loose import yaml_error_line

_ITEM = re.compile(r"""\s*- +([^\s"'].*?)\s*(?: #.*)?""")
_VALUE = re.compile(r"""[^:]*:[ \t]*(.*?)\s*(?: #.*)?""")


def repaired_problem(
    header: Header,
    scoping: Scoping,
    title: str,
    shared: Collection[str],
    would_load: Callable[[Header], bool],
) -> Problem | None:
    problem = problem_of(header, scoping, title, shared)
    if problem is None:
        return None
    edits = tuple(_edits(header, scoping, problem))
    after = read_header(_applied(header.lines, edits))
    if (
        not edits
        or problem_of(after, scoping, title, shared)
        or not keeps_comments(header.lines, after.lines)
    ):
        return problem
    patterns, seen = tuple(split(header.value(problem.source))), scope_of(after, scoping)
    is_right = (
        not patterns or seen.patterns == patterns or (covers_all(patterns, scoping) and seen.when == "always")
    )
    return replace(problem, edits=edits) if is_right and would_load(after) else problem


def _edits(header: Header, scoping: Scoping, problem: Problem) -> Iterator[Edit]:
    if problem.key == "late":
        if not any(map(str.strip, header.lines[: header.start - 1])):
            yield Edit(1, 0, header.lines[0], "---")
            yield Edit(header.start, 0, header.lines[header.start - 1], "")
        return
    key, own = header.keys.get(problem.source.lower()), header.keys.get(scoping.globs.lower())
    patterns = split(header.value(problem.source))
    if key is None or own not in (None, key) or not patterns or any(" " in pattern for pattern in patterns):
        return
    needs_switch = scoping.glob_mode and not mode_of(header, scoping)
    name = f"{scoping.switch}: {scoping.glob_mode}\n" * bool(needs_switch) + scoping.globs
    if name != key.name and header.lines[key.line - 1].startswith(key.name):
        yield Edit(key.line, 0, key.name, name)
    yield from _valid_value(header, scoping, key, patterns)


def _valid_value(header: Header, scoping: Scoping, key: Key, patterns: Sequence[str]) -> Iterator[Edit]:
    lines = header.lines[key.line - 1 : key.last_line]
    is_valid, is_list = yaml_error_line(lines) is None, isinstance(header.value(key.name), list)
    below = {n: line for n, line in enumerate(lines[1:], key.line + 1) if line.strip()[:1] not in ("", "#")}
    if is_valid and scoping.form in ("either", "list" if is_list else "string"):
        return
    if below and scoping.form in ("either", "list"):
        for number, line in below.items():
            if item := _ITEM.fullmatch(line):
                yield Edit(number, item.start(1), item[1], json.dumps(item[1], ensure_ascii=False))
    elif value := _VALUE.fullmatch(lines[0]):
        gap = " " if lines[0][value.start(1) - 1] == ":" else ""
        if (new := gap + _one_line(patterns, scoping)) != value[1]:
            yield Edit(key.line, value.start(1), value[1], new)
        yield from (Edit(number, 0, line, "") for number, line in below.items())


def _one_line(patterns: Sequence[str], scoping: Scoping) -> str:
    if scoping.form == "unquoted":
        return ",".join(patterns)
    is_string = scoping.form == "string" or (scoping.form == "either" and len(patterns) == 1)
    return json.dumps(",".join(patterns) if is_string else patterns, ensure_ascii=False)


def _applied(lines: Sequence[str], edits: Sequence[Edit]) -> list[str]:
    edited = list(lines)
    for edit in sorted(edits, key=lambda edit: -edit.column):
        line = edited[edit.line - 1]
        edited[edit.line - 1] = line[: edit.column] + edit.new + line[edit.column + len(edit.old) :]
    return "\n".join(edited).split("\n")
