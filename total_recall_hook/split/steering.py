"""Moves from `--move` and from `--plan`."""

import posixpath
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from difflib import get_close_matches

from total_recall_hook.agents.globs import split
from total_recall_hook.errors import RecallError
from total_recall_hook.json_input import JsonInput
from total_recall_hook.markdown.links import slugs
from total_recall_hook.sections.headings import name_of
from total_recall_hook.sections.layout import Layout, Section
from total_recall_hook.split.moves import Move
from total_recall_hook.store.encoding import Json
from total_recall_hook.text.words import words

_RANGES = re.compile(r"\d{1,9}(?:\s*[-\u2013]\s*\d{1,9})?(?:\s*,\s*\d{1,9}(?:\s*[-\u2013]\s*\d{1,9})?)*")
_SHAPE = "the output of `split --format json`, with its `parts` edited"
_MOST_PARTS = 100
_LONGEST_TEXT = 300


def from_options(
    layout: Layout, steps: Sequence[tuple[str, str]], resolve: Callable[[str], str]
) -> list[Move]:
    """`steps` are the values of `--move`, `--to` and `--scope`, in the order in which they were typed."""
    is_single = sum(option == "to" for option, _ in steps) == 1 and steps[-1][0] == "move"
    groups: list[dict[str, list[str]]] = []
    for option, value in steps:
        last = groups[-1] if groups else None
        is_closed = last and last["move"] and (last["to"] or (last["scope"] and option == "move"))
        if not last or (is_closed and option != "scope" and not is_single):
            groups.append({"move": [], "to": [], "scope": []})
        groups[-1][option].append(value)
    if any(not group["move"] or len(group["to"]) > 1 for group in groups):
        raise RecallError("Each --to and --scope goes with a --move, as in `--move Testing --to testing.md`.")
    moves = []
    for group in groups:
        pieces, scope = (
            [lines for wanted in group["move"] for lines in _lines(layout, wanted)],
            _patterns(group["scope"]),
        )
        if group["to"]:
            path = resolve(group["to"][0])
            moves.append(Move(frozenset().union(*pieces), path=path, scope=scope, is_named_by_user=True))
        else:  # No name has been given that covers them all.
            moves += [Move(lines, scope=scope) for lines in pieces]
    return moves


def _lines(layout: Layout, wanted: str) -> list[frozenset[int]]:
    """A heading stands for its section. Several headings or ranges may have commas between them."""
    wanted = wanted.strip()
    if _RANGES.fullmatch(wanted):
        ends = ([int(number) for number in re.findall(r"\d+", span)] for span in wanted.split(","))
        return [frozenset(_numbers(layout, ((span[0], span[-1]) for span in ends)))]
    names = [wanted] if _sections(layout, wanted) else wanted.split(",")
    return [frozenset(_section(layout, name.strip(), wanted).lines) for name in names]


def _patterns(given: Sequence[str]) -> tuple[str, ...]:
    for pattern in given:
        if not (split(pattern) and _is_one_line(pattern) and len(pattern) <= _LONGEST_TEXT):
            raise RecallError(f"'{pattern[:60]}' is no scope. Give a pattern such as 'src/api/**'.")
    return tuple(dict.fromkeys(pattern.removeprefix("./") for pattern in split(list(given))))


def read_plan(layout: Layout, file: str, resolve: Callable[[str], str]) -> list[Move]:
    """Every line of text has to be in exactly one part."""
    source, path = JsonInput(file, "--plan"), layout.document.path
    plan = source.read(_SHAPE)
    if plan.get("digest") != layout.document.digest:
        raise RecallError(
            f"The plan's `digest` is not that of {path} as it is now. "
            "Make a new plan with `split --format json`."
        )
    parts = plan.get("parts")
    if not (isinstance(parts, list) and all(isinstance(part, dict) for part in parts)):
        raise source.bad("has no list of `parts`", _SHAPE)
    if len(parts) > _MOST_PARTS:
        raise RecallError(f"The plan has more than the limit of {_MOST_PARTS} parts. Join some.")
    moves, uses, takes_rest = [], Counter[int](), False
    for number, part in enumerate(parts, 1):
        target = _text(part, "path", number)
        stays = posixpath.normpath(target) == path or (not target and part.get("stays") is True)
        if stays and part.get("lines") == "rest":
            takes_rest = True
            continue
        lines = set(_numbers(layout, _spans(part, number)))
        uses.update(lines)
        if not stays:
            title, when = _text(part, "title", number), _text(part, "when", number)
            moves.append(
                Move(frozenset(lines), "", title, target and resolve(target), _scope(part, number), when)
            )
    for line in (line for line in layout.lines if layout.document.lines[line - 1].strip()):
        if uses[line] > 1 or not (uses[line] or takes_rest):
            fault = "double" if uses[line] else "lose"
            raise RecallError(f"The plan would {fault} line {line} of {path}. Put it in exactly one part.")
    if not moves:
        raise RecallError(f"The plan moves nothing out of {path}. Give a part another `path`.")
    return moves


def _sections(layout: Layout, wanted: str) -> list[Section]:
    """By the closest spelling that any has: as written, as an anchor, or without numbers and remarks."""
    name, level = wanted.lstrip("#").strip(), len(wanted) - len(wanted.lstrip("#"))
    anchors = slugs(section.heading.text for section in layout.sections)
    spellings: list[Callable[[Section, str], bool]] = [
        lambda section, _: section.heading.text == name and section.heading.level == level,
        lambda section, _: section.heading.text.lower() == name.lower(),
        lambda _, anchor: anchor == name,
        lambda section, _: words(section.heading.text) == words(name) != [],
        lambda section, _: words(name_of(section.heading.text)) == words(name) != [],
    ]
    found = ([s for s, a in zip(layout.sections, anchors, strict=True) if fits(s, a)] for fits in spellings)
    return next(filter(None, found), [])


def _section(layout: Layout, name: str, wanted: str) -> Section:
    found, path = _sections(layout, name), layout.document.path
    if len(found) > 1:
        spans = " or ".join(f"{section.start}-{section.end}" for section in found[:5])
        raise RecallError(f'{path} has {len(found)} headings "{name}". Give the lines: {spans}.')
    if not found:
        near = get_close_matches(name[:100], [section.heading.text[:100] for section in layout.sections], n=1)
        advice = (
            f'Did you mean "{near[0]}"?' if near else "Give a heading below its title, or lines as in 12-40."
        )
        raise RecallError(f'{path} has no section "{(name if near else wanted)[:100]}". {advice}')
    return found[0]


def _numbers(layout: Layout, spans: Iterable[tuple[int, int]]) -> Iterator[int]:
    reached, last = 0, len(layout.lines)
    for start, end in sorted(spans):
        if not 1 <= start <= end <= last:
            path = layout.document.path
            raise RecallError(f"{path} has no lines {start}-{end}. Give a range within 1-{last}.")
        yield from range(max(start, reached + 1), end + 1)
        reached = max(reached, end)


def _spans(part: Json, number: int) -> list[tuple[int, int]]:
    spans = part.get("lines")
    if isinstance(spans, list) and all(
        isinstance(span, list) and [type(end) for end in span] == [int, int] for span in spans
    ):
        return [(start, end) for start, end in spans]
    raise _bad(number, "lines", "pairs such as [[12, 40]]")


def _text(part: Json, key: str, number: int) -> str:
    value = part.get(key) or ""
    if not (isinstance(value, str) and len(value) <= _LONGEST_TEXT and _is_one_line(value)):
        raise _bad(number, key, f"one line of at most {_LONGEST_TEXT} characters")
    return value.strip()


def _scope(part: Json, number: int) -> tuple[str, ...]:
    value = part.get("scope") or []
    given = [value] if isinstance(value, str) else value
    if not (isinstance(given, list) and all(isinstance(pattern, str) for pattern in given)):
        raise _bad(number, "scope", 'patterns such as ["src/api/**"]')
    return _patterns(given)


def _is_one_line(text: str) -> bool:
    return not re.search("[\0-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]", text)


def _bad(number: int, key: str, shape: str) -> RecallError:
    return RecallError(f"Part {number} of the plan has no usable `{key}`. Give {shape}.")
