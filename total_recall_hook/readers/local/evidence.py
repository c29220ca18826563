"""The words that a file could be named with, and the features of each."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import accumulate, chain, pairwise, takewhile

import numpy as np

from total_recall_hook.embedding.embedder import Vectors
from total_recall_hook.readers.local.fit import Features
from total_recall_hook.readers.local.keyphrases import (
    NAME_WORDS,
    Phrase,
    clauses,
    described,
    description_clauses,
    distinct,
    is_filler,
    name_heading,
    name_in,
    noun_runs,
    root,
    subject_clauses,
)
from total_recall_hook.readers.local.kinds import NAMEABLE_KINDS, ClassifiedFile
from total_recall_hook.text.plurals import is_ordinary
from total_recall_hook.text.vocabulary import (
    ACTIVITIES,
    HEADS,
    LANGUAGES,
    TECHNOLOGIES,
    WEAK,
)
from total_recall_hook.text.words import singular

# Each source gives at most this many candidates.
_FROM_AUTHOR = 8
_FROM_FILE = 6
_FROM_PART = 3
_FROM_TECHNOLOGIES = 3

_LEAST_TITLE_FIT = 0.1
_OPENING_CHARACTERS = 250
_SCOPE_KEYS = ("paths", "globs", "applyto", "filematchpattern")
_TOKEN = re.compile(r"[a-z][a-z0-9]*(?:\+\+|#)?")


class _WordCounter:
    """Counts how often a text has a word, in any of its forms."""

    def __init__(self, text: str) -> None:
        text = re.sub(r"\bgo\b", "", text)  # In lower case it is the verb, not the language.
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
    """The candidate words for a file's name, and the evidence that each part of the file gives for them.

    A part is a weight for each passage. The fitted weights are keyed by the names of the features, so
    renaming one needs a new fit.
    """

    def __init__(self, file: ClassifiedFile, parts: Vectors) -> None:
        embedded = file.embedded
        self._file, self._parts, self._document = file, parts, embedded.document
        self._title, self._description = name_heading(self._document), described(self._document)
        summary = description_clauses(self._description)
        # As a last resort, two filler words such as "Project overview" make a name.
        plain = [clause for clause in clauses(self._title) if len(clause) > 1 or not is_filler(clause[0])]
        self._author_clauses = subject_clauses(self._title) or _leading_clauses(summary) or plain
        self.named = distinct(word for clause in self._author_clauses for word in clause)[:_FROM_AUTHOR]
        """The words of the author's own name for the file: its title, or else its description."""
        self._description_words = distinct(word for clause in summary for word in clause)[:_FROM_AUTHOR]
        self._subject_words = [word for word in self.named if not is_filler(word)]
        fields = self._document.outline.front_matter.fields
        self._scope = " ".join(str(fields.get(key, "")) for key in _SCOPE_KEYS)
        self._count_in_file = _WordCounter(self._document.text)
        self._headings = ["" if p.heading == self._title else p.heading for p in embedded.passages]
        self._noun_runs = [
            [*noun_runs(heading, heading=True), *noun_runs(passage.text)]
            for heading, passage in zip(self._headings, embedded.passages, strict=True)
        ]
        kinds = (parts @ file.kinds)[:, : len(NAMEABLE_KINDS)].argmax(1)
        self.topical = [word for kind in kinds for word in NAMEABLE_KINDS[kind].split()]
        """The words for the kinds of work that the parts serve."""

    @cached_property
    def words(self) -> Phrase:
        """The candidates, the author's own first. A text with no word of its own has none."""
        scoped, written = self._languages
        votes = scoped + scoped + written  # The scope counts double.
        languages = [name for name, _ in votes.most_common() if name in TECHNOLOGIES]
        tools = self._count_in_file.technologies()[:_FROM_TECHNOLOGIES] + languages[:1]
        found = self._commonest_nouns(self._file.weights, _FROM_FILE)
        for part in self._parts:
            found += [*name_in(self._main_heading(part)), *self._commonest_nouns(part, _FROM_PART)]
        found = [singular(word) if singular(word) in self.topical else word for word in found]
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

    def features(self, part: Vectors) -> Features:
        """Return the evidence for each word, from a part of the file and from what its author wrote."""
        shares, (counts, in_headings) = part / part.sum(), self._counts
        spread = (counts > 0) @ shares
        count_in_heading = _WordCounter(self._main_heading(part))
        return {
            **self._by_form,
            **self._by_author,
            "spread": spread,
            "spread in file": np.average(counts > 0, 1, self._file.weights),
            "mentions": np.log1p(counts @ shares),
            "behind commonest": spread - spread.max(),
            "in headings": in_headings @ shares,
            "in first heading": [count_in_heading(word) > 0 for word in self.words],
            "kind": self._in_kinds @ (shares @ self._file.kinds)[: len(NAMEABLE_KINDS)],
            "title fit": self._title_fits @ shares,
            "title spread": self._title_mentions @ shares,
        }

    def is_unrelated_to_title(self, part: Vectors) -> bool:
        """Return whether a part has nothing to do with the author's name for the file."""
        is_unrelated = np.average(self._title_fits, weights=part) < _LEAST_TITLE_FIT
        return bool(self._subject_words and is_unrelated and not self._title_mentions @ part)

    @cached_property
    def _by_form(self) -> Features:
        return _columns(
            {
                "filler": is_filler(word),
                "vague": singular(word) in WEAK,
                "head": singular(word) in HEADS,
                "technology": word in TECHNOLOGIES,
                "language": word in LANGUAGES.values(),
                "gerund": word.endswith("ing"),
                "unusual": not is_ordinary(word) and word not in TECHNOLOGIES,
                "compound": "-" in word,
                "length": len(word) / 10,
                "participle": word.endswith(("ed", "ly")),
            }
            for word in self.words
        )

    @cached_property
    def _by_author(self) -> Features:
        """The evidence of the title, the front matter and the opening, which hold for the whole file."""
        named, subject_words, summary = self.named, self._subject_words, self._description_words
        opening = _WordCounter(self._file.embedded.passages[0].text[:_OPENING_CHARACTERS])
        scope, (scoped, written) = _WordCounter(self._scope), self._languages
        return _columns(
            {
                "named": word in named,
                "first clause": word in named and word in self._author_clauses[0],
                "last": word in subject_words[-1:],
                "position": math.log1p(named.index(word)) if word in named else 0,
                "room": 1 / (1 + len(subject_words)),
                "untitled": not self._title,
                "has technology": not TECHNOLOGIES.isdisjoint(named),
                "has head": not subject_words or singular(subject_words[-1]) in HEADS,
                "beside title": math.log1p(
                    sum(self.follows(word, w) + self.follows(w, word) for w in subject_words)
                ),
                "has description": bool(summary),
                "described": 1 / (1 + summary.index(word)) if word in summary else 0,
                "in opening": opening(word) > 0,
                "in scope": scope(word) > 0,
                "scope language": scoped[word] / max(1, scoped.total()),
                "code language": written[word] / (1 + written.total()),
            }
            for word in self.words
        )

    def _commonest_nouns(self, weights: Vectors, count: int) -> list[str]:
        totals: dict[str, float] = defaultdict(float)
        for number in np.flatnonzero(weights):
            for word in chain(*self._noun_runs[number]):
                totals[word] += weights[number]
        return list(distinct(sorted(totals, key=lambda word: -totals[word])[: 2 * count])[:count])

    def _main_heading(self, weights: Vectors) -> str:
        """Return the heading of the chapter that has the most weight."""
        embedded = self._file.embedded
        return self._headings[np.searchsorted(embedded.chapters, embedded.main_chapter(weights))]

    @cached_property
    def _counts(self) -> tuple[Vectors, Vectors]:
        """How often each passage has each word, and whether the heading above it has."""
        in_sources, in_headings = (
            np.array(
                [[count(word) for word in self.words] for count in map(_WordCounter, texts)], np.float32
            ).T
            for texts in (self._file.embedded.sources, self._headings)
        )
        return in_sources, np.minimum(in_headings, 1)

    @cached_property
    def _in_kinds(self) -> Vectors:
        """Whether each word is in the name of each kind of work."""
        kinds = [set(map(root, name.split())) for name in NAMEABLE_KINDS]
        return np.array([[root(word) in kind for kind in kinds] for word in self.words], np.float32)

    @cached_property
    def _title_fits(self) -> Vectors:
        """The similarity of each passage to the author's name for the file, or 0 if there is none."""
        name = " ".join(self._subject_words)
        return self._file.similarity_to(name) if name else np.zeros_like(self._file.weights)

    @cached_property
    def _title_mentions(self) -> Vectors:
        """Whether each passage has a word of the author's name for the file."""
        counts = self._counts[0][[word in self._subject_words for word in self.words]]
        return np.array(counts.any(0), np.float32)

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
        named = re.findall(r"\w\.([a-z]+)\b", self._document.text)
        fences = (
            self._document.lines[b.start - 1] for b in self._document.outline.blocks if b.kind == "code"
        )
        tags = [LANGUAGES.get(tag, tag) for fence in fences for tag in _TOKEN.findall(fence)[:1]]
        return _count_languages(scoped), _count_languages(named) + Counter(tags)


def _count_languages(extensions: Sequence[str]) -> Counter[str]:
    return Counter(LANGUAGES[extension] for extension in extensions if extension in LANGUAGES)


def _columns(rows: Iterable[Mapping[str, float]]) -> Features:
    found = list(rows)
    return {name: [row[name] for row in found] for name in found[0]}
