"""The words that a file could be named with, found without the model."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

from total_recall_hook.documents.passages import Passage
from total_recall_hook.documents.vocabulary import AGENT_NAMES, FILLER, HEADS, TECHNOLOGIES, WEAK
from total_recall_hook.documents.words import MAX_PHRASE_WORDS, singular, words

Phrase = tuple[str, ...]

_NAME_WORDS = 4
_LONGEST_HEADING = 500
_LONGEST_WORD = 24
_PLAIN_WORD = re.compile(r"(?:[a-z]{0,3}[A-Z]+[a-z]*[A-Z]*|[a-z]+)(?:\d+[a-z]+|-[A-Za-z]+|\.js|\+\+|#)?")
_NUMBER_OR_FILE = re.compile(r"(?i)^\W*(?:(?:step|phase|part) +)?\d+[.):]?(?:\d[\d.]*)? |\S*\.mdc?\b")
_EXTENSION = re.compile(r"(?<=\w)\.(?:json|py|sh|toml|tsx?|ya?ml)\b")
_CLAUSE_END = re.compile(
    r"[(),;:\u2013\u2014]| -+ | (?:by|covering|for|from|if|including|into|so|that|when|which|whose|with) "
)
_JOINING = frozenset({"and", "of", "or"})
_VERB_FOLLOWS = frozenset({"always", "can", "cannot", "dont", "may", "must", "never", "not", "should", "to"})


def same_word(one: str, other: str) -> bool:
    """So that "logs" adds nothing to "logging", nor "docs" to "documentation", nor "test" to "pytest"."""
    short, long = sorted((_stem(one), _stem(other)), key=len)
    return short[:6] == long[:6] or (len(short) > 2 and (long.startswith(short) or long.endswith(short)))


@lru_cache(4096)
def new_words(phrase: Phrase, name: Phrase) -> Phrase:
    """A technology such as vitest is new to "tests", but "prs" is not new to "pull request"."""
    initials = "".join(word[0] for word in name)
    return tuple(
        word
        for word in phrase
        if word not in (*name, initials, f"{initials}s")
        and (word in TECHNOLOGIES or not any(same_word(word, other) for other in name))
    )


def name_in(heading: str) -> Phrase:
    """What a heading names, without its number, asides and filler. Empty for one like "General rules"."""
    clauses = _CLAUSE_END.split(_EXTENSION.sub("", _NUMBER_OR_FILE.sub(" ", heading[:_LONGEST_HEADING])))
    named = (tuple(dict.fromkeys(filter(_is_telling, words(clause)))) for clause in clauses)
    names = [name for name in named if not AGENT_NAMES.issuperset(map(singular, name))]
    if len(names) > 1 and len(names[0]) == 1:  # "Database: row level security"
        return (names[0] + new_words(names[1], names[0]))[:_NAME_WORDS]
    name = names[0] if names else ()
    return name if len(name) <= MAX_PHRASE_WORDS else name[:_NAME_WORDS]  # Cut short, it may be a fragment.


def as_written(name: Phrase, headings: Iterable[str]) -> str:
    """`name` with the small words that a heading has within it: "single source of truth"."""
    joined: dict[tuple[str, str], str] = {}
    for heading in headings:
        found = words(heading.replace(" & ", " and "))
        joined |= {(a, c): b for a, b, c in zip(found, found[1:], found[2:], strict=False) if b in _JOINING}
    spelled = [word for pair in pairwise((*name, "")) for word in (pair[0], joined.get(pair)) if word]
    return " ".join(spelled if len(spelled) <= MAX_PHRASE_WORDS else name)


def keyphrases(passages: Sequence[Passage]) -> dict[Phrase, set[int]]:
    """Nouns and pairs of nouns, each in its commonest spelling, with the passages that hold it."""
    places: dict[Phrase, set[int]] = {}
    spellings: dict[Phrase, Counter[Phrase]] = {}
    for number, passage in enumerate(passages):
        heading = "" if number and passage.heading == passages[number - 1].heading else passage.heading
        for run in (*_runs(heading.lower(), heading=True), *_runs(passage.text)):
            for phrase in (*zip(run), *pairwise(run)):
                key = tuple(map(singular, phrase))
                if not HEADS.issuperset(key) and len(set(key)) == len(key):
                    places.setdefault(key, set()).add(number)
                    spellings.setdefault(key, Counter())[phrase] += 1
    return {spellings[key].most_common(1)[0][0]: found for key, found in places.items()}


@lru_cache(4096)
def _stem(word: str) -> str:
    return re.sub(r"(?<=\w{3})(ing|ed|e)$", "", singular(word))


def _is_telling(word: str) -> bool:
    return singular(word) not in FILLER and word not in FILLER and not word.isdigit() and len(word) <= 40


def _runs(text: str, *, heading: bool = False) -> Iterator[list[str]]:
    """Stretches of what look like nouns. There is no tagger: a verb shows by its ending or its place."""
    run: list[str] = []
    before = ""
    for token in text.split():
        bare = token.strip("\"'()[].,:;!?*")
        word = "".join(words(bare)) if len(bare) <= _LONGEST_WORD and _PLAIN_WORD.fullmatch(bare) else ""
        verb = before in _VERB_FOLLOWS or word.endswith(("ly", "ed")) or (not before and not heading)
        short = len(word) < 2 or (len(word) == 2 and not bare.isupper())
        noun = word in TECHNOLOGIES or not (verb or short or _is_vague(word))
        if not noun or token[0] in "([":
            yield run
            run = []
        if noun:
            run.append(word)
        if not token[-1].isalnum():
            yield run
            run = []
        before = "" if token[-1] in ".!?" else word or "-"
    yield run


@lru_cache(4096)
def _is_vague(word: str) -> bool:
    plain = re.sub(r"(\w)\1ing$|ing$", r"\1", word)
    return any(form in FILLER or form in WEAK for form in (word, singular(word), plain, f"{plain}e"))
