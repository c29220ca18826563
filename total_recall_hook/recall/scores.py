"""How much each section bears on one request, by its words and its meaning together."""

import math
from collections.abc import Mapping, Sequence
from heapq import nlargest
from typing import TYPE_CHECKING

from total_recall_hook.disk_cache import Cache
from total_recall_hook.embedding.model import locate
from total_recall_hook.errors import ReaderError
from total_recall_hook.markdown.document import Document
from total_recall_hook.pipeline.project import Project
from total_recall_hook.recall.prompts import is_latin
from total_recall_hook.recall.sections import Section, sections
from total_recall_hook.recall.wording import Wording, key_terms
from total_recall_hook.resonance import Result
from total_recall_hook.terminal import tell
from total_recall_hook.text.words import singular, terms, words

if TYPE_CHECKING:
    from total_recall_hook.recall.meaning import Meaning

# Tuned on benchmarks/recall/tuning.jsonl and sections_tuning.jsonl.
CUT_OFF = 0.39
_PASSAGE, _FILE, _WORD_BY_WORD = 0.3, 0.2, 0.6
_FILE_WORDS, _SECTION_WORDS = 0.45, 0.4
_WORDS_ALONE = 3.7
_BREVITY, _FULL_TERMS = 0.1, 5
"""A prompt of fewer terms is more often talk, such as "that was quick", than a task."""


class Scorer:
    def __init__(
        self, project: Project, documents: Sequence[Document], triggers: Mapping[str, Result], cache: Cache
    ) -> None:
        self._sections, self._triggers = sections(documents, cache), triggers
        named = {path: " ".join((t.phrase, *t.convergence)) for path, t in triggers.items()}
        self._wording = Wording(documents, self._sections, named, cache)
        settings = project.config.local
        # To the default model, any two texts in another script look alike.
        self._reads_any_script = bool(settings.model or settings.folder)
        self._meaning: Meaning | None = None
        try:
            model = locate(settings, project.root, download=False, verify=True)
            from total_recall_hook.recall import meaning

            self._meaning = meaning.Meaning(documents, self._sections, model, cache)
        except ReaderError as error:
            tell(f"Matching on words alone. {error}")

    def scores(self, query: str, shortlist: int) -> dict[Section, float]:
        """Of the sections that have a vector, only the `shortlist` likeliest get their full score."""
        wanted = key_terms(query)
        files, parts = self._wording.scores(wanted)
        worded = {s: _FILE_WORDS * files[s.path] + _SECTION_WORDS * share for s, share in parts.items()}
        scores = {section: _WORDS_ALONE * score for section, score in worded.items()}
        if self._meaning and (self._reads_any_script or is_latin(query)):
            close = self._meaning.closeness(query)
            brevity = _BREVITY * math.log((1 + _FULL_TERMS) / (1 + min(len(wanted), _FULL_TERMS)))
            for section, (file, passage, _) in close.items():
                scores[section] = worded[section] + _FILE * file + _PASSAGE * passage - brevity
            starts = {s: close[s].line for s in nlargest(shortlist, close, key=scores.__getitem__)}
            for section, score in self._meaning.word_by_word(query, starts).items():
                scores[section] += _WORD_BY_WORD * score
        for section in self._named(query, wanted, scores):
            scores[section] = max(scores[section], CUT_OFF)
        return scores

    def _named(self, query: str, wanted: Sequence[str], scores: Mapping[Section, float]) -> list[Section]:
        """A query may hold a file's whole trigger, or be nothing but words of a heading."""
        typed, every_word = set(terms(query)), set(map(singular, words(query)))
        named = [
            max(self._sections[path], key=scores.__getitem__)
            for path, trigger in self._triggers.items()
            if len(phrase := terms(trigger.phrase)) > 1 and typed.issuperset(phrase)
        ]
        if every_word and every_word == set(wanted):
            named += (s for s in scores if s.trail and every_word <= set(key_terms(s.trail[-1])))
        return named
