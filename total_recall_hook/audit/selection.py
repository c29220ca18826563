"""Choose the instruction lines that a change may bear on, and the parts of its diff that bear on them.

Lines and parts are matched by the rare words that they share, within names too, as TF-IDF does.
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import pairwise, zip_longest
from statistics import fmean
from typing import NamedTuple

from total_recall_hook.audit.diff import Part
from total_recall_hook.checks.audit_evidence import letters
from total_recall_hook.checks.view import View
from total_recall_hook.codebase.syntax import name_parts
from total_recall_hook.config.settings import Kind
from total_recall_hook.markdown.document import Document
from total_recall_hook.text.words import STOP_WORDS, singular

_DIFF_SHARE, _LEAST_DIFF, _MOST_DIFF = 1 / 5, 13_000, 48_000
"""A question has room for this share of the diff's bytes, within these bounds."""
_LEAST_LINES = 14_000
"""The lines get half as many bytes as the diff, or this many if that is more."""
_NOT_REMOVED = 0.2
"""The weight of a word that the change adds or leaves, against one that it takes away."""
_SKILL = 0.4
"""The weight of a line of a skill, which is less often about this project's code."""
_PADDING = 20
"""This is added to a line's length, so that one word alone does not outrank a sentence."""
_OVERHEAD = 110
"""About how many bytes the tags around a file take, without its path."""
_NAME = re.compile(r"\w+(?:[-.]\w+)*")


class _Line(NamedTuple):
    document: Document
    number: int
    terms: frozenset[str]


class Selection(NamedTuple):
    lines: dict[Document, set[int]]
    parts: list[Part]
    is_cut: bool
    """Whether there was no room for some part that shares a word with the lines."""


def select(view: View, documents: Iterable[Document], parts: Sequence[Part]) -> Selection:
    lines = [
        _Line(document, number, _terms(text))
        for document in documents
        for number, text in enumerate(document.lines, 1)
        if text.strip()
    ]
    rarity = _rarity([line.terms for line in lines])
    room = min(max(_DIFF_SHARE * sum(part.size for part in parts), _LEAST_DIFF), _MOST_DIFF)
    shown, chosen = defaultdict[Document, set[int]](set), []
    left = max(room / 2, _LEAST_LINES)
    for line in _ranked(lines, rarity, _weights(parts)):
        document = line.document
        if view.is_exempt("stale-claim", document.path, line.number):
            continue
        new = _with_context(view, line) - shown.get(document, set())
        size = sum(len(f"{number}| {document.lines[number - 1]}\n".encode()) for number in new)
        size += 0 if document in shown else _OVERHEAD + len(document.path)
        if size <= left:
            left -= size
            shown[document] |= new
            chosen.append(line)
        elif left < _OVERHEAD:
            break

    wanted, taken = list(_evidence_for(chosen, rarity, parts)), set[int]()
    paths = set[str]()
    for place in wanted:
        part = parts[place]
        size = part.size + (0 if part.path in paths else _OVERHEAD + len(part.path))
        if size <= room:
            room -= size
            taken.add(place)
            paths.add(part.path)
    return Selection(dict(shown), [parts[place] for place in sorted(taken)], len(taken) < len(wanted))


def _ranked(lines: Sequence[_Line], rarity: Mapping[str, float], weights: Mapping[str, float]) -> list[_Line]:
    """Return the lines that share a word with the change, the likeliest first."""
    scores = [
        math.fsum(weights[term] * rarity[term] ** 2 for term in terms & weights.keys())
        / (len(document.lines[number - 1]) + _PADDING)
        for document, number, terms in lines
    ]
    by_file = defaultdict[str, list[float]](list)
    for line, score in zip(lines, scores, strict=True):
        by_file[line.document.path].append(score)
    means = {path: fmean(own) for path, own in by_file.items()}  # A file on the changed subject counts too.
    ranks = {
        line: (score + means[line.document.path]) * (_SKILL if line.document.kind is Kind.SKILL else 1)
        for line, score in zip(lines, scores, strict=True)
        if score
    }
    return sorted(ranks, key=ranks.__getitem__, reverse=True)


def _evidence_for(
    lines: Sequence[_Line], rarity: Mapping[str, float], parts: Sequence[Part]
) -> Iterator[int]:
    """Yield the place of the best part for each line in turn, then of the second best, and so on."""
    weights = [_weights([part]) for part in parts]
    holders = defaultdict[str, list[int]](list)
    for place, own in enumerate(weights):
        for term in own:
            holders[term].append(place)
    rarity_in_diff = _rarity(weights)
    rankings = []
    for line in lines:
        scores = defaultdict[int, float](float)
        for term in sorted(line.terms):
            for place in holders[term]:
                scores[place] += weights[place][term] * rarity[term] * rarity_in_diff[term]
        rankings.append(sorted(scores, key=scores.__getitem__, reverse=True))
    in_turn = (place for turn in zip_longest(*rankings) for place in turn if place is not None)
    yield from dict.fromkeys(in_turn)


def _weights(parts: Iterable[Part]) -> dict[str, float]:
    """Return the words of some parts and of their paths. Those that become rarer weigh the most."""
    losses = Counter[str]()
    for part in parts:
        losses.update(dict.fromkeys(_terms(part.path), 0))
        for line in part.lines:
            losses.update(dict.fromkeys(_terms(line.text), line.loss))
    return {term: 1 if loss > 0 else _NOT_REMOVED for term, loss in losses.items()}


def _rarity(texts: Sequence[Iterable[str]]) -> dict[str, float]:
    spread = Counter(term for terms in texts for term in terms)
    return {term: math.log(1 + len(texts) / count) for term, count in spread.items()}


def _with_context(view: View, line: _Line) -> set[int]:
    """Return the lines of a line's statements, with their heading and what introduces them."""
    numbers, texts = {line.number}, line.document.lines
    for statement in view.statements.of(line.document):
        if statement.line <= line.number <= statement.last_line:
            lead = letters(statement.lead)
            above = range(statement.block - 1, statement.section, -1) if lead else ()
            leads = (number for number in above if (letters(texts[number - 1]) or " ") in lead)
            numbers.update(
                range(statement.line, statement.last_line + 1), (statement.section, next(leads, 0))
            )
    return numbers - {0}


def _terms(text: str) -> frozenset[str]:
    return frozenset().union(*map(_terms_of_name, _NAME.findall(text)))


@lru_cache(maxsize=100_000)
def _terms_of_name(name: str) -> frozenset[str]:
    """Return a name's words, each two in a row, and all together, so that `maxAge` meets `MAX_AGE`."""
    words = [singular(word) for word in name_parts(name)] or [name.casefold()]
    joined = ("".join(run) for run in (words, *pairwise(words)))
    return frozenset((*(word for word in words if len(word) > 1), *joined)) - STOP_WORDS
