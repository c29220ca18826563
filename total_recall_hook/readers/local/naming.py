"""Name a file, or a part of it, as a person would look it up."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from statistics import fmean

from total_recall_hook.markdown.document import Document
from total_recall_hook.markdown.language import is_english
from total_recall_hook.readers.local import angles
from total_recall_hook.readers.local.evidence import Evidence
from total_recall_hook.readers.local.keyphrases import (
    NAME_WORDS,
    Phrase,
    described,
    distinct,
    name_heading,
    name_in,
    telling_clauses,
)
from total_recall_hook.readers.local.part_names import name_parts
from total_recall_hook.readers.local.survey import Survey
from total_recall_hook.readers.protocol import MIN_SAMPLES, READINGS
from total_recall_hook.text.words import MAX_PHRASE_WORDS, terms, words

_BAN = re.compile(r"(?i)\W*(?:(no|avoid)|never|do not|don['\u2019]t) ")
_ASIDE = re.compile(r"[(\uff08][^()\uff08\uff09]*[)\uff09]")


def given_name(document: Document) -> Phrase:
    """What the author calls the file: as many clauses of its title as fit, or else its description."""
    name: Phrase = ()
    heading = name_heading(document)
    for clause in telling_clauses(_ASIDE.sub(" ", heading).strip()) or telling_clauses(heading):
        if len(longer := distinct(name + clause)) > MAX_PHRASE_WORDS:
            break
        name = longer
    return name or name_in(heading) or name_in(described(document))


class Namer:
    """Text that is not in English is named from its own title and headings, without the model."""

    def __init__(self, survey: Survey, fit: angles.Fit | None = None) -> None:
        self._survey, self._fit = survey, fit or angles.shipped()

    def whole(self, subjects: Sequence[str] = ()) -> list[str]:
        """A phrase for each reading. A file of several `subjects` goes by its title, or else the largest."""
        given = given_name(self._survey.document)
        if subjects and not given and (joined := _joined(subjects)):
            return [joined] * READINGS
        if self._english and all(names := self._read()):
            ban = _ban(name_heading(self._survey.document))
            return [" ".join((*ban, *name)[:MAX_PHRASE_WORDS]) for name in names]
        passages = self._survey.passages
        openings = (*(passage.heading for passage in passages), *(passage.text for passage in passages))
        return [" ".join(given or next(filter(None, map(name_in, openings)), ()))] * READINGS

    def parts(self, groups: Sequence[Sequence[int]]) -> list[str]:
        """A different name for each group of passages."""
        return name_parts(self._survey, groups, english=self._english)

    def _read(self) -> list[Phrase]:
        """If the readings share no name, each takes in the likeliest: our doubt is no fault of the file."""
        evidence = Evidence(self._survey)
        if not evidence.words:
            return [()]
        seen = zip(angles.signals(evidence), self._fit, strict=True)
        likely = [angles.chances(rows, weights) for rows, weights in seen]
        chosen = [angles.choose(evidence, chances) for chances in likely]
        votes = Counter(word for name in chosen for word in name)
        if angles.says_little([word for word in votes if votes[word] >= MIN_SAMPLES]):
            joint = angles.choose(evidence, [fmean(chances) for chances in zip(*likely, strict=True)])
            chosen = [name | joint for name in chosen]
        return [angles.arrange(name, evidence) for name in chosen]

    @cached_property
    def _english(self) -> bool:
        return is_english(self._survey.document)


def _joined(subjects: Sequence[str]) -> str:
    """The largest subject, and the next if the two still read as a name."""
    named = [subject for subject in subjects if name_in(subject)][:2]
    both = " and ".join(named)
    fits = len(terms(both)) <= NAME_WORDS and len(words(both)) <= MAX_PHRASE_WORDS
    return both if fits else named[0]


def _ban(heading: str) -> Phrase:
    """A trigger has no stop words, and "Do not swallow errors" must not be recalled as "swallow errors"."""
    found = _BAN.match(heading)
    return ("avoid" if found[1] else "never",) if found else ()
