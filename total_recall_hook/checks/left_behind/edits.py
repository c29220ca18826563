"""The statements in which a change put one value in place of another."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from total_recall_hook.checks.left_behind.phrases import (
    Keys,
    Phrase,
    PhraseWord,
    is_number,
    is_plain,
)
from total_recall_hook.checks.left_behind.vocabulary import LAUNCHERS, NEGATIONS, STANCES
from total_recall_hook.text.words import similarity

_MOVED = 0.75
"""How similar a statement's new form has to be, if it is in another part of the file."""
_MOST_PAIRS = 250_000
"""In a change with more pairs of statements, each may be sought only near where it was."""
_LONGEST_VALUE = 5
_WARNS = re.compile(
    r"(?i)\u274c|n['\u2019]ts?\b|\b(?:not?\b|never|avoid|anti|bad|wrong|forbid|prohibit|pitfall|mistake)"
)


class Swap(NamedTuple):
    """A value and the one that took its place, each as keys and as written."""

    old: Keys
    new: Keys
    old_text: str
    new_text: str
    is_command: bool = False
    """Whether the value is a whole command, which gained or lost a part."""
    is_statement: bool = False
    """Whether the keys are the whole statement, and the texts a part of it. Only a copy is then its twin."""


class StatementEdit(NamedTuple):
    old: Phrase
    new: Phrase
    swaps: Sequence[Swap]


class Revision(NamedTuple):
    """A file, or a part of one, before and after a change."""

    before: Sequence[Phrase]
    after: Sequence[Phrase]


def find_edits(revision: Revision, may_cut_short: Callable[[], bool]) -> Iterator[StatementEdit]:
    """Yield the edits to a file that swap a value. A word that stays in its paragraph has merely moved.

    `may_cut_short` is called only if there are too many statements to compare them all quickly.
    """
    pairs = _pairs(_hunks(revision), may_cut_short)
    before, after = _paragraphs(revision.before, pairs), _paragraphs(revision.after, pairs.values())
    for old, new in pairs.items():
        was = Counter(old.keys) if old.is_fenced else before[old.statement.block]
        now = Counter(new.keys) if new.is_fenced else after[new.statement.block]
        lost, gained = was - now, now - was
        swaps = (
            list(_reversed(old, new))
            or list(_replaced(old, new, lost, gained))
            or list(_extended(old, new))
            or list(_relisted(old, new, lost, gained))
        )
        if swaps:
            yield StatementEdit(old, new, swaps)


def _hunks(revision: Revision) -> list[Revision]:
    """Return the parts of a file that differ. Statements that read alike are told apart by their headings."""
    before, after = revision
    counts = Counter(phrase.text for phrase in before) | Counter(phrase.text for phrase in after)

    def identity(phrase: Phrase) -> tuple[str, ...]:
        return (phrase.text, *phrase.statement.headings) if counts[phrase.text] > 1 else (phrase.text,)

    opcodes = SequenceMatcher(None, list(map(identity, before)), list(map(identity, after))).get_opcodes()
    return [Revision(before[a:b], after[c:d]) for tag, a, b, c, d in opcodes if tag != "equal"]


def _pairs(hunks: Sequence[Revision], may_cut_short: Callable[[], bool]) -> dict[Phrase, Phrase]:
    """Map each statement that is gone to the one that it became."""
    moved = {p.text for hunk in hunks for p in hunk.before} & {p.text for hunk in hunks for p in hunk.after}
    removed = [(phrase, hunk) for hunk in hunks for phrase in hunk.before if phrase.text not in moved]
    added = [(phrase, hunk) for hunk in hunks for phrase in hunk.after if phrase.text not in moved]
    reach = len(added)
    if len(removed) * len(added) > _MOST_PAIRS and may_cut_short():
        reach = max(_MOST_PAIRS // len(removed) // 2, 2)
    scored = []
    for position, (old, hunk) in enumerate(removed):
        middle = position * len(added) // len(removed)
        for new, new_hunk in added[max(middle - reach, 0) : middle + reach]:
            score = (similarity(old.terms, new.terms) + similarity(old.frame, new.frame)) / 2
            if score >= (_least_similarity(len(hunk.after)) if hunk is new_hunk else _MOVED):
                scored.append((score, old, new))
    pairs, taken = {}, set()
    for _, old, new in sorted(scored, key=lambda pair: -pair[0]):
        if old not in pairs and new not in taken:
            pairs[old] = new
            taken.add(new)
    return pairs


def _least_similarity(rivals: int) -> float:
    """Return how similar a statement's new form has to be, among so many that took its place."""
    if rivals == 1:
        return 0.35
    return 0.5 if rivals <= 10 else 0.6


def _paragraphs(phrases: Sequence[Phrase], wanted: Iterable[Phrase]) -> dict[int, Counter[str]]:
    """Count the words of the paragraphs that hold the `wanted` phrases, by each paragraph's first line."""
    counts = {phrase.statement.block: Counter[str]() for phrase in wanted}
    for phrase in phrases:
        if phrase.statement.block in counts:
            counts[phrase.statement.block].update(phrase.keys)
    return counts


def _reversed(old: Phrase, new: Phrase) -> Iterator[Swap]:
    """Yield a swap if the instruction is the same but for its sense, as when "always" became "never"."""
    was, now = [key.lower() for key in old.keys], [key.lower() for key in new.keys]
    if sum(key in NEGATIONS for key in was + now) != 1:
        return
    rest = [key for key in was if key not in STANCES]
    if old.is_fenced or not rest or rest != [key for key in now if key not in STANCES]:
        return
    if any(_WARNS.search(" ".join((p.statement.lead, *p.statement.headings[-1:]))) for p in (old, new)):
        return  # In a list of things to avoid, both forms forbid.
    first_change = next((at for at, (a, b) in enumerate(zip(was, now, strict=False)) if a != b), len(rest))
    start = max(first_change - 1, 0)
    old_text, new_text = old.quote(old.words[start:]), new.quote(new.words[start:])
    yield Swap(old.keys, new.keys, old_text, new_text, is_statement=True)


def _replaced(old: Phrase, new: Phrase, lost: Collection[str], gained: Collection[str]) -> Iterator[Swap]:
    """Yield a swap for each value that stands where another did."""
    for tag, a, b, c, d in old.diff(new):
        before, after = _values(old, old.words[a:b], lost), _values(new, new.words[c:d], gained)
        if tag == "replace" and len(before) == len(after):
            for was, now in zip(before, after, strict=True):
                swap = Swap(_keys(was), _keys(now), old.quote(was), new.quote(now))
                if not _are_alternatives(swap.old, swap.new) or new.is_placeholder(now[0]):
                    continue
                if old.statement.kind == "code" and (is_plain(swap.old) or is_plain(swap.new)):
                    continue  # It is a keyword or a local name in a sample.
                if old.is_code(was[0].start) and not new.is_code(now[0].start) and is_plain(swap.new):
                    continue  # Prose took the place of code.
                yield swap


def _are_alternatives(old: Keys, new: Keys) -> bool:
    """Return whether two values are of one kind, and neither is the other's plural, longer path or file."""
    short, long = sorted((" ".join(old), " ".join(new)), key=len)
    is_same_word = long.isalpha() and long.lower() in (short.lower(), f"{short.lower()}s")
    is_respelled = is_same_word or long.endswith(f"/{short}")
    is_within = short.endswith("/") and long.startswith(short) and "." in long.rpartition("/")[2]
    is_too_long = max(len(old), len(new)) > _LONGEST_VALUE
    return is_number(old) == is_number(new) and not (is_respelled or is_within or is_too_long)


def _values(phrase: Phrase, words: Sequence[PhraseWord], wanted: Collection[str]) -> list[list[PhraseWord]]:
    """Return the `wanted` values among some words. Words that only a space divides are one value."""
    values: list[list[PhraseWord]] = []
    for word in words:
        if word.is_value and word.key in wanted:
            if values and phrase.text[values[-1][-1].end : word.start] == " ":
                values[-1].append(word)
            else:
                values.append([word])
    return values


def _extended(old: Phrase, new: Phrase) -> Iterator[Swap]:
    """Yield a swap for each command that gained or lost an option, or the program that runs it."""
    if len(old.spans) != len(new.spans) or old.statement.kind == "code":
        return
    for before, after in zip(old.spans, new.spans, strict=True):
        was, now = old.keys_in(before), new.keys_in(after)
        short, long = sorted((was, now), key=len)
        is_synopsis = any(new.text.count(mark, *after) > old.text.count(mark, *before) for mark in "<[")
        if short and set(short) < set(long) and not is_synopsis:
            extra = next(key for key in long if key not in short)
            if extra.startswith("-") or extra in LAUNCHERS:
                yield Swap(was, now, old.text[slice(*before)], new.text[slice(*after)], is_command=True)


def _relisted(old: Phrase, new: Phrase, lost: Collection[str], gained: Collection[str]) -> Iterator[Swap]:
    """Yield a swap for each value that a series lost or gained."""
    if old.statement.kind == "code":
        return
    for tag, a, b, c, d in old.diff(new):
        if tag == "delete" and old.keys[a] in lost and old.is_listed(a, b):
            yield Swap(old.keys, new.keys, old.quote(old.words[a:b]), "", is_statement=True)
        elif tag == "insert" and new.keys[c] in gained and new.is_listed(c, d):
            yield Swap(old.keys, new.keys, "", new.quote(new.words[c:d]), is_statement=True)


def _keys(words: Sequence[PhraseWord]) -> Keys:
    return tuple(word.key for word in words)
