"""The model's vectors, less what all engineering prose has in common."""

import json
from collections.abc import Callable, Sequence
from copy import copy
from pathlib import Path

import numpy as np

from total_recall_hook.embedding.embedder import Vectors, unit
from total_recall_hook.readers.local.topics import GENERIC_TITLES, TOPICS

CENTRE_PATH = Path(__file__).with_name("centre.json")
"""The default model's mean excerpt of a rule, and how near that is to its mean topic."""

_SAME_MODEL = 0.005


class Space:
    def __init__(self, embed: Callable[[Sequence[str]], Vectors]) -> None:
        self._embed = embed
        landmarks = embed([*TOPICS.values(), *GENERIC_TITLES])
        self.centre: Vectors = landmarks[: len(TOPICS)].mean(0)
        self.topics, self.generic = np.split(unit(landmarks - self.centre), [len(TOPICS)])
        self._excerpt_centre = _excerpt_centre(self.centre)

    def through(self, embed: Callable[[Sequence[str]], Vectors]) -> "Space":
        """The same space, with another way to the same model."""
        space = copy(self)
        space._embed = embed
        return space

    def embed(self, texts: Sequence[str]) -> Vectors:
        """For prose."""
        return self._around(self.centre, texts)

    def embed_excerpts(self, texts: Sequence[str]) -> Vectors:
        """For Markdown as it was typed, whose markup and code would otherwise make any two look alike."""
        return self._around(self._excerpt_centre, texts)

    def _around(self, centre: Vectors, texts: Sequence[str]) -> Vectors:
        distinct = {text: row for row, text in enumerate(dict.fromkeys(texts))}
        return unit(self._embed(list(distinct)) - centre)[[distinct[text] for text in texts]]


def likeness(*kinds: Vectors) -> Vectors:
    """For each two passages, the mean of their cosines."""
    mean: Vectors = np.mean([vectors @ vectors.T for vectors in kinds], 0)
    return mean


def _excerpt_centre(topics: Vectors) -> Vectors:
    """The default model is known by its vectors, wherever it was loaded from. Another gets its own centre."""
    shipped = json.loads(CENTRE_PATH.read_bytes())
    centre = np.array(shipped["centre"], np.float32)
    same = centre.shape == topics.shape and abs(centre @ topics - shipped["to_topics"]) < _SAME_MODEL
    return centre if same else topics
