"""The words that a file could be named with, and what each kind of evidence says for each of them."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate, pairwise, takewhile

import numpy as np
from numpy.typing import NDArray

from total_recall_hook.embedding.embedder import unit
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
    telling_clauses,
)
from total_recall_hook.readers.local.survey import Survey
from total_recall_hook.readers.local.topics import TOPICS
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

Signals = dict[str, float]

# How many candidates each source gives.
_FROM_AUTHOR, _FROM_PROSE, _FROM_OPENING, _TECHNOLOGIES, _TOPICS = 8, 8, 3, 3, 2
_OPENING_CHARACTERS = 250
_SCOPE_KEYS = ("paths", "globs", "applyto", "filematchpattern")
_TOKEN = re.compile(r"[a-z][a-z0-9]*(?:\+\+|#)?")


class _Count:
    """How often a text has each word, in any of its forms."""

    def __init__(self, *texts: str) -> None:
        text = re.sub(r"\bgo\b", "", " ".join(texts))  # The verb, as against the language.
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


def _leading(found: list[Phrase]) -> list[Phrase]:
    """The first clauses that fit in a name. A description may go on to list all that the file has."""
    sizes = accumulate(map(len, found))
    return [clause for clause, size in zip(found, sizes, strict=True) if size <= NAME_WORDS] or found[:1]


class Evidence:
    """Each method that is named for a kind of evidence gives the signals of each of `words`."""

    def __init__(self, survey: Survey) -> None:
        self._survey, document = survey, survey.document
        self._title, self._description = name_heading(document), described(document)
        summary = description_clauses(self._description)
        plain = [c for c in clauses(self._title) if c[1:] or not is_filler(c[0])]  # "Project overview"
        self._own = telling_clauses(self._title) or _leading(summary) or plain
        self.named = distinct(word for clause in self._own for word in clause)[:_FROM_AUTHOR]
        """The words of the author's own name for the file: its title, or else its description."""
        self._summary = distinct(word for clause in summary for word in clause)[:_FROM_AUTHOR]
        self._telling = [word for word in self.named if not is_filler(word)]
        self._headings = [block.text for block in document.outline.headings[bool(self._title) :]]
        self._prose = [passage.text for passage in survey.passages]
        self._opening = " ".join(self._prose[:3])[:_OPENING_CHARACTERS]
        self._first = distinct(word for run in noun_runs(self._opening) for word in run)[:_FROM_OPENING]
        self._scope = " ".join(str(document.outline.front_matter.fields.get(key, "")) for key in _SCOPE_KEYS)
        code = (block for block in document.outline.blocks if block.kind == "code")
        self._code = [document.lines[block.start - 1 : block.end] for block in code]
        self._whole = _Count(document.text)
        self._runs = [[*noun_runs(text, heading=True)] for text in self._headings]
        self._runs += [[*noun_runs(text)] for text in self._prose]
        self._centre = unit(survey.vectors.mean(0))
        fits = zip(TOPICS, (survey.space.topics @ self._centre).tolist(), strict=True)
        self._topics = sorted(fits, key=lambda topic: -topic[1])[:_TOPICS]
        self.topical = [word for name, _ in self._topics for word in name.split()]
        """The words of the common topics that are nearest in meaning."""

    @cached_property
    def words(self) -> Phrase:
        """The candidates, the author's own first. Text with no word of its own gets no topic either."""
        spread = Counter(w for runs in self._runs for w in dict.fromkeys(w for run in runs for w in run))
        nouns = distinct(word for word, _ in spread.most_common(5 * _FROM_PROSE))
        frequent = sorted(nouns, key=lambda word: -self._whole(word))[:_FROM_PROSE]
        scoped, written = self._languages
        languages = [name for name, _ in (scoped + scoped + written).most_common() if name in TECHNOLOGIES]
        tools = *self._whole.technologies()[:_TECHNOLOGIES], *languages[:1]
        found = (singular(w) if singular(w) in self.topical else w for w in (*frequent, *self._first))
        own = *self.named, *self._summary, *found, *tools
        return distinct((*own, *self.topical)) if own else ()

    def authors_order(self, chosen: set[str]) -> list[str]:
        """Those of `named`, as one name: "E2E tests (Playwright)" is "playwright e2e tests"."""
        name = [word for word in self.named if word in chosen]
        first = [word for word in name if word in self._own[0]]
        later = name[len(first) :]
        tools = [*takewhile(TECHNOLOGIES.__contains__, later)] if TECHNOLOGIES.isdisjoint(first) else []
        others = later[len(tools) :]
        leads = len(first) == 1 and singular(first[0]) in ACTIVITIES
        ended = bool(others) and singular(others[-1]) in ACTIVITIES
        return tools + (others + first if leads and not ended else first + others)

    def follows(self, word: str, before: str) -> int:
        """How often the file has the two as a pair of nouns."""
        return self._pairs[root(before), root(word)]

    def form(self) -> list[Signals]:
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

    def title(self) -> list[Signals]:
        named, telling = self.named, self._telling
        given = self._vectors[-1] * bool(telling)
        return [
            {
                "named": word in named,
                "first clause": word in named and word in self._own[0],
                "last": word in telling[-1:],
                "position": math.log1p(named.index(word)) if word in named else 0,
                "room": 1 / (1 + len(telling)),
                "nameless": not telling,
                "untitled": not self._title,
                "has technology": not TECHNOLOGIES.isdisjoint(named),
                "has head": not telling or singular(telling[-1]) in HEADS,
                "beside": math.log1p(sum(self.follows(word, w) + self.follows(w, word) for w in telling)),
                "aside": word in named and word not in self._own[0] and len(self._own[0]) > 1,
                "near": vector @ given,
                "apt": given @ self._centre,
            }
            for word, vector in zip(self.words, self._vectors[:-1], strict=True)
        ]

    def opening(self) -> list[Signals]:
        description, opening = _Count(self._description), _Count(self._opening)
        return [
            {
                "has description": bool(self._description),
                "described": description(word) > 0,
                "early": 1 / (1 + self._summary.index(word)) if word in self._summary else 0,
                "mentions": math.log1p(opening(word)),
                "first": word in self._first,
            }
            for word in self.words
        ]

    def headings(self) -> list[Signals]:
        counts = [_Count(text) for text in self._headings]
        places = ([count(word) > 0 for count in counts] or [False] for word in self.words)
        return [{"mentions": math.log1p(sum(p)), "spread": sum(p) / len(p), "first": p[0]} for p in places]

    def prose(self) -> list[Signals]:
        prose, counts = _Count(*self._prose), [_Count(text) for text in self._prose]
        proper = _Count(*re.findall(r"(?<=[a-z,] )[a-z]?[A-Z][\w.+#]*", "\n".join(self._prose)))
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

    def code(self) -> list[Signals]:
        document, (scoped, written) = self._survey.document, self._languages
        code = _Count(*map(" ".join, self._code), *re.findall(r"`([^`\n]+)`", document.text))
        scope, tool = _Count(self._scope), self._whole.technologies()[:1]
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

    def meaning(self) -> list[Signals]:
        vectors = self._vectors[:-1]
        near = vectors @ self._centre
        topical = {root(word): fit for name, fit in reversed(self._topics) for word in name.split()}
        return [
            {
                "near": cosine,
                "behind": cosine - near.max(),
                "topic like": (self._survey.space.topics @ vector).max(),
                "topic": topical.get(root(word), 0),
            }
            for word, vector, cosine in zip(self.words, vectors, near, strict=True)
        ]

    @cached_property
    def _vectors(self) -> NDArray[np.float32]:
        """Of each word, and then of the author's name for the file. This is all that the model is asked."""
        return self._survey.space.embed([*self.words, " ".join(self._telling) or self.words[0]])

    @cached_property
    def _pairs(self) -> Counter[tuple[str, str]]:
        runs: list[Sequence[str]] = [*clauses(self._description), *(r for runs in self._runs for r in runs)]
        return Counter(pair for run in runs for pair in pairwise(map(root, run)))

    @cached_property
    def _languages(self) -> tuple[Counter[str], Counter[str]]:
        """Those of the files that the rule is for, and those of its code blocks and the files it names."""
        scoped = re.findall(r"(?<=[.{,])[a-z]+\b(?![./])", self._scope)
        named = re.findall(r"\w\.([a-z]+)\b", self._survey.document.text)
        tags = [LANGUAGES.get(tag, tag) for lines in self._code for tag in _TOKEN.findall(lines[0])[:1]]
        known = [Counter(LANGUAGES[e] for e in found if e in LANGUAGES) for found in (scoped, named)]
        return known[0], known[1] + Counter(tags)
