"""The head on the model's vectors: a classifier that tells which kind of work a passage serves.

"Mocking the database" is close to a passage on migrations in meaning, but it serves testing. The kinds
therefore tell the facets of one subject from separate subjects.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from total_recall_hook.embedding.embedder import Vectors, unit
from total_recall_hook.readers.local.embedded_file import Embed, EmbeddedFile

KINDS = {
    "accessibility": "accessibility",
    "agent": "agent behavior",
    "ai": "llm integration",
    "api": "api design",
    "architecture": "architecture",
    "auth": "authentication",
    "ci": "continuous integration",
    "commands": "build commands",
    "comments": "code comments",
    "commits": "commit messages",
    "components": "ui components",
    "concurrency": "concurrency",
    "config": "configuration",
    "database": "database",
    "debugging": "debugging",
    "dependencies": "dependencies",
    "deployment": "deployment",
    "docs": "documentation",
    "errors": "error handling",
    "git": "git workflow",
    "i18n": "localization",
    "linting": "linting",
    "logging": "logging",
    "overview": "project overview",
    "performance": "performance",
    "planning": "planning",
    "releases": "releases",
    "review": "code review",
    "scripts": "scripts",
    "security": "security",
    "state": "state management",
    "style": "code style",
    "styling": "styling",
    "testing": "testing",
    "feature": "product feature",
    "about": "see also",
}
"""Each kind's label and its name. The last is for text about the file itself, such as a list of links."""
NAMEABLE_KINDS = tuple(KINDS.values())[:-2]
"""The kinds that could name a file: all but a product's feature and text about the file."""

PROBE = "Write a test for each change."
"""Its vector shows whether a model is the one that the head was fitted to."""
_SAME_MODEL_COSINE = 0.95
_UNFITTED_SHARPNESS = 10
"""Without fitted weights, a kind's logit is this times the similarity to its name."""
_KIND_WEIGHT = 1 / 3
"""This share of the similarity of two passages comes from their kinds of work, and the rest from meaning."""
_COUNTED_BYTES = (50, 1000)
"""A passage is weighted by its size, clipped to this range."""


@dataclass(frozen=True)
class Head:
    """A linear classifier, with a row of weights for each of `KINDS`."""

    centre: Vectors
    """The mean vector of a rule. It is subtracted, so that what all rules have in common does not count."""
    weights: Vectors
    biases: Vectors
    probe: Vectors | None = None
    """The vector of `PROBE`. It is None if the head was not fitted."""

    def for_model(self, embed: Embed) -> "Head":
        """Return this head or, for another model, one that compares a passage with the name of each kind."""
        probe = embed([PROBE])[0]
        if self.probe is None or probe.shape != self.probe.shape:
            return unfitted_head(embed)
        return self if probe @ self.probe > _SAME_MODEL_COSINE else unfitted_head(embed)

    def kinds(self, vectors: Vectors) -> Vectors:
        """Return the probability of each kind of work, for each of the model's vectors."""
        odds = np.exp((vectors - self.centre) @ self.weights.T + self.biases)
        probabilities: Vectors = odds / odds.sum(1, keepdims=True)
        return probabilities

    def project(self, vectors: Vectors) -> Vectors:
        """Return unit vectors whose dot product is a similarity both in meaning and in kind of work."""
        meaning = unit(vectors - self.centre)
        work = unit(np.sqrt(self.kinds(vectors)[:, :-1]))  # Text about the file serves no kind of work.
        return np.hstack([meaning * (1 - _KIND_WEIGHT) ** 0.5, work * _KIND_WEIGHT**0.5])


def unfitted_head(embed: Embed) -> Head:
    names = embed(list(KINDS.values()))
    centre = names.mean(0)
    return Head(centre, _UNFITTED_SHARPNESS * unit(names - centre), np.zeros(len(KINDS), np.float32))


@dataclass(frozen=True)
class ClassifiedFile:
    """An embedded file as the head sees it. Each array has a row for each passage."""

    embedded: EmbeddedFile
    head: Head

    @cached_property
    def kinds(self) -> Vectors:
        return self.head.kinds(self.embedded.vectors)

    @cached_property
    def projections(self) -> Vectors:
        return self.head.project(self.embedded.vectors)

    @cached_property
    def similarity(self) -> Vectors:
        return self.projections @ self.projections.T

    @cached_property
    def weights(self) -> Vectors:
        """About the size of each passage, less the share of it that is about the file itself."""
        weights: Vectors = np.clip(self.embedded.lengths, *_COUNTED_BYTES) * (1 - self.kinds[:, -1])
        return weights

    def similarity_to(self, text: str) -> Vectors:
        """Return the similarity of each passage to another text, such as the title."""
        similarity: Vectors = self.projections @ self.head.project(self.embedded.embed([text]))[0]
        return similarity
