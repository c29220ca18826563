"""Split text into words, and compare them without regard to case, plurals and stop words."""

import re
import unicodedata
from collections.abc import Set as AbstractSet
from functools import lru_cache

# This is the Total Recall plugin's list, so that both tools index the same words.
_STOP_WORDS = """
    a about above after against all an and any are as at be because been before being below between both
    but by can could did do does during each either every few for from had has have in into is it its just
    may might more most neither no nor not of off on only or other out over own same shall should so some
    such than that the these this those through to too under until very was were while will with would yet
"""
STOP_WORDS = frozenset(_STOP_WORDS.split())
MAX_PHRASE_WORDS = 6

NOT_PLURALS = frozenset(
    {"alias", "bias", "canvas", "cors", "devops", "https", "jenkins", "kubernetes", "macos", "mkdocs"}
    | {"news", "pandas", "postgres", "rails", "series", "windows"}
)
_ENDS_IN_E = ("cache", "cookie", "movie", "niche")
_WORD = re.compile(r"\w+(?:-\w+)*(?:\+\+|#(?!\w))?")
_DROPPED = re.compile(r"'(?:s\b)?|\u2019(?:s\b)?|\.(?<=\w\.)(?=js\b)")
"""It matches apostrophes, the possessive s, and the dot in a name such as "Node.js"."""
_NORMALIZED_AT_ONCE = re.compile(r".?[^\0-\x7f]{1,1000}", re.DOTALL)
"""Text is normalized in pieces, because that takes quadratic time on combining marks."""
_EMOJI = re.compile("[0-9#*]\ufe0f?\u20e3|\u2139")
"""These emoji would pass for a digit or a letter: keycaps, and the information sign."""
# Unicode lists these as ignorable, although their category is that of a letter or a mark.
_INVISIBLE = re.compile(
    "[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u3164\ufe00-\ufe0f\uffa0\U000e0100-\U000e01ef]"
)


def words(text: str) -> list[str]:
    """Return lower-case words with only inner hyphens: "Node.js's C++ API" gives nodejs, c++ and api."""
    return split_words(text if text.isascii() else _visible(text))


def _visible(text: str) -> str:
    """Remove emoji and invisible characters. A soft hyphen or a joiner does not split its word."""
    kept = [" "]
    for character in _INVISIBLE.sub("", _EMOJI.sub(" ", text).replace("\u200b", " ")):
        category = unicodedata.category(character)
        if category in ("Sk", "So"):  # NFKC would turn these into loose marks or letters.
            kept.append(" ")
            continue
        is_stray_mark = category[0] == "M" and unicodedata.category(kept[-1])[0] not in "LM"
        if category not in ("Cf", "Me") and not is_stray_mark:
            kept.append(character)
    return "".join(kept)


def split_words(text: str) -> list[str]:
    """Split a text as `words` does, but without removing emoji and invisible characters first."""
    marks = ""
    if not text.isascii():
        text = _NORMALIZED_AT_ONCE.sub(lambda run: unicodedata.normalize("NFKC", run[0]), text)
        marks = "".join(c for c in sorted(set(text.lower())) if unicodedata.category(c).startswith("M"))
    text = _DROPPED.sub("", text.lower()).replace("_", " ")
    if marks:  # Vowel signs, as in Hindi or Thai, belong to their word although `\w` leaves them out.
        return re.findall(_WORD.pattern.replace(r"\w", rf"[\w{marks}]"), text)
    return _WORD.findall(text)


@lru_cache(maxsize=20_000)
def singular(word: str) -> str:
    """Guess the singular, for comparing words. It may not be a word, so show `plurals.headword` instead."""
    if word == "apis":
        return "api"
    if len(word) < 4 or word[-1] != "s" or word[-2] in "ijsu" or word in NOT_PLURALS:
        return word
    if word[:-1].endswith(_ENDS_IN_E):
        return word[:-1]
    if word.endswith("ies") and len(word) > 4:
        return word[:-3] + "y"
    if word.endswith(("sses", "shes", "ches", "xes", "statuses", "aliases")):
        return word[:-2]
    return word[:-1]


@lru_cache(maxsize=20_000)
def terms(text: str) -> tuple[str, ...]:
    """Return the distinct words of a phrase in order, in the singular and without stop words."""
    return tuple(dict.fromkeys(singular(word) for word in words(text) if word not in STOP_WORDS))


def similarity(one: AbstractSet[str], other: AbstractSet[str]) -> float:
    """Return the Dice coefficient of two sets of terms."""
    return 2 * len(one & other) / (len(one) + len(other) or 1)
