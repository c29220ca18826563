"""Whether another statement says what an edited one said."""

import re
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from itertools import product

from total_recall_hook.checks.left_behind.edits import Edit
from total_recall_hook.checks.left_behind.phrases import (
    Keys,
    Phrase,
    is_name,
    is_number,
    is_plain,
    likeness,
    term,
)
from total_recall_hook.checks.left_behind.swaps import Swap
from total_recall_hook.checks.left_behind.vocabulary import AGENTS, AREAS, GLUE, PARTS, UNSAID
from total_recall_hook.text.vocabulary import FILLER, WEAK
from total_recall_hook.text.words import terms

_NEAR_BY_COMMAND, _NEAR, _NEAR_IN_CODE, _NEARLY_SAME = 0.5, 0.6, 0.8, 0.85
_FORBIDS = re.compile(r"\u274c|^\W*+(?:bad|wrong|incorrect|avoid|never|don't|do not)\b", re.IGNORECASE)
_LABELS = WEAK | FILLER | {"version", "phase", "priority", "status", "level", "date", "total"}


def holds(phrase: Phrase, keys: Keys, *, whole: bool) -> bool:
    if whole:
        return any(keys == tuple(w.key for w in phrase.within(span)) for span in phrase.spans)
    return bool(phrase.places(keys))


def has_new(edit: Edit, swap: Swap, other: Phrase) -> bool:
    """Apart from where the statement had that word all along."""
    if swap.is_whole:
        return holds(other, swap.new, whole=True)
    return len(other.places(swap.new)) > len(edit.old.places(swap.new))


def keeps_old(edit: Edit, swap: Swap, other: Phrase) -> bool:
    """One that has both values knows of both."""
    return holds(other, swap.old, whole=swap.is_whole) and (swap.is_whole or not has_new(edit, swap, other))


def is_twin(one: Phrase, other: Phrase, swap: Swap, value: Keys) -> bool:
    """Both hold `value`, a side of the swap. The plainer it is, the more of the rest has to agree."""
    if _differ_in_area(one, other) or _differ_in_row(one, other) or _forbids(one) != _forbids(other):
        return False
    if swap.is_statement:
        return one.path != other.path and one.keys == other.keys
    shared = (one.terms & other.terms) - set(map(term, value))
    alike = max(likeness(one.terms, other.terms), likeness(one.terms - GLUE, other.terms - GLUE))
    named, same_setting = is_name(value), likeness(one.setting, other.setting) >= _NEAR
    if one.statement.kind == "code" and not (named or same_setting or is_name(one.keys)):
        return False
    if len(shared) < (1 if named or one.spans else 2):
        is_telling = named or len(value) > 1 or bool(shared - _LABELS)
        is_shorter = is_number(value) and one.terms ^ other.terms <= GLUE | UNSAID and bool(shared - _LABELS)
        return is_shorter or (alike == 1 and (is_telling or same_setting))
    if not (swap.is_whole or _commands(one, value).isdisjoint(_commands(other, value))):
        return alike >= _NEAR_BY_COMMAND
    if is_plain(value) and one.path == other.path and _commands(one, value):
        return False  # A file shows different commands on purpose.
    if alike < (_NEAR_IN_CODE if one.is_fenced and other.is_fenced else _NEAR):
        return False
    is_loose = not named and alike < _NEARLY_SAME
    if is_loose and value[0].isalpha() and _around(one, value).isdisjoint(_around(other, value)):
        return False
    return not _differ_in_subject(one, other, by_words=is_number(value) or (is_loose and not swap.is_whole))


def is_by_agent(swap: Swap) -> bool:
    """Whether one of the values is some agent's own."""
    return _agents(swap.old) != _agents(swap.new)


def are_parallel(one: Phrase, other: Phrase) -> bool:
    """Whether their headings name two things of one kind, as "Orders service" and "Billing service" do."""
    first, second = (
        {*a.statement.headings} - {*b.statement.headings} for a, b in ((one, other), (other, one))
    )
    said = one.terms | other.terms
    for a, b in product(map(terms, first), map(terms, second)):
        if a and b and a[-1] == b[-1] and a[-1] in (PARTS | said) - _LABELS:
            names = (
                {word for word in x if not word.isdigit()} - {*y} - said - _LABELS
                for x, y in ((a, b), (b, a))
            )
            if all(names):
                return True
    return False


def is_one_of_a_series(phrase: Phrase, value: Keys, neighbours: Sequence[Phrase]) -> bool:
    """Whether its neighbours differ from it in just that place, so that the value is what the row is for."""
    at = phrase.places(value)[0]
    start, end = phrase.keys[:at], phrase.keys[at + len(value) :]
    return any(
        other.keys != phrase.keys
        and other.keys[:at] == start
        and other.keys[at + len(value) :] == end
        and len(start + end) > 1
        for other in neighbours
    )


def _forbids(phrase: Phrase) -> bool:
    return any(map(_FORBIDS.search, (phrase.text, phrase.statement.lead, *phrase.statement.headings[-1:])))


def _commands(phrase: Phrase, value: Keys) -> set[Keys]:
    """Those that the value is a part of."""
    spans = phrase.spans if phrase.statement.kind != "code" else ()
    commands = (tuple(word.key for word in phrase.within(span)) for span in spans)
    return {command for command in commands if set(value) < set(command)}


def _around(phrase: Phrase, value: Keys) -> set[tuple[int, Keys]]:
    """The word on each side."""
    sides = ((side, at + side) for at in phrase.places(value) for side in (-1, len(value)))
    return {(side, phrase.keys[at : at + 1]) for side, at in sides if 0 <= at < len(phrase.keys)}


def _agents(keys: Keys) -> set[str]:
    return set(re.findall("[a-z]+", " ".join(keys).lower())) & AGENTS


def _differ_in_area(one: Phrase, other: Phrase) -> bool:
    for areas in AREAS:
        first, second = (areas & (phrase.terms | phrase.setting) for phrase in (one, other))
        if first and second and first.isdisjoint(second):
            return True
    return False


def _differ_in_row(one: Phrase, other: Phrase) -> bool:
    if not one.statement.kind == other.statement.kind == "row":
        return False
    first, second = ({term(w.key) for w in p.within((0, p.text.find(" | ")))} for p in (one, other))
    return not (first <= second or second <= first)


def _differ_in_subject(one: Phrase, other: Phrase, *, by_words: bool) -> bool:
    """Whether, where one names a thing, the other names another."""

    def named(phrase: Phrase, positions: Iterable[int], rival: Phrase) -> bool:
        words = (phrase.words[at] for at in positions)
        return any(
            (word.is_value or (by_words and term(word.key) not in GLUE))
            and term(word.key) not in rival.terms
            and not _agents((word.key,))
            and not phrase.is_placeholder(word)
            for word in words
        )

    return any(
        named(one, range(a, b), other) and named(other, range(c, d), one)
        for tag, a, b, c, d in SequenceMatcher(None, one.keys, other.keys, autojunk=False).get_opcodes()
        if tag == "replace"
    )
