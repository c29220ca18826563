"""Find the names and nouns in a text, without the model."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache

from total_recall_hook.markdown.document import Document
from total_recall_hook.markdown.passages import title
from total_recall_hook.text.vocabulary import (
    AGENT_NAMES,
    EMPTY,
    FILLER,
    FOREIGN_EMPTY,
    LANGUAGES,
    PLAIN_NOUNS,
    TECHNOLOGIES,
    WEAK,
)
from total_recall_hook.text.words import MAX_PHRASE_WORDS, singular, words

Phrase = tuple[str, ...]

NAME_WORDS = 4
_LONGEST_HEADING = 500
_LONGEST_NOUN, _LONGEST_WORD = 24, 40
_ROOT_LETTERS = 6
_PLAIN_WORD = re.compile(r"(?:[a-z]{0,3}[A-Z]+[a-z]*[A-Z]*|[a-z]+)(?:\d+[a-z]+|-[A-Za-z]+|\.js|\+\+|#)?")
_NUMBER_OR_FILE = re.compile(
    r"(?i)^\W*(?:(?:step|phase|part) +)?\d+[.):]?(?:\d[\d.]*)? |\S*\.mdc?\b|\([^\s()]*/[^\s()]*\)"
)
_EXTENSION = re.compile(r"(?<=\w)\.(?:json|py|sh|toml|tsx?|ya?ml)\b")
_CLAUSE_END = re.compile(
    r"[(),;:\u2013\u2014\u3001\u3002]| -+ "
    r"| (?:by|covering|for|from|if|including|into|so|that|when|which|whose|with) "
)
_PREPOSITION = re.compile(r"(?i) (?:after|against|at|before|in|on|to) ")
_TWO_LETTERS = re.compile(r"\b([A-Z])/([A-Z])\b")
_NO_SUBJECT = re.compile(
    r"(?<= )(?:d[aeiu]|d[ao]s|de[lrs]|die|el|il|l[ae]|l[aeo]s|e|et|für|para|pour|und|y)(?= )"
    r"|(?<=\S) Steering(?: Document)?$"
    r"|(?<=\w)(?:ルール|ガイドライン|ガイド|規約|規則|規範|约定|规则|规范|指南)\b"
)
"""It matches small words of other languages, and the endings that mark a title as a rule's."""
_EMPTY_GERUNDS = frozenset({"doing", "having", "working"})
_VERB_FOLLOWS = frozenset({"always", "can", "cannot", "dont", "may", "must", "never", "not", "should", "to"})


@lru_cache(20_000)
def root(word: str) -> str:
    """Return the stem that "logs" and "logging", or "config" and "configuration", have in common."""
    if word in TECHNOLOGIES or "-" in word or not word.isascii():
        return singular(word)
    stem = re.sub(r"(?<=\w{3})(ing|ed|e)$", "", singular(word))
    return re.sub(r"(\w)\1$", r"\1", stem[:_ROOT_LETTERS]).replace("docume", "doc")


def distinct(found: Iterable[str]) -> Phrase:
    """Keep the first form of each word. "docker" adds nothing to "docker-only", nor "ts" to "typescript"."""
    kept = []
    seen: set[str] = set()
    for word in found:
        roots = {root(LANGUAGES.get(part, part)) for part in word.split("-")}
        if not roots <= seen:
            kept.append(word)
            seen |= roots
    return tuple(kept)


def is_filler(word: str) -> bool:
    return word in FILLER or singular(word) in FILLER


def name_heading(document: Document) -> str:
    """Return the title or, if that names nothing and has only one chapter, that chapter's heading.

    A file that does not open with a title goes by the `name` in its front matter, as most subagents do.
    """
    own, outline = title(document), document.outline
    name = outline.front_matter.text("name")[:_LONGEST_HEADING].replace("-", " ")
    first = next((block for block in outline.blocks if block.kind != "html"), None)
    if name_in(name) and not (name_in(own) and first is outline.headings[0]):
        return name
    if not own or name_in(own):
        return own
    chapter, *others = outline.headings[1:] or outline.headings
    is_only_chapter = all(other.level > chapter.level for other in others)
    return chapter.text if is_only_chapter and name_in(chapter.text) else own


def described(document: Document) -> str:
    """Return the front matter's title and name, and the first sentence of its description."""
    fields = (document.outline.front_matter.text(key)[:200] for key in ("title", "name", "description"))
    return ": ".join(re.sub(r"\. .*", "", text) for text in fields if text)


def clauses(heading: str) -> list[Phrase]:
    """Return the runs of words between a heading's punctuation, without its number and empty words."""
    text = _EXTENSION.sub("", _NUMBER_OR_FILE.sub(" ", heading[:_LONGEST_HEADING]))
    text = _NO_SUBJECT.sub("", _TWO_LETTERS.sub(r"\1\2", text))
    text = re.sub("[\uff01-\uff5e]", lambda wide: unicodedata.normalize("NFKC", wide[0]), text)
    found = (tuple(filter(_says_something, words(piece))) for piece in _CLAUSE_END.split(text))
    return [clause for clause in found if clause]


def subject_clauses(heading: str) -> list[Phrase]:
    """Return the clauses that name a subject, and not just filler or the agent that reads them."""
    return [c for c in clauses(heading) if not all(is_filler(w) or singular(w) in AGENT_NAMES for w in c)]


def description_clauses(description: str) -> list[Phrase]:
    """Return the clauses of a description without its verbs, which name nothing."""
    verbs = (WEAK - PLAIN_NOUNS) | _EMPTY_GERUNDS
    found = (tuple(w for w in clause if singular(w) not in verbs) for clause in subject_clauses(description))
    return [clause for clause in found if clause]


def name_in(heading: str) -> Phrase:
    """Return what a heading names, without its asides. "General rules" names nothing."""
    names = [tuple(dict.fromkeys(clause[::-1]))[::-1] for clause in subject_clauses(heading)]
    if len(names) > 1 and len(names[0]) == 1:  # An example is "Database: row level security".
        return distinct(names[0] + names[1])[:NAME_WORDS]
    name = names[0] if names else ()
    preposition = _PREPOSITION.search(heading[:_LONGEST_HEADING])
    if len(name) > NAME_WORDS and preposition:
        opening = name_in(heading[: preposition.start()])
        if len(opening) > 1:
            name = opening
    return name if len(name) <= MAX_PHRASE_WORDS else name[:NAME_WORDS]  # Cut short, it may be a fragment.


def as_written(heading: str) -> str:
    """Return what a heading names, with the small words within it: "single source of truth"."""
    name, found = name_in(heading), words(heading[:_LONGEST_HEADING].replace(" & ", " and "))
    if name and name[0] in found and name[-1] in found:
        span = found[found.index(name[0]) : found.index(name[-1]) + 1]
        if len(span) <= MAX_PHRASE_WORDS and tuple(filter(_says_something, span)) == name:
            return " ".join(span)
    return " ".join(name)


def _says_something(word: str) -> bool:
    empty = word in EMPTY or singular(word) in EMPTY or word in FOREIGN_EMPTY
    return not empty and not word.isdigit() and len(word) <= _LONGEST_WORD


def noun_runs(text: str, *, heading: bool = False) -> Iterator[list[str]]:
    """Yield the runs of words that look like nouns. Verbs are told by their ending or their position."""
    run: list[str] = []
    before = ""
    for token in text.split():
        word, is_name, may_be_noun = _classify(token.strip("\"'()[].,:;!?*"))
        noun = is_name or (may_be_noun and before not in _VERB_FOLLOWS and (before or heading))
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


@lru_cache(20_000)
def _classify(bare: str) -> tuple[str, bool, bool]:
    """Return a token's word, whether it is always a noun, and whether it is one where no verb is due."""
    word = "".join(words(bare)) if len(bare) <= _LONGEST_NOUN and _PLAIN_WORD.fullmatch(bare) else ""
    short = len(word) < 2 or (len(word) == 2 and not bare.isupper())
    return (
        word,
        word in TECHNOLOGIES and bare != "go",
        not (short or word.endswith(("ly", "ed")) or is_vague(word)),
    )


@lru_cache(4096)
def is_vague(word: str) -> bool:
    plain = re.sub(r"(\w)\1ing$|ing$", r"\1", word)
    return any(form in FILLER or form in WEAK for form in (word, singular(word), plain, f"{plain}e"))
