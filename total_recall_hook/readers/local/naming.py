"""Name a file, or a part of it, as a person would look it up."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, count

import numpy as np

from total_recall_hook.embedding.embedder import Vectors
from total_recall_hook.markdown.blocks import Block
from total_recall_hook.markdown.document import Document
from total_recall_hook.markdown.language import is_english
from total_recall_hook.markdown.passages import Passage, title
from total_recall_hook.readers.convergence import convergent_terms, trigger
from total_recall_hook.readers.local.division import Group
from total_recall_hook.readers.local.evidence import NameEvidence
from total_recall_hook.readers.local.fit import Network
from total_recall_hook.readers.local.keyphrases import (
    Phrase,
    as_written,
    described,
    distinct,
    name_heading,
    name_in,
    root,
    subject_clauses,
)
from total_recall_hook.readers.local.kinds import ClassifiedFile
from total_recall_hook.readers.local.word_choice import choose_name
from total_recall_hook.readers.protocol import READINGS
from total_recall_hook.text.words import MAX_PHRASE_WORDS

_NEGATION = re.compile(r"(?i)\W*(?:(no|avoid)|never|do not|don['\u2019]t) ")
_ASIDE = re.compile(r"[(\uff08][^()\uff08\uff09]*[)\uff09]")
_COVERED = 0.6
"""A heading names a subject if this share of the subject lies under it."""


def fifths(file: ClassifiedFile) -> Vectors:
    """Return a row for each reading, with the weights of the passages that it reads.

    Each takes a fifth of the text, and of that only the chapter that fills most of it.
    """
    ends = np.cumsum(file.weights) / file.weights.sum()
    starts, chapters = np.append(0, ends[:-1]), file.embedded.chapters
    edges = np.linspace(0, 1, READINGS + 1)[:, None]
    overlaps = np.maximum(np.minimum(ends, edges[1:]) - np.maximum(starts, edges[:-1]), 0)
    return np.array([row * (chapters == file.embedded.main_chapter(row)) for row in overlaps])


def name_file(file: ClassifiedFile, network: Network) -> list[str]:
    """Return the phrase that each reading gives. Text that is not in English is named without the model."""
    document = file.embedded.document
    if names := _names_by_model(file, fifths(file), network):
        negation, named = _negation(name_heading(document)), set(_given_name(document))
        names = [(*negation, *name) if named.intersection(name) else name for name in names]
        return [" ".join(name[:MAX_PHRASE_WORDS]) for name in names]
    return [fallback_name(document, file.embedded.passages)] * READINGS


def choose_trigger(file: ClassifiedFile, phrases: Sequence[str], network: Network) -> str:
    """Return the terms that the readings converge on or, if there are none, a name from all of the text.

    If that leaves out the whole title, the title goes in front, so that an author can steer the trigger.
    """
    from_all_text = [] if convergent_terms(phrases) else _names_by_model(file, file.weights[None], network)
    name = from_all_text[0] if from_all_text else tuple(trigger(phrases).split())
    titled = name_in(name_heading(file.embedded.document))
    if set(map(root, titled)).isdisjoint(map(root, name)):
        name = (*titled, *name)
    return " ".join(name[:MAX_PHRASE_WORDS])


def name_subjects(file: ClassifiedFile, groups: Sequence[Group], network: Network) -> list[str]:
    """Return a different name for each group: the heading that most of it is under, or else a reading's."""
    parts, passages = np.array(groups) * file.weights, file.embedded.passages
    readings = _names_by_model(file, parts, network) or [()] * len(groups)
    given = _given_name(file.embedded.document)
    names: list[str] = []
    for part, reading in zip(parts, readings, strict=True):
        keeps_title = part[0] > 0
        own = [word for word in reading if keeps_title or word not in given]
        shares = _heading_shares(file, part)
        covering = [as_written(block.text) for block, share in shares if share >= _COVERED]
        others = [as_written(block.text) for block, _ in shares]
        opening = " ".join(name_in(passages[np.flatnonzero(part)[0]].text))
        ranked = [name for name in (*covering, " ".join(own), *others, opening) if name] or ["part"]
        numbered = (" ".join([*ranked[0].split()[: MAX_PHRASE_WORDS - 1], str(n)]) for n in count(2))
        names.append(next(name for name in chain(ranked, numbered) if name not in names))
    return names


def fallback_name(document: Document, passages: Sequence[Passage]) -> str:
    """Return the author's name for a file, or else the first heading or passage that names anything."""
    openings = (*(passage.heading for passage in passages), *(passage.text for passage in passages))
    return " ".join(_given_name(document) or next(filter(None, map(name_in, openings)), ()))


def _names_by_model(file: ClassifiedFile, parts: Vectors, network: Network) -> list[Phrase]:
    """Return a name for each part, or nothing if the file is not in English or has no words."""
    if not is_english(file.embedded.document):
        return []
    evidence = NameEvidence(file, parts)
    if not evidence.words:
        return []
    return [choose_name(evidence, part, network) for part in parts]


def _given_name(document: Document) -> Phrase:
    """Return what the author calls the file: as much of its title as fits, or else its description."""
    name: Phrase = ()
    heading = name_heading(document)
    for clause in subject_clauses(_ASIDE.sub(" ", heading).strip()) or subject_clauses(heading):
        longer = distinct(name + clause)
        if len(longer) > MAX_PHRASE_WORDS:
            break
        name = longer
    return name or name_in(heading) or name_in(described(document))


def _negation(heading: str) -> Phrase:
    """Return a word for a heading's "no" or "do not", which a trigger would lose as a stop word."""
    found = _NEGATION.match(heading)
    if not found:
        return ()
    return ("avoid",) if found[1] else ("never",)


def _heading_shares(file: ClassifiedFile, part: Vectors) -> list[tuple[Block, float]]:
    """Return the headings over a part's text, except the title, by the share of it that is under each."""
    document = file.embedded.document
    waiting = list(reversed(document.outline.headings[bool(title(document)) :]))
    shares: dict[Block, float] = defaultdict(float)
    above: list[Block] = []
    for passage, share in zip(file.embedded.passages, part / part.sum(), strict=True):
        while waiting and waiting[-1].start <= passage.start:
            above = [*(block for block in above if block.level < waiting[-1].level), waiting.pop()]
        if share:
            for block in above:
                shares[block] += share
    return sorted(shares.items(), key=lambda item: -item[1])
