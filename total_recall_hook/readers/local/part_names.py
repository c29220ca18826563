"""Name the subjects of a file: each by one of its headings, a pair of nouns that it repeats, or a topic."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import count, pairwise

from total_recall_hook.embedding.embedder import unit
from total_recall_hook.markdown.parser import Block
from total_recall_hook.markdown.passages import title
from total_recall_hook.readers.local.keyphrases import (
    Phrase,
    as_written,
    name_in,
    noun_runs,
    root,
    written_words,
)
from total_recall_hook.readers.local.survey import MAX_PASSAGES, Survey
from total_recall_hook.readers.local.topics import TOPICS
from total_recall_hook.text.words import MAX_PHRASE_WORDS, words

_HEADINGS, _PAIRS = 6, 3
_AND = re.compile(" (?:and|&) ")

# A name scores its cosine to the part, plus these.
_PER_SHARE = 0.6  # Of the part that lies under the heading.
_OPENS = 0.1
_IN_TITLE = 0.2
_PER_EXTRA_WORD = -0.2

_USUAL_WORDS = 3
_POOR = 0.25


def name_parts(survey: Survey, groups: Sequence[Sequence[int]], *, english: bool) -> list[str]:
    headings = [written_words(block.text) for block in survey.document.outline.headings[:MAX_PASSAGES]]
    names: list[str] = []
    for group in groups:
        claims = _heading_claims(
            survey, group, titled=len(groups) <= 2 or 2 * len(group) >= len(survey.passages)
        )
        scores = _by_meaning(survey, group, claims) if english else claims
        ranked = [as_written(name, headings) for name in sorted(scores, key=lambda name: -scores[name])]
        if not scores or (english and max(scores.values()) < _POOR):  # "General" beats a poor guess.
            ranked = [*_plainly(survey, group, english=english), *ranked] or ["part"]
        numbered = (" ".join([*ranked[0].split()[: MAX_PHRASE_WORDS - 1], str(n)]) for n in count(2))
        names.append(next(name for found in (ranked, numbered) for name in found if name not in names))
    return names


def _heading_claims(survey: Survey, group: Sequence[int], *, titled: bool) -> dict[Phrase, float]:
    """The title is that of all the parts. It names the first only if the others were added to that."""
    document, passages = survey.document, survey.passages
    sizes = {number: max(len(passages[number].text), 40) for number in range(len(passages))}
    shares, outside = Counter[Block](), Counter[Block]()
    above: list[Block] = []
    waiting = list(reversed(document.outline.headings))
    for number, passage in enumerate(passages):
        while waiting and waiting[-1].start <= passage.start:
            above = [*(block for block in above if block.level < waiting[-1].level), waiting.pop()]
        (shares if number in group else outside).update(dict.fromkeys(above, sizes[number]))
    whole = document.outline.headings[0] if title(document) else None
    size = sum(sizes[number] for number in group)
    own = [block for block in shares if block != whole and shares[block] > outside[block]]
    claims: dict[Phrase, float] = {}
    for block in sorted(own, key=lambda block: -shares[block])[:_HEADINGS]:
        claims.setdefault(name_in(block.text), _PER_SHARE * shares[block] / size + _OPENS * (block == own[0]))
    if whole and titled and 0 in group:
        claims.setdefault(name_in(whole.text), _PER_SHARE)
    for half in _AND.split(title(document)):  # "Services and configuration" may name two of the parts.
        if half != title(document) or 0 in group:
            claims.setdefault(name_in(half), _IN_TITLE)
    return {name: claims[name] + _PER_EXTRA_WORD * len(name[_USUAL_WORDS:]) for name in claims if name}


def _by_meaning(survey: Survey, group: Sequence[int], claims: dict[Phrase, float]) -> dict[Phrase, float]:
    runs = (run for number in group for run in noun_runs(survey.passages[number].text))
    pairs = Counter(pair for run in runs for pair in pairwise(run) if root(pair[0]) != root(pair[1]))
    own = {pair: 0.0 for pair, times in pairs.most_common(_PAIRS) if times > 1} | claims
    centre = unit(survey.vectors[list(group)].mean(0))
    fits = (survey.space.topics @ centre).tolist()
    scores = dict(zip((tuple(name.split()) for name in TOPICS), fits, strict=True))
    if own:
        near = survey.space.embed([" ".join(name) for name in own]) @ centre
        scores |= {name: own[name] + cosine for name, cosine in zip(own, near.tolist(), strict=True)}
    return scores


def _plainly(survey: Survey, group: Sequence[int], *, english: bool) -> list[str]:
    """The start of a heading as it stands or, with nothing else to go by, of the text."""
    passages = [survey.passages[number] for number in group]
    texts = [passage.heading for passage in passages if passage.heading != title(survey.document)]
    texts += [] if english else [" ".join(name_in(passage.text)) for passage in passages]
    return [" ".join(found) for text in texts if (found := [w for w in words(text) if not w.isdigit()][:3])]
