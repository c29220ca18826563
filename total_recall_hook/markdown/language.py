"""Whether a file's prose is English enough for a model that knows nothing else."""

import re
import unicodedata
from collections import Counter
from functools import lru_cache

from total_recall_hook.markdown.document import Document
from total_recall_hook.text.words import STOP_WORDS

# The commonest words of other languages in Latin script, less those that also turn up in English or code.
_FOREIGN = """
    der das und ist nicht mit für den ein eine werden wird auf oder von im zu bei sind immer keine nur
    le les des est une pour dans pas avec sur du et ou sont toujours jamais un la au
    el los las una para por que con es siempre nunca debe se del y en de
    não uma são ao sempre deve dos da na em il di che gli della sono delle nel
    het een van niet voor zijn altijd nooit och att är inte som på og ikke skal til
    nie jest się dla oraz przez bir ve için ile yang dan untuk dengan tidak harus và của không các
    ja ei aina että az és nem hogy pro je jsou vždy și pentru
"""
_FOREIGN_WORDS = frozenset(_FOREIGN.split())
_ENGLISH_WORDS = STOP_WORDS | {"always", "if", "must", "never", "use", "when", "you"}
_MIN_FOREIGN_WORDS = 4
_MIN_DISTINCT_WORDS = 3
_MAX_REPEATS = 3
"""A word counts this often for each distinct foreign word, so a repeated command is no language."""
_OTHER_SCRIPT_SHARE = 0.1  # Technical prose in any script is full of Latin names.
_ACCENTED_SHARE = 0.03
_TECHNICAL = re.compile(
    r"[!-~]*[A-Za-z0-9][/_\\=@.:][A-Za-z0-9/][!-~]*|[\w./-]+\.[a-z]{1,4}\W?|\W?[\u0391-\u03c9]\W?"
)
"""It matches a path, an address or an identifier that lacks its backticks, or one Greek letter."""


@lru_cache(maxsize=8)
def is_english(document: Document) -> bool:
    prose = (piece.prose for block in document.outline.blocks for piece in block.pieces)
    tokens = [token for text in prose for token in text.split() if not _TECHNICAL.fullmatch(token[:200])]
    letters = Counter(filter(str.isalpha, "".join(tokens)))
    non_ascii = {letter: number for letter, number in letters.items() if not letter.isascii()}
    accented = sum(number for letter, number in non_ascii.items() if "LATIN" in unicodedata.name(letter, ""))
    if sum(non_ascii.values()) - accented > _OTHER_SCRIPT_SHARE * letters.total():
        return False
    plain = [token for token in tokens if re.fullmatch(r"\w[^A-Z]*", token)]  # This drops acronyms.
    words = Counter(map(str.lower, plain))
    english = sum(words[word] for word in _ENGLISH_WORDS)
    foreign_words = words.keys() & _FOREIGN_WORDS
    if accented > _ACCENTED_SHARE * letters.total():
        # A capitalized word with an accent may be a name.
        foreign_words |= {word for word in plain if word.islower() and not word.isascii()}
    if len(foreign_words) < _MIN_DISTINCT_WORDS or all(len(word) <= 2 for word in foreign_words):
        return True  # Two letters may as well be a command, a unit or a locale.
    foreign = sum(min(words[word], _MAX_REPEATS * len(foreign_words)) for word in foreign_words)
    return foreign < max(_MIN_FOREIGN_WORDS, english / 2)


def may_be_english(text: str) -> bool:
    """Return False if a short text is in another script, or has signs of another language only."""
    letters = [letter for letter in text if letter.isalpha() and not letter.isascii()]
    if any("LATIN" not in unicodedata.name(letter, "") for letter in letters):
        return False
    words = set(re.findall(r"\w+", text.lower()))
    return not (letters or words & _FOREIGN_WORDS) or any(len(word) > 2 for word in words & _ENGLISH_WORDS)
