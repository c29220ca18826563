"""Name a file, or a part of it, as a person would: by its heading, made specific by what the text is on."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from total_recall_hook.documents.document import Document
from total_recall_hook.documents.passages import title
from total_recall_hook.documents.vocabulary import HEADS, TECHNOLOGIES
from total_recall_hook.documents.words import MAX_PHRASE_WORDS, singular, words
from total_recall_hook.readers.local.draws import Weights, draws, weigh
from total_recall_hook.readers.local.embedder import Vectors
from total_recall_hook.readers.local.keyphrases import Phrase, as_written, keyphrases, name_in, new_words
from total_recall_hook.readers.local.subjects import Group
from total_recall_hook.readers.local.survey import Survey, unit
from total_recall_hook.readers.local.topics import TOPICS

_SHORTLIST = 12
_OPENING_PASSAGES = 2

# A keyphrase scores its cosine to the text, plus these.
_PER_LOG_MENTION = 0.2
_IN_OPENING = 0.3
_CONTINUES_NAME = 0.2
_TECHNOLOGY = 0.15
_WORTH_ADDING = (-np.inf, 0.7, 0.95, 1.1)
"""The score that a keyphrase needs to be added to a name of no, one, two and three words."""
_NEAR_TOPIC = 0.25

# A part's heading scores its cosine to the part, plus one of these.
_OVER_ALL, _FIRST, _LATER = 0.45, 0.25, 0.05


def given_name(document: Document) -> Phrase:
    """What the author calls the file, in its title or else in its front matter."""
    front_matter = document.outline.front_matter
    described = (front_matter.text(key)[:200] for key in ("title", "name", "description"))
    names = (name_in(text) for text in (title(document), *(re.sub(r"\. .*", "", d) for d in described)))
    return next(filter(None, names), ())


class Namer:
    def __init__(self, survey: Survey) -> None:
        self._survey, self._given = survey, given_name(survey.document)
        self._places = keyphrases(survey.passages)
        self._mentions = _mentions(survey, self._places)
        self._topics = [tuple(name.split()) for name in TOPICS]
        self._vectors: dict[Phrase, Vectors] = dict(zip(self._topics, survey.space.topics, strict=True))

    def whole(self, subjects: Sequence[str] = ()) -> list[str]:
        """A phrase for each reading. A file of several `subjects` goes by its title and the largest."""
        survey = self._survey
        return [self._whole(weigh(survey, d) if survey.brief else d, subjects) for d in draws(survey)]

    def _whole(self, draw: Weights, subjects: Sequence[str]) -> str:
        name = self._given if subjects else self._extended(self._given, draw)
        for subject in [named for named in map(name_in, subjects) if named][:2]:
            if new_words(subject, name) == subject and len(name + subject) <= MAX_PHRASE_WORDS:
                name += subject
        return " ".join(name or self._extended((), draw))

    def parts(self, groups: Sequence[Group]) -> list[str]:
        """A different name for each group, where its text allows."""
        names: list[Phrase] = []
        weights = weigh(self._survey, np.ones(len(self._survey.passages)))
        for group in groups:
            share = np.where(np.isin(np.arange(len(weights)), group), weights, 0)
            claims = self._claims(group, share, titled=len(groups) == 2)
            scores = self._relevance(list(claims), share) + list(claims.values())
            ranked = [name for _, name in sorted(zip(-scores, claims, strict=True))]
            heading = self._survey.passages[group[-1]].heading
            if scores.max() < _NEAR_TOPIC and heading not in ("", title(self._survey.document)):
                ranked.insert(0, tuple(words(heading))[:3] or ranked[0])  # "General" beats a poor guess.
            names.append(next((name for name in ranked if name not in names), ranked[0]))
        headings = [block.text for block in self._survey.document.outline.headings]
        return [as_written(name, headings) for name in names]

    def _claims(self, group: Group, weights: Weights, *, titled: bool) -> dict[Phrase, float]:
        """A part's possible names: its headings, the noun pairs that it repeats, and the common topics."""
        survey = self._survey
        lines = {line for n in group for line in range(survey.spans[n][0], survey.passages[n].start + 1)}
        headings = [b for b in survey.document.outline.headings if b.start in lines]
        if group[0] == 0 and title(survey.document):
            del headings[:1]  # The title is that of all the parts, unless a second subject was appended.
            if titled and self._given:
                own = name_in(headings[0].text) if len(headings) == 1 else ()
                return dict.fromkeys((own or self._given, self._given), _OVER_ALL)
        pairs = [
            p for p in self._shortlist((), weights) if p[1:] and self._mentions[p][list(group)].sum() > 1
        ]
        claims = dict.fromkeys([*self._topics, *pairs], 0.0)
        claims |= {name_in(heading.text): _LATER for heading in headings[1:_SHORTLIST]}
        if headings:
            bare = headings[1:] and headings[1].start < survey.passages[group[0]].start
            over_all = bare or all(headings[0].level < other.level for other in headings[1:])
            claims[name_in(headings[0].text)] = _OVER_ALL if over_all else _FIRST
        return {name: claim for name, claim in claims.items() if name}

    def _extended(self, name: Phrase, draw: Weights) -> Phrase:
        while len(name) < len(_WORTH_ADDING) and (shortlist := self._shortlist(name, draw)):
            scores = self._relevance(shortlist, draw) + [self._prior(p, name, draw) for p in shortlist]
            if scores.max() < _WORTH_ADDING[len(name)]:
                break
            name = _joined(name, self._completed(shortlist[int(scores.argmax())], name))
        if len(name) == 1:  # "typescript" is better as "typescript code style".
            fits = self._relevance(self._topics, draw)
            if fits.max() >= _NEAR_TOPIC:
                name += new_words(self._topics[int(fits.argmax())], name)
        return name

    def _completed(self, phrase: Phrase, name: Phrase) -> Phrase:
        """The pair of nouns that a lone noun is mostly found in: "validation" as "input validation"."""
        pairs = [p for p in self._mentions if len(p) > len(phrase) and not new_words(phrase, p)]
        best = max(pairs, key=lambda pair: self._mentions[pair].sum(), default=phrase)
        usual = self._mentions[best].sum() >= max(2, self._mentions[phrase].sum() / 2)
        return best if usual and len(name) < 3 and phrase[0] not in TECHNOLOGIES else phrase

    def _shortlist(self, name: Phrase, draw: Weights) -> list[Phrase]:
        """The keyphrases worth asking the model about. A name takes one technology at most."""
        taken = TECHNOLOGIES if TECHNOLOGIES.intersection(name) else frozenset()
        usable = [
            phrase
            for phrase, mentions in self._mentions.items()
            if mentions @ draw and (new := new_words(phrase, name)) and taken.isdisjoint(new)
        ]
        return sorted(usable, key=lambda phrase: -self._prior(phrase, name, draw))[:_SHORTLIST]

    def _prior(self, phrase: Phrase, name: Phrase, draw: Weights) -> float:
        return float(
            _PER_LOG_MENTION * np.log((1 + self._mentions[phrase] @ draw) / np.sqrt(len(draw)))
            + _IN_OPENING * (min(self._places[phrase]) < _OPENING_PASSAGES)
            + _CONTINUES_NAME * (new_words(phrase, name) != phrase and len(self._places[phrase]) > 1)
            + _TECHNOLOGY * TECHNOLOGIES.issuperset(phrase)
        )

    def _relevance(self, phrases: Sequence[Phrase], weights: Weights) -> Weights:
        if unseen := [phrase for phrase in phrases if phrase not in self._vectors]:
            vectors = self._survey.space.embed([" ".join(phrase) for phrase in unseen])
            self._vectors.update(zip(unseen, vectors, strict=True))
        centre = unit(weights.astype(np.float32) @ self._survey.vectors)
        return (np.stack([self._vectors[phrase] for phrase in phrases]) @ centre).astype(np.float64)


def _mentions(survey: Survey, places: dict[Phrase, set[int]]) -> dict[Phrase, Weights]:
    """How often each passage, with its code, has each of the more widespread keyphrases."""
    counts = []
    for start, end in survey.spans:
        text = " ".join(survey.document.lines[start - 1 : end]).lower()
        found = [singular(word) for word in re.findall(r"[a-z][a-z0-9+#-]*", text.replace(".js", "js"))]
        counts.append(Counter([*zip(found), *pairwise(found)]))
    widespread = sorted(places, key=lambda phrase: -len(places[phrase]))[: 5 * _SHORTLIST]
    keys = {phrase: tuple(map(singular, phrase)) for phrase in widespread}
    return {phrase: np.array([count[key] for count in counts], np.float64) for phrase, key in keys.items()}


def _joined(name: Phrase, phrase: Phrase) -> Phrase:
    """`name` with the new words of `phrase`, each where it reads best."""
    new = new_words(phrase, name)
    for position, word in enumerate(name):  # "docker configuration" and "docker compose"
        if new_words(phrase, (word,)) != phrase:
            position += new[0] != phrase[0]
            return (*name[:position], *new, *name[position:])
    if new[0] in TECHNOLOGIES:
        return (*new, *name)
    if name and singular(name[-1]) in HEADS:
        return (*name[:-1], *new[:-1], singular(new[-1]), name[-1])
    return (*name, *new)
