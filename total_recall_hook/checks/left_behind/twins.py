"""Whether another statement says what an edited one said, and whether it is right to keep the old value."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import product

from total_recall_hook.checks.left_behind.edits import StatementEdit, Swap
from total_recall_hook.checks.left_behind.phrases import (
    Keys,
    Phrase,
    PhraseWord,
    is_name,
    is_number,
    is_plain,
    term,
)
from total_recall_hook.checks.left_behind.vocabulary import AGENTS, AREAS, GLUE, LABELS, PARTS
from total_recall_hook.text.records import is_record_file, is_record_heading
from total_recall_hook.text.words import similarity, terms

_NEAR_BY_COMMAND, _NEAR, _NEAR_IN_CODE, _NEARLY_SAME = 0.5, 0.6, 0.8, 0.85
"""These are thresholds for the similarity of two statements."""
_SHORT_COMMAND = 3
_FORBIDS = re.compile(r"\u274c|^\W*+(?:bad|wrong|incorrect|avoid|never|don't|do not)\b", re.IGNORECASE)
_PAST = re.compile(
    r"^\W*+\d{4}-\d\d-\d\d\b|\b(?:previously|formerly|originally|used to be|we used to|last updated)\b",
    re.IGNORECASE,
)
_DEPARTS = re.compile(
    r"\b(?:overrid(?:es?|ing)|overrules?|takes? precedence|unlike|differs? from|exception to"
    r"|(?:stays?|remains?|still) (?:on|at|with|uses?)|pinned (?:to|at))\b",
    re.IGNORECASE,
)
_OUTER = re.compile(r"\b(?:root|parent|top-level|rest of the)\b", re.IGNORECASE)


def has_new(edit: StatementEdit, swap: Swap, other: Phrase) -> bool:
    """Return whether a statement has the new value, more often than the edited one had it all along."""
    if swap.is_command:
        return swap.new in map(other.keys_in, other.spans)
    return len(other.positions(swap.new)) > len(edit.old.positions(swap.new))


def keeps_old(edit: StatementEdit, swap: Swap, other: Phrase) -> bool:
    """Return whether a statement still has the old value. One that has both values knows of both."""
    if swap.is_command:
        return swap.old in map(other.keys_in, other.spans)
    return bool(other.positions(swap.old)) and not has_new(edit, swap, other)


def is_twin(one: Phrase, other: Phrase, swap: Swap, value: Keys) -> bool:
    """Return whether two statements that share a value say the same. A plainer value needs more agreement."""
    if _differ_in_area(one, other) or _differ_in_row(one, other) or _forbids(one) != _forbids(other):
        return False
    if swap.is_statement:
        return one.path != other.path and one.keys == other.keys
    is_argument = not swap.is_command and value != one.keys[:1]
    if is_argument and _is_bare_command(one) and one.keys != other.keys:
        return False
    shared = (one.terms & other.terms) - set(map(term, value))
    alike = max(similarity(one.terms, other.terms), similarity(one.terms - GLUE, other.terms - GLUE))
    named, same_setting = is_name(value), similarity(one.setting, other.setting) >= _NEAR
    if one.statement.kind == "code" and not (named or same_setting or is_name(one.keys)):
        return False
    if len(shared) < (1 if named or one.spans else 2):
        return alike == 1 and (bool(shared - LABELS) or named or len(value) > 1 or same_setting)
    commands = _commands_with(one, value)
    if not swap.is_command and commands & _commands_with(other, value):
        return alike >= _NEAR_BY_COMMAND
    if commands and is_plain(value) and one.path == other.path:
        return False  # A file shows different commands on purpose.
    if alike < (_NEAR_IN_CODE if one.is_fenced and other.is_fenced else _NEAR):
        return False
    is_loose = not named and alike < _NEARLY_SAME
    if is_loose and value[0].isalpha() and _adjacent(one, value).isdisjoint(_adjacent(other, value)):
        return False
    return not _differ_in_subject(one, other, by_words=is_number(value) or (is_loose and not swap.is_command))


def is_agent_specific(swap: Swap) -> bool:
    """Return whether one of the values is some agent's own, as `CLAUDE.md` is."""
    return _agents(swap.old) != _agents(swap.new)


def is_record(phrase: Phrase) -> bool:
    """Return whether a statement tells of the past."""
    headings = (*phrase.statement.headings, phrase.statement.lead)
    is_in_record = is_record_file(phrase.path) or any(map(is_record_heading, headings))
    return is_in_record or bool(_PAST.search(phrase.text))


def is_exception(twin: Phrase, value: Keys, file: Iterable[Phrase], *, is_nested: bool) -> bool:
    """Return whether a twin's section keeps the value on purpose.

    A nested file may say so in any section, and may say that it departs from the outer file as a whole.
    """
    for phrase in file:
        is_near = phrase is not twin and phrase.statement.section == twin.statement.section
        departs = (is_nested or is_near) and _DEPARTS.search(phrase.text)
        if departs and (phrase.positions(value) or (is_nested and _OUTER.search(phrase.text))):
            return True
    return False


def are_parallel(one: Phrase, other: Phrase) -> bool:
    """Return whether their headings name two of a kind, as "Mail service" and "Search service" do."""
    first, second = set(one.statement.headings), set(other.statement.headings)
    said = one.terms | other.terms

    def has_own_name(heading: Sequence[str], rival: Sequence[str]) -> bool:
        return any(not word.isdigit() for word in set(heading) - set(rival) - said - LABELS)

    for a, b in product(map(terms, first - second), map(terms, second - first)):
        is_same_kind = a and b and a[-1] == b[-1] and a[-1] in (PARTS | said) - LABELS
        if is_same_kind and has_own_name(a, b) and has_own_name(b, a):
            return True
    return False


def is_one_of_a_series(phrase: Phrase, value: Keys, neighbours: Sequence[Phrase]) -> bool:
    """Return whether a neighbour differs from a row in just this value, which is then what the row is for."""
    start = phrase.positions(value)[0]
    end = start + len(value)
    rest = phrase.keys[:start], phrase.keys[end:]
    others = (other.keys for other in neighbours if other.keys != phrase.keys)
    return len(phrase.keys) - len(value) > 1 and any((keys[:start], keys[end:]) == rest for keys in others)


def _is_bare_command(phrase: Phrase) -> bool:
    """Return whether a statement is a short command and no more, and so does not say what that is for."""
    return len(phrase.keys) <= _SHORT_COMMAND and [phrase.keys] == list(map(phrase.keys_in, phrase.spans))


def _forbids(phrase: Phrase) -> bool:
    return any(map(_FORBIDS.search, (phrase.text, phrase.statement.lead, *phrase.statement.headings[-1:])))


def _commands_with(phrase: Phrase, value: Keys) -> set[Keys]:
    if phrase.statement.kind == "code":
        return set()
    return {command for command in map(phrase.keys_in, phrase.spans) if set(value) < set(command)}


def _adjacent(phrase: Phrase, value: Keys) -> set[tuple[int, str]]:
    """Return the words just before and after a value, each with its offset from the value."""
    places = ((offset, at + offset) for at in phrase.positions(value) for offset in (-1, len(value)))
    return {(offset, phrase.keys[at]) for offset, at in places if 0 <= at < len(phrase.keys)}


def _agents(keys: Keys) -> set[str]:
    return set(re.findall("[a-z]+", " ".join(keys).lower())) & AGENTS


def _differ_in_area(one: Phrase, other: Phrase) -> bool:
    """Return whether the statements are about different areas, such as the frontend and the backend."""
    pairs = zip(_areas_named(one), _areas_named(other), strict=True)
    return any(first and second and first.isdisjoint(second) for first, second in pairs)


def _areas_named(phrase: Phrase) -> Iterator[frozenset[str]]:
    """Yield, for each set of `AREAS`, those that the statement names, or else its headings or its path."""
    texts = (phrase.text, " ".join(phrase.setting), phrase.path)
    words = [re.findall("[a-z0-9]+", text.lower()) for text in texts]
    for areas in AREAS:
        yield next(filter(None, map(areas.intersection, words)), frozenset())


def _differ_in_row(one: Phrase, other: Phrase) -> bool:
    """Return whether both are rows of tables, and their first cells name different things."""
    if not one.statement.kind == other.statement.kind == "row":
        return False
    first, second = (set(map(term, row.keys_in((0, row.text.find(" | "))))) for row in (one, other))
    return not (first <= second or second <= first)


def _differ_in_subject(one: Phrase, other: Phrase, *, by_words: bool) -> bool:
    """Return whether, where one statement names a thing, the other names another."""

    def names_own_thing(phrase: Phrase, words: Iterable[PhraseWord], rival: Phrase) -> bool:
        return any(
            (word.is_value or (by_words and term(word.key) not in GLUE))
            and term(word.key) not in rival.terms
            and not _agents((word.key,))
            and not phrase.is_placeholder(word)
            for word in words
        )

    return any(
        names_own_thing(one, one.words[a:b], other) and names_own_thing(other, other.words[c:d], one)
        for tag, a, b, c, d in one.diff(other)
        if tag == "replace"
    )
