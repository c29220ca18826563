"""Words as triggers compare them: case, plurals and stop words aside."""

import re
import unicodedata
from functools import lru_cache

# The Total Recall plugin's list, so that both tools index the same words.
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
_UNSPOKEN = re.compile(r"'(?:s\b)?|\u2019(?:s\b)?|\.(?<=\w\.)(?=js\b)")
_NORMALIZED_AT_ONCE = re.compile(r".?[^\0-\x7f]{1,1000}", re.DOTALL)
"""Normalizing takes quadratic time on a run of combining marks."""
_EMOJI = re.compile("[0-9#*]\ufe0f?\u20e3|\u2139")
"""Those that pass for a digit or a letter: a keycap, and the sign for information."""
# What Unicode lists as ignorable, although its category is that of a letter or a mark.
_BLANK = re.compile(
    "[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u3164\ufe00-\ufe0f\uffa0\U000e0100-\U000e01ef]"
)


def words(text: str) -> list[str]:
    """Lower-case words with no punctuation but inner hyphens: "Node.js's C++ API" is nodejs, c++, api."""
    return split_words(text if text.isascii() else _visible(text))


def _visible(text: str) -> str:
    """Without emoji and what cannot be seen. A soft hyphen or a joiner leaves its word whole."""
    kept = [" "]
    for character in _BLANK.sub("", _EMOJI.sub(" ", text).replace("\u200b", " ")):
        category = unicodedata.category(character)
        if category in ("Sk", "So"):  # NFKC would turn these into loose marks or letters.
            kept.append(" ")
        elif category not in ("Cf", "Me") and (
            category[0] != "M" or unicodedata.category(kept[-1])[0] in "LM"
        ):
            kept.append(character)
    return "".join(kept)


def split_words(text: str) -> list[str]:
    """As `words`, for text that is taken as it is."""
    is_ascii = text.isascii()
    if not is_ascii:
        text = _NORMALIZED_AT_ONCE.sub(lambda run: unicodedata.normalize("NFKC", run[0]), text)
    text = _UNSPOKEN.sub("", text.lower()).replace("_", " ")
    marks = () if is_ascii else {mark for mark in set(text) if unicodedata.category(mark).startswith("M")}
    if marks:  # Vowel signs, as in Hindi or Thai, belong to their word although `\w` leaves them out.
        return re.findall(_WORD.pattern.replace(r"\w", rf"[\w{''.join(sorted(marks))}]"), text)
    return _WORD.findall(text)


@lru_cache(maxsize=20_000)
def singular(word: str) -> str:
    """A guess, to compare words by. It may be no word, so show `plurals.headword` instead."""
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
    """The distinct key terms of a phrase, in order."""
    return tuple(dict.fromkeys(singular(word) for word in words(text) if word not in STOP_WORDS))
