"""Name a file, or a part of it, as a person would look it up."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import chain, count, pairwise
from statistics import fmean

from total_recall_hook.embedding.embedder import unit
from total_recall_hook.markdown.blocks import Block
from total_recall_hook.markdown.document import Document
from total_recall_hook.markdown.language import is_english
from total_recall_hook.markdown.passages import Passage, title
from total_recall_hook.readers.local import word_choice
from total_recall_hook.readers.local.embedded_file import MAX_PASSAGES, EmbeddedFile
from total_recall_hook.readers.local.evidence import NameEvidence
from total_recall_hook.readers.local.keyphrases import (
    NAME_WORDS,
    Phrase,
    as_written,
    described,
    distinct,
    name_heading,
    name_in,
    noun_runs,
    root,
    subject_clauses,
    written_words,
)
from total_recall_hook.readers.local.space import TOPICS
from total_recall_hook.readers.protocol import MIN_SAMPLES, READINGS
from total_recall_hook.text.words import MAX_PHRASE_WORDS, terms, words

_NEGATION = re.compile(r"(?i)\W*(?:(no|avoid)|never|do not|don['\u2019]t) ")
_ASIDE = re.compile(r"[(\uff08][^()\uff08\uff09]*[)\uff09]")

_MAX_HEADINGS = 6
_MAX_PAIRS = 3
_AND = re.compile(" (?:and|&) ")

# A candidate name for a part scores its cosine to the part, plus these bonuses.
_PER_SHARE = 0.6  # It is multiplied by the share of the part that lies under the heading.
_FIRST_HEADING = 0.1
_IN_TITLE = 0.2
_PER_EXTRA_WORD = -0.2

_USUAL_WORDS = 3
_POOR_SCORE = 0.25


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


def fallback_name(document: Document, passages: Sequence[Passage]) -> str:
    """Return the author's name for a file, or else the first heading or passage that names anything."""
    openings = (*(passage.heading for passage in passages), *(passage.text for passage in passages))
    return " ".join(_given_name(document) or next(filter(None, map(name_in, openings)), ()))


def name_file(
    file: EmbeddedFile, subjects: Sequence[str] = (), fit: word_choice.Fit | None = None
) -> list[str]:
    """Return a phrase for each reading. Text that is not in English is named without the model.

    A file with several `subjects` is named by its title, or else by the largest of them.
    """
    if subjects and not _given_name(file.document) and (joined := _join_subjects(subjects)):
        return [joined] * READINGS
    if is_english(file.document):
        names = _names_by_model(file, fit or word_choice.shipped())
        if all(names):
            negation = _negation(name_heading(file.document))
            return [" ".join((*negation, *name)[:MAX_PHRASE_WORDS]) for name in names]
    return [fallback_name(file.document, file.passages)] * READINGS


def _names_by_model(file: EmbeddedFile, fit: word_choice.Fit) -> list[Phrase]:
    evidence = NameEvidence(file)
    if not evidence.words:
        return [()]
    readings = zip(word_choice.word_features(evidence), fit, strict=True)
    chances = [word_choice.chances(rows, weights) for rows, weights in readings]
    chosen = [word_choice.choose(evidence, word_chances) for word_chances in chances]
    votes = Counter(word for name in chosen for word in name)
    if word_choice.says_little([word for word in votes if votes[word] >= MIN_SAMPLES]):
        # The readings share no name. That is no fault of the file, so each takes in the likeliest words.
        likeliest = word_choice.choose(evidence, [fmean(column) for column in zip(*chances, strict=True)])
        chosen = [name | likeliest for name in chosen]
    return [word_choice.arrange(name, evidence) for name in chosen]


def _join_subjects(subjects: Sequence[str]) -> str:
    """Return the largest subject, with the next one if the two are short enough for a name."""
    named = [subject for subject in subjects if name_in(subject)][:2]
    both = " and ".join(named)
    fits = len(terms(both)) <= NAME_WORDS and len(words(both)) <= MAX_PHRASE_WORDS
    return both if fits else named[0]


def _negation(heading: str) -> Phrase:
    """Return a word for a heading's "no" or "do not", which a trigger would lose as a stop word."""
    found = _NEGATION.match(heading)
    if not found:
        return ()
    return ("avoid",) if found[1] else ("never",)


def name_parts(file: EmbeddedFile, groups: Sequence[Sequence[int]]) -> list[str]:
    """Return a different name for each group of passages: a heading, a repeated noun pair or a topic."""
    english = is_english(file.document)
    headings = [written_words(block.text) for block in file.document.outline.headings[:MAX_PASSAGES]]
    names: list[str] = []
    for group in groups:
        may_take_title = len(groups) <= 2 or 2 * len(group) >= len(file.passages)
        scores = _heading_bonuses(file, group, may_take_title=may_take_title)
        if english:
            scores = _scores_by_meaning(file, group, scores)
        ranked = [as_written(name, headings) for name in sorted(scores, key=lambda name: -scores[name])]
        if not scores or (english and max(scores.values()) < _POOR_SCORE):  # "General" beats a poor guess.
            ranked = [*_opening_words(file, group, english=english), *ranked] or ["part"]
        numbered = (" ".join([*ranked[0].split()[: MAX_PHRASE_WORDS - 1], str(n)]) for n in count(2))
        names.append(next(name for name in chain(ranked, numbered) if name not in names))
    return names


def _heading_bonuses(
    file: EmbeddedFile, group: Sequence[int], *, may_take_title: bool
) -> dict[Phrase, float]:
    """Return the names that a part's headings and the title suggest, each with its bonus."""
    document, passages = file.document, file.passages
    sizes = [max(len(passage.text), 40) for passage in passages]
    shares, outside = Counter[Block](), Counter[Block]()
    above: list[Block] = []
    waiting = list(reversed(document.outline.headings))
    for number, passage in enumerate(passages):
        while waiting and waiting[-1].start <= passage.start:
            above = [*(block for block in above if block.level < waiting[-1].level), waiting.pop()]
        (shares if number in group else outside).update(dict.fromkeys(above, sizes[number]))
    title_block = document.outline.headings[0] if title(document) else None
    size = sum(sizes[number] for number in group)
    own = [block for block in shares if block != title_block and shares[block] > outside[block]]
    bonuses: dict[Phrase, float] = {}
    for block in sorted(own, key=lambda block: -shares[block])[:_MAX_HEADINGS]:
        bonus = _PER_SHARE * shares[block] / size
        if block == own[0]:
            bonus += _FIRST_HEADING
        bonuses.setdefault(name_in(block.text), bonus)
    if title_block and may_take_title and 0 in group:
        bonuses.setdefault(name_in(title_block.text), _PER_SHARE)
    for half in _AND.split(title(document)):  # "Services and configuration" may name two of the parts.
        if half != title(document) or 0 in group:
            bonuses.setdefault(name_in(half), _IN_TITLE)
    return {name: bonuses[name] + _PER_EXTRA_WORD * len(name[_USUAL_WORDS:]) for name in bonuses if name}


def _scores_by_meaning(
    file: EmbeddedFile, group: Sequence[int], bonuses: dict[Phrase, float]
) -> dict[Phrase, float]:
    """Return the score of each heading's name, repeated pair of nouns and common topic."""
    runs = (run for number in group for run in noun_runs(file.passages[number].text))
    pairs = Counter(pair for run in runs for pair in pairwise(run) if root(pair[0]) != root(pair[1]))
    own = {pair: 0.0 for pair, times in pairs.most_common(_MAX_PAIRS) if times > 1} | bonuses
    centre = unit(file.vectors[list(group)].mean(0))
    fits = (file.space.topics @ centre).tolist()
    scores = dict(zip((tuple(name.split()) for name in TOPICS), fits, strict=True))
    if own:
        near = file.space.embed([" ".join(name) for name in own]) @ centre
        scores |= {name: own[name] + cosine for name, cosine in zip(own, near.tolist(), strict=True)}
    return scores


def _opening_words(file: EmbeddedFile, group: Sequence[int], *, english: bool) -> list[str]:
    """Return the first three words of each heading and, in another language, of each passage."""
    passages = [file.passages[number] for number in group]
    texts = [passage.heading for passage in passages if passage.heading != title(file.document)]
    if not english:
        texts += [" ".join(name_in(passage.text)) for passage in passages]
    openings = ([word for word in words(text) if not word.isdigit()][:3] for text in texts)
    return [" ".join(opening) for opening in openings if opening]
