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
NAMES = tuple(KINDS.values())[:-2]
"""The kinds that could name a file: all but a product's feature and text about the file."""

PROBE = "Write a test for each change."
"""Its vector shows whether a model is the one that the head was fitted to."""
_SAME_MODEL = 0.95
_UNFITTED_SHARPNESS = 10
_KIND_WEIGHT = 1 / 3
_COUNTED_BYTES = (50, 1000)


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
        if self.probe is not None and probe.shape == self.probe.shape and probe @ self.probe > _SAME_MODEL:
            return self
        return unfitted_head(embed)

    def kinds(self, vectors: Vectors) -> Vectors:
        """Return the probability of each kind of work, for each of the model's vectors."""
        odds = np.exp((vectors - self.centre) @ self.weights.T + self.biases)
        probabilities: Vectors = odds / odds.sum(1, keepdims=True)
        return probabilities

    def place(self, vectors: Vectors) -> Vectors:
        """Return unit vectors whose dot product is a similarity both in meaning and in kind of work."""
        meaning, work = unit(vectors - self.centre), unit(np.sqrt(self.kinds(vectors)[:, :-1]))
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
    def places(self) -> Vectors:
        return self.head.place(self.embedded.vectors)

    @cached_property
    def similarity(self) -> Vectors:
        return self.places @ self.places.T

    @cached_property
    def weights(self) -> Vectors:
        """About the size of each passage, less the share of it that is about the file itself."""
        weights: Vectors = np.clip(self.embedded.lengths, *_COUNTED_BYTES) * (1 - self.kinds[:, -1])
        return weights

    def similarity_to(self, text: str) -> Vectors:
        """Return the similarity of each passage to another text, such as the title."""
        similarity: Vectors = self.places @ self.head.place(self.embedded.embed([text]))[0]
        return similarity
