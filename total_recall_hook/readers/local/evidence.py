"""The words that a file could be named with, and the features of each."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate, pairwise, takewhile

import numpy as np
from numpy.typing import NDArray

from total_recall_hook.embedding.embedder import unit
from total_recall_hook.readers.local.embedded_file import EmbeddedFile
from total_recall_hook.readers.local.features import Features
from total_recall_hook.readers.local.keyphrases import (
    NAME_WORDS,
    Phrase,
    clauses,
    described,
    description_clauses,
    distinct,
    is_filler,
    name_heading,
    noun_runs,
    root,
    subject_clauses,
)
from total_recall_hook.readers.local.space import TOPICS
from total_recall_hook.text.plurals import is_ordinary
from total_recall_hook.text.vocabulary import (
    ACTIVITIES,
    AGENT_NAMES,
    HEADS,
    LANGUAGES,
    TECHNOLOGIES,
    WEAK,
)
from total_recall_hook.text.words import singular

# Each source gives at most this many candidates.
_FROM_AUTHOR = 8
_FROM_PROSE = 8
_FROM_OPENING = 3
_FROM_TECHNOLOGIES = 3
_FROM_TOPICS = 2

_OPENING_CHARACTERS = 250
_SCOPE_KEYS = ("paths", "globs", "applyto", "filematchpattern")
_TOKEN = re.compile(r"[a-z][a-z0-9]*(?:\+\+|#)?")


class _WordCounter:
    """Counts how often a text has a word, in any of its forms."""

    def __init__(self, *texts: str) -> None:
        text = re.sub(r"\bgo\b", "", " ".join(texts))  # In lower case it is the verb, not the language.
        self._tokens = Counter(_TOKEN.findall(text.lower().replace(".js", "js")))
        self._roots = Counter[str]()
        for token, number in self._tokens.items():
            self._roots[root(token)] += number

    def __call__(self, word: str) -> int:
        if word in TECHNOLOGIES:
            return self._tokens[word]
        return min(self._roots[root(part)] for part in word.split("-"))

    def technologies(self) -> list[str]:
        return [token for token, _ in self._tokens.most_common() if token in TECHNOLOGIES]


def _leading_clauses(found: list[Phrase]) -> list[Phrase]:
    """Return the first clauses that fit in a name. A description may go on to list much more."""
    sizes = accumulate(map(len, found))
    return [clause for clause, size in zip(found, sizes, strict=True) if size <= NAME_WORDS] or found[:1]


class NameEvidence:
    """The candidate words for a file's name, and the evidence for each.

    The methods from `form` to `meaning` return features for each of `words`. The fitted weights are keyed by
    the names of those methods and of their features, so renaming one needs a new fit.
    """

    def __init__(self, file: EmbeddedFile) -> None:
        document = file.document
        self._file = file
        self._title = name_heading(document)
        self._description = described(document)
        summary = description_clauses(self._description)
        # As a last resort, two filler words such as "Project overview" make a name.
        plain = [clause for clause in clauses(self._title) if len(clause) > 1 or not is_filler(clause[0])]
        self._author_clauses = subject_clauses(self._title) or _leading_clauses(summary) or plain
        self.named = distinct(word for clause in self._author_clauses for word in clause)[:_FROM_AUTHOR]
        """The words of the author's own name for the file: its title, or else its description."""
        self._description_words = distinct(word for clause in summary for word in clause)[:_FROM_AUTHOR]
        self._subject_words = [word for word in self.named if not is_filler(word)]
        headings = document.outline.headings[1:] if self._title else document.outline.headings
        self._headings = [block.text for block in headings]
        self._prose = [passage.text for passage in file.passages]
        self._opening = " ".join(self._prose[:3])[:_OPENING_CHARACTERS]
        self._opening_nouns = distinct(word for run in noun_runs(self._opening) for word in run)[
            :_FROM_OPENING
        ]
        self._scope = " ".join(str(document.outline.front_matter.fields.get(key, "")) for key in _SCOPE_KEYS)
        code = (block for block in document.outline.blocks if block.kind == "code")
        self._code = [document.lines[block.start - 1 : block.end] for block in code]
        self._count_in_file = _WordCounter(document.text)
        self._noun_runs = [[*noun_runs(text, heading=True)] for text in self._headings]
        self._noun_runs += [[*noun_runs(text)] for text in self._prose]
        self._centre = unit(file.vectors.mean(0))
        fits = zip(TOPICS, (file.space.topics @ self._centre).tolist(), strict=True)
        self._topics = sorted(fits, key=lambda topic: -topic[1])[:_FROM_TOPICS]
        self.topical = [word for name, _ in self._topics for word in name.split()]
        """The words of the common topics that are nearest in meaning."""

    @cached_property
    def words(self) -> Phrase:
        """The candidates, the author's own first. A text with no word of its own has none."""
        spread = Counter(w for runs in self._noun_runs for w in dict.fromkeys(w for run in runs for w in run))
        nouns = distinct(word for word, _ in spread.most_common(5 * _FROM_PROSE))
        frequent = sorted(nouns, key=lambda word: -self._count_in_file(word))[:_FROM_PROSE]
        scoped, written = self._languages
        languages = [name for name, _ in (scoped + scoped + written).most_common() if name in TECHNOLOGIES]
        tools = self._count_in_file.technologies()[:_FROM_TECHNOLOGIES] + languages[:1]
        found = (singular(w) if singular(w) in self.topical else w for w in (*frequent, *self._opening_nouns))
        own = [*self.named, *self._description_words, *found, *tools]
        return distinct((*own, *self.topical)) if own else ()

    def authors_order(self, chosen: set[str]) -> list[str]:
        """Order the author's chosen words: "E2E tests (Playwright)" is "playwright e2e tests"."""
        name = [word for word in self.named if word in chosen]
        first = [word for word in name if word in self._author_clauses[0]]
        later = name[len(first) :]
        tools = [*takewhile(TECHNOLOGIES.__contains__, later)] if TECHNOLOGIES.isdisjoint(first) else []
        others = later[len(tools) :]
        leads = len(first) == 1 and singular(first[0]) in ACTIVITIES
        ended = bool(others) and singular(others[-1]) in ACTIVITIES
        return tools + (others + first if leads and not ended else first + others)

    def follows(self, word: str, before: str) -> int:
        """Return how often the file has `word` right after `before`, as a pair of nouns."""
        return self._pairs[root(before), root(word)]

    def form(self) -> list[Features]:
        return [
            {
                "filler": is_filler(word),
                "vague": singular(word) in WEAK,
                "head": singular(word) in HEADS,
                "agent": singular(word) in AGENT_NAMES,
                "technology": word in TECHNOLOGIES,
                "language": word in LANGUAGES.values(),
                "gerund": word.endswith("ing"),
                "plural": word.endswith("s"),
                "short": len(word) < 3,
                "unusual": not is_ordinary(word) and word not in TECHNOLOGIES,
                "compound": "-" in word,
                "length": len(word) / 10,
                "abstract": singular(word).endswith(("tion", "ment")),
                "participle": word.endswith(("ed", "ly")),
            }
            for word in self.words
        ]

    def title(self) -> list[Features]:
        named, subject_words = self.named, self._subject_words
        given = self._vectors[-1] * bool(subject_words)
        return [
            {
                "named": word in named,
                "first clause": word in named and word in self._author_clauses[0],
                "last": word in subject_words[-1:],
                "position": math.log1p(named.index(word)) if word in named else 0,
                "room": 1 / (1 + len(subject_words)),
                "nameless": not subject_words,
                "untitled": not self._title,
                "has technology": not TECHNOLOGIES.isdisjoint(named),
                "has head": not subject_words or singular(subject_words[-1]) in HEADS,
                "beside": math.log1p(
                    sum(self.follows(word, w) + self.follows(w, word) for w in subject_words)
                ),
                "aside": word in named
                and word not in self._author_clauses[0]
                and len(self._author_clauses[0]) > 1,
                "near": vector @ given,
                "apt": given @ self._centre,
            }
            for word, vector in zip(self.words, self._vectors[:-1], strict=True)
        ]

    def opening(self) -> list[Features]:
        description, opening = _WordCounter(self._description), _WordCounter(self._opening)
        return [
            {
                "has description": bool(self._description),
                "described": description(word) > 0,
                "early": 1 / (1 + self._description_words.index(word))
                if word in self._description_words
                else 0,
                "mentions": math.log1p(opening(word)),
                "first": word in self._opening_nouns,
            }
            for word in self.words
        ]

    def headings(self) -> list[Features]:
        counts = [_WordCounter(text) for text in self._headings]
        places = ([count(word) > 0 for count in counts] or [False] for word in self.words)
        return [{"mentions": math.log1p(sum(p)), "spread": sum(p) / len(p), "first": p[0]} for p in places]

    def prose(self) -> list[Features]:
        prose, counts = _WordCounter(*self._prose), [_WordCounter(text) for text in self._prose]
        proper = _WordCounter(*re.findall(r"(?<=[a-z,] )[a-z]?[A-Z][\w.+#]*", "\n".join(self._prose)))
        most = max(1, *map(prose, self.words))
        return [
            {
                "present": prose(word) > 0,
                "mentions": prose(word) / most,
                "spread": sum(count(word) > 0 for count in counts) / len(counts),
                "capitals": proper(word) / (1 + prose(word)),
            }
            for word in self.words
        ]

    def code(self) -> list[Features]:
        document, (scoped, written) = self._file.document, self._languages
        code = _WordCounter(*map(" ".join, self._code), *re.findall(r"`([^`\n]+)`", document.text))
        scope, tool = _WordCounter(self._scope), self._count_in_file.technologies()[:1]
        return [
            {
                "in scope": scope(word) > 0,
                "scope language": scoped[word] / max(1, scoped.total()),
                "code language": written[word] / (1 + written.total()),
                "mentions": math.log1p(code(word)) / math.log(2 + len(document.lines)),
                "main tool": word in tool,
            }
            for word in self.words
        ]

    def meaning(self) -> list[Features]:
        vectors = self._vectors[:-1]
        near = vectors @ self._centre
        topical = {root(word): fit for name, fit in reversed(self._topics) for word in name.split()}
        return [
            {
                "near": cosine,
                "behind": cosine - near.max(),
                "topic like": (self._file.space.topics @ vector).max(),
                "topic": topical.get(root(word), 0),
            }
            for word, vector, cosine in zip(self.words, vectors, near, strict=True)
        ]

    @cached_property
    def _vectors(self) -> NDArray[np.float32]:
        """The vector of each word, and then that of the author's name for the file."""
        return self._file.space.embed([*self.words, " ".join(self._subject_words) or self.words[0]])

    @cached_property
    def _pairs(self) -> Counter[tuple[str, str]]:
        runs: list[Sequence[str]] = [
            *clauses(self._description),
            *(r for runs in self._noun_runs for r in runs),
        ]
        return Counter(pair for run in runs for pair in pairwise(map(root, run)))

    @cached_property
    def _languages(self) -> tuple[Counter[str], Counter[str]]:
        """The languages of the rule's scope, and those of its code blocks and the files it names."""
        scoped = re.findall(r"(?<=[.{,])[a-z]+\b(?![./])", self._scope)
        named = re.findall(r"\w\.([a-z]+)\b", self._file.document.text)
        tags = [LANGUAGES.get(tag, tag) for lines in self._code for tag in _TOKEN.findall(lines[0])[:1]]
        return _count_languages(scoped), _count_languages(named) + Counter(tags)


def _count_languages(extensions: Sequence[str]) -> Counter[str]:
    return Counter(LANGUAGES[extension] for extension in extensions if extension in LANGUAGES)
