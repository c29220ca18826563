"""Read the moves that a user chose with `--move` or `--plan`, and refuse any that would break the file."""

import os
import posixpath
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from pathlib import Path

from total_recall_hook.agents import globs
from total_recall_hook.agents.kinds import may_have_kind
from total_recall_hook.errors import RecallError
from total_recall_hook.files import relative_to
from total_recall_hook.json_input import JsonInput
from total_recall_hook.sections.headings import name_of
from total_recall_hook.sections.layout import Layout, Section
from total_recall_hook.split.moves import Move, Original
from total_recall_hook.store.encoding import Json
from total_recall_hook.text.words import words

_RANGE = r"\d{1,9}(?:\s*[-\u2013]\s*\d{1,9})?"
_RANGES = re.compile(rf"{_RANGE}(?:\s*,\s*{_RANGE})*")
_UNPRINTABLE = re.compile("[\0-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]")
_PLAN_SHAPE = "the output of `split --format json`, with its `parts` edited"
_MAX_PARTS = 100
_MAX_TEXT = 300


def steered_moves(original: Original, steps: Sequence[tuple[str, str]], plan: str | None) -> list[Move]:
    """Return the user's moves, if any. `steps` has each `--move`, `--to` and `--scope` in the order typed."""
    if steps:
        moves = _from_options(original, steps)
    elif plan is not None:
        moves = _from_plan(original, plan)
    else:
        return []
    _validate(original, moves)
    return moves


def _validate(original: Original, moves: Sequence[Move]) -> None:
    path, layout = original.path, original.layout
    taken: set[int] = set()
    for move in moves:
        if own := [line for line in move.lines if line <= original.document.outline.front_matter.end]:
            raise RecallError(f"Line {min(own)} of {path} is front matter, which has to stay. Leave it out.")
        if layout.title and layout.title.start in move.lines:
            raise RecallError(
                f"Line {layout.title.start} is the title of {path}, which has to stay. Leave it out."
            )
        if twice := original.non_blank(taken & move.lines):
            raise RecallError(f"Line {twice[0]} of {path} would go to two files. Give it to one.")
        if not original.non_blank(move.lines - layout.fixed):
            raise RecallError(
                f"There is no text of {path} to move to {move.path or 'a part'}. Check the lines."
            )
        if span := layout.broken_span(move.lines):
            raise RecallError(
                f"That would cut through the {span.name} on lines {span.start}-{span.end} of {path}. "
                "Move all of it, or none."
            )
        taken |= move.lines
    if not original.non_blank(set(layout.lines) - taken - layout.fixed):
        raise RecallError(f"Nothing would be left of {path}. Move less, or rename the file.")


def _from_options(original: Original, steps: Sequence[tuple[str, str]]) -> list[Move]:
    moves = []
    for group in _grouped(steps):
        pieces = [lines for wanted in group["move"] for lines in _named_lines(original.layout, wanted)]
        scope = _patterns(group["scope"])
        if group["to"]:
            path = _target_path(original, group["to"][0], Path.cwd())
            moves.append(Move(frozenset().union(*pieces), path=path, scope=scope, is_named_by_user=True))
        else:  # No name has been given that covers them all, so each gets a file of its own.
            moves += [Move(lines, scope=scope) for lines in pieces]
    return moves


def _grouped(steps: Sequence[tuple[str, str]]) -> list[dict[str, list[str]]]:
    """Return the values of `--move`, `--to` and `--scope` that belong together."""
    # If there is only one `--to`, the moves after it go there too.
    is_one_group = sum(option == "to" for option, _ in steps) == 1 and steps[-1][0] == "move"
    groups: list[dict[str, list[str]]] = [{"move": [], "to": [], "scope": []}]
    for option, value in steps:
        last = groups[-1]
        is_complete = last["move"] and (last["to"] or (last["scope"] and option == "move"))
        if is_complete and option != "scope" and not is_one_group:
            groups.append({"move": [], "to": [], "scope": []})
        groups[-1][option].append(value)
    if any(not group["move"] or len(group["to"]) > 1 for group in groups):
        raise RecallError("Each --to and --scope goes with a --move, as in `--move Testing --to testing.md`.")
    return groups


def _named_lines(layout: Layout, wanted: str) -> list[frozenset[int]]:
    """Return the lines that one `--move` names. Several headings or ranges may have commas between them."""
    wanted = wanted.strip()
    if _RANGES.fullmatch(wanted):
        spans = [re.findall(r"\d+", span) for span in wanted.split(",")]
        return [_line_numbers(layout, [(int(ends[0]), int(ends[-1])) for ends in spans])]
    names = [wanted] if _matching_sections(layout, wanted) else wanted.split(",")
    return [frozenset(_only_section(layout, name.strip(), wanted).lines) for name in names]


def _matching_sections(layout: Layout, wanted: str) -> list[Section]:
    """Match a heading as written, or else by its words, or else without its number and remarks."""
    name = wanted.lstrip("#").strip()
    matches = [
        [s for s in layout.sections if s.heading.text == name],
        [s for s in layout.sections if words(name) and words(s.heading.text) == words(name)],
        [s for s in layout.sections if words(name) and words(name_of(s.heading.text)) == words(name)],
    ]
    return next(filter(None, matches), [])


def _only_section(layout: Layout, name: str, wanted: str) -> Section:
    found, path = _matching_sections(layout, name), layout.document.path
    if len(found) == 1:
        return found[0]
    if found:
        spans = " or ".join(f"{section.start}-{section.end}" for section in found[:5])
        raise RecallError(f'{path} has {len(found)} headings "{name}". Give the lines: {spans}.')
    if near := get_close_matches(name[:100], [section.heading.text[:100] for section in layout.sections]):
        raise RecallError(f'{path} has no section "{name[:100]}". Did you mean "{near[0]}"?')
    raise RecallError(
        f'{path} has no section "{wanted[:100]}". Give a heading below its title, or lines as in 12-40.'
    )


def _line_numbers(layout: Layout, spans: Iterable[tuple[int, int]]) -> frozenset[int]:
    numbers: list[int] = []
    path, last = layout.document.path, len(layout.lines)
    for start, end in sorted(spans):
        if not 1 <= start <= end <= last:
            raise RecallError(f"{path} has no lines {start}-{end}. Give a range within 1-{last}.")
        numbers += range(max(start, numbers[-1] + 1) if numbers else start, end + 1)
    return frozenset(numbers)


def _patterns(given: list[str]) -> tuple[str, ...]:
    for pattern in given:
        if not (globs.split(pattern) and _is_short_line(pattern)):
            raise RecallError(f"'{pattern[:60]}' is no scope. Give a pattern such as 'src/api/**'.")
    return tuple(dict.fromkeys(pattern.removeprefix("./") for pattern in globs.split(given)))


def _target_path(original: Original, typed: str, folder: Path) -> str:
    """Resolve a path from `folder`, or from the root if only that leads to a file of the project."""
    tree = original.project.tree
    path = relative_to(tree.root, folder / typed)
    is_from_root = path is None or (not (folder / typed).exists() and os.path.lexists(tree.root / typed))
    if is_from_root and not typed.startswith(".."):
        path = relative_to(tree.root, typed)
    if path is None:
        raise RecallError(f"{typed} leads outside {tree.root}. Name a file of the same project.")
    path = tree.real(path)
    if path == original.path:
        raise RecallError(f"{typed} is the file that is being split. Name another.")
    if not may_have_kind(path) or (tree.root / path).is_dir():
        raise RecallError(
            f"{typed} is not the name of a Markdown file. End it in .md, or as its agent expects."
        )
    if path.lower() == original.path.lower():
        return path
    return next((other for other in tree.paths if other.lower() == path.lower()), path)


def _from_plan(original: Original, file: str) -> list[Move]:
    """Return a plan's moves. Every line of text has to be in exactly one of its parts."""
    path, moves = original.path, []
    uses: Counter[int] = Counter()
    keeps_rest = False
    for number, part in enumerate(_plan_parts(original, file), 1):
        target = _text_field(part, "path", number)
        stays = posixpath.normpath(target) == path or (not target and part.get("stays") is True)
        if stays and part.get("lines") == "rest":
            keeps_rest = True
            continue
        lines = _line_numbers(original.layout, _lines_field(part, number))
        uses.update(lines)
        if not stays:
            title, when = _text_field(part, "title", number), _text_field(part, "when", number)
            target = target and _target_path(original, target, original.project.root)
            moves.append(Move(lines, title=title, path=target, scope=_scope_field(part, number), when=when))
    for line in original.non_blank(original.layout.lines):
        if uses[line] > 1 or not (uses[line] or keeps_rest):
            fault = "double" if uses[line] else "lose"
            raise RecallError(f"The plan would {fault} line {line} of {path}. Put it in exactly one part.")
    if not moves:
        raise RecallError(f"The plan moves nothing out of {path}. Give a part another `path`.")
    return moves


def _plan_parts(original: Original, file: str) -> list[Json]:
    source = JsonInput(file, "--plan")
    plan = source.read(_PLAN_SHAPE)
    if plan.get("digest") != original.document.digest:
        raise RecallError(
            f"The plan's `digest` is not that of {original.path} as it is now. "
            "Make a new plan with `split --format json`."
        )
    parts = plan.get("parts")
    if not (isinstance(parts, list) and all(isinstance(part, dict) for part in parts)):
        raise source.bad("has no list of `parts`", _PLAN_SHAPE)
    if len(parts) > _MAX_PARTS:
        raise RecallError(f"The plan has more than the limit of {_MAX_PARTS} parts. Join some.")
    return parts


def _lines_field(part: Json, number: int) -> list[tuple[int, int]]:
    spans = part.get("lines")
    if isinstance(spans, list) and all(
        isinstance(span, list) and [type(end) for end in span] == [int, int] for span in spans
    ):
        return [(start, end) for start, end in spans]
    raise _bad_field(number, "lines", "pairs such as [[12, 40]]")


def _text_field(part: Json, key: str, number: int) -> str:
    value = part.get(key) or ""
    if not (isinstance(value, str) and _is_short_line(value)):
        raise _bad_field(number, key, f"one line of at most {_MAX_TEXT} characters")
    return value.strip()


def _scope_field(part: Json, number: int) -> tuple[str, ...]:
    value = part.get("scope") or []
    given = [value] if isinstance(value, str) else value
    if not (isinstance(given, list) and all(isinstance(pattern, str) for pattern in given)):
        raise _bad_field(number, "scope", 'patterns such as ["src/api/**"]')
    return _patterns(given)


def _is_short_line(text: str) -> bool:
    return len(text) <= _MAX_TEXT and not _UNPRINTABLE.search(text)


def _bad_field(number: int, key: str, shape: str) -> RecallError:
    return RecallError(f"Part {number} of the plan has no usable `{key}`. Give {shape}.")
