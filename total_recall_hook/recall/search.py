"""The few files that bear on a prompt, and where in them."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from total_recall_hook.disk_cache import Cache
from total_recall_hook.pipeline.project import Project
from total_recall_hook.recall.prompts import queries
from total_recall_hook.recall.scores import CUT_OFF, Scorer
from total_recall_hook.recall.sections import Section
from total_recall_hook.recall.triggers import nearest_trigger
from total_recall_hook.resonance import Result
from total_recall_hook.store.triggers import Store

MAX_MATCHES = 3
_SHORTLIST, _SHORTLIST_OF_A_PART = 10, 4
_RUNNER_UP = CUT_OFF - 0.06
"""Enough, once another section has shown that the prompt needs a rule."""
_SHARE_OF_BEST = 0.75
_SHOWN_HEADING = 80


class Place(NamedTuple):
    lines: tuple[int, int]
    heading: str
    score: float

    def __str__(self) -> str:
        first, last = self.lines
        span = f"line {first}" if first == last else f"lines {first}-{last}"
        return f"{span} ({self.heading[:_SHOWN_HEADING]})" if self.heading else span


class Match(NamedTuple):
    path: str
    phrase: str
    places: list[Place]
    """At least one, best first."""


class Library:
    """The stored files that exist and have a trigger: all of them, or those `among` some paths."""

    def __init__(
        self, project: Project, store: Store, model: str, among: Iterable[str] | None = None
    ) -> None:
        self._project = project
        paths = store.entries if among is None else among
        self._documents = project.load_stored(path for path in paths if not project.discovery.is_orphan(path))
        self.triggers: dict[str, Result] = {
            path: trigger
            for path, document in self._documents.items()
            if (trigger := nearest_trigger(store, document, model))
        }

    def search(self, prompt: str, patience: float | None = None) -> list[Match]:
        """Best first. A file that the cache has no `patience` for is judged on its words or its trigger."""
        asked = queries(prompt)
        if not (self.triggers and asked):
            return []
        documents = [self._documents[path] for path in self.triggers]
        cache = Cache(recall_folder(self._project), patience)
        scorer = Scorer(self._project, documents, self.triggers, cache)
        whole, *parts = asked
        answers = [scorer.scores(whole, _SHORTLIST), *(scorer.scores(p, _SHORTLIST_OF_A_PART) for p in parts)]
        matches: dict[str, Match] = {}
        for (path, first, last, trail), score in _chosen(list(map(_best, answers))):
            place = Place((first, last), "".join(trail[-1:]), round(min(score, 1.0), 3))
            matches.setdefault(path, Match(path, self.triggers[path].phrase, [])).places.append(place)
        return list(matches.values())


def recall_folder(project: Project) -> Path:
    assert project.state_dir is not None
    return project.state_dir / "recall"


def _best(scores: Mapping[Section, float]) -> list[tuple[Section, float]]:
    """Those near the best, if that is good enough."""
    top = max(scores.values())
    least = max(_RUNNER_UP, _SHARE_OF_BEST * top) if top >= CUT_OFF else CUT_OFF
    return sorted((pair for pair in scores.items() if pair[1] >= least), key=_by_score)


def _chosen(answers: Sequence[Sequence[tuple[Section, float]]]) -> list[tuple[Section, float]]:
    """The first sections, and the best of each of the first files.

    Each request's best comes before any second best, so that a strong topic does not crowd out a weak one.
    """
    firsts = sorted((answer[0] for answer in answers if answer), key=_by_score)
    ranked = sorted((pair for answer in answers for pair in answer), key=_by_score)
    scores = dict(reversed(ranked))
    chosen: list[Section] = []
    for section in dict.fromkeys(section for section, _ in (*firsts, *ranked)):
        paths = {other.path for other in chosen}
        if len(chosen) < MAX_MATCHES or (section.path not in paths and len(paths) < MAX_MATCHES):
            chosen.append(section)
    return sorted(((section, scores[section]) for section in chosen), key=_by_score)


def _by_score(pair: tuple[Section, float]) -> tuple[float, Section]:
    return -pair[1], pair[0]
