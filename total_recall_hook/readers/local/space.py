"""The model's vectors, centred so that what all engineering prose has in common does not count."""

import json
from collections.abc import Callable, Sequence
from copy import copy
from pathlib import Path

import numpy as np

from total_recall_hook.embedding.embedder import Vectors, unit

TOPICS = {
    "testing": "writing unit tests, mocks, fixtures and test coverage",
    "commit messages": "git commit message format",
    "git workflow": "git branches, merging, pull requests and code review",
    "build commands": "commands to install, build and run the project",
    "dev environment": "local development environment and tool setup",
    "linting": "running the linter, formatter and type checker",
    "code style": "code style, naming conventions, functions and imports",
    "types": "static types, interfaces and type annotations",
    "comments": "code comments and docstrings",
    "documentation": "writing documentation pages, readme and markdown",
    "architecture": "architecture, layers, modules and their responsibilities",
    "project layout": "directory structure and key files",
    "project overview": "project overview, purpose and technology stack",
    "dependencies": "dependencies, package manager and version pinning",
    "releases": "releases, version numbers, changelog and publishing",
    "ci": "continuous integration pipelines and github actions",
    "deployment": "deployment to production servers and cloud infrastructure",
    "containers": "docker images, containers and kubernetes",
    "configuration": "configuration files, settings and environment variables",
    "security": "security, secrets, input validation and vulnerabilities",
    "authentication": "authentication, sessions, roles and permissions",
    "error handling": "error handling, exceptions and retries",
    "logging": "logging, metrics and monitoring",
    "debugging": "debugging and troubleshooting problems",
    "performance": "performance, caching and memory use",
    "concurrency": "concurrency, threads, async tasks and queues",
    "database": "database schema, sql queries and migrations",
    "api design": "http api endpoints, requests and responses",
    "data models": "domain models, schemas and serialization",
    "ui components": "user interface components, views and props",
    "styling": "css styling, colors, themes and layout",
    "state management": "frontend state management and data fetching",
    "routing": "pages, urls, routing and navigation",
    "accessibility": "accessibility, keyboard and screen readers",
    "localization": "translations, languages and locales",
    "code generation": "generated code and code generators",
    "command line": "command line interface, flags and shell scripts",
    "planning": "planning tasks, tickets and asking before making changes",
    "agent behavior": "how the ai assistant should respond, use tools and delegate",
    "payments": "payments, billing and money",
}
"""The subjects that rule files commonly cover: a short name for each, and the text to embed."""

GENERIC_TITLES = (
    "general rules",
    "project conventions",
    "instructions for the AI coding agent",
    "CLAUDE.md",
    "gotchas and common pitfalls",
    "development workflow",
    "miscellaneous notes",
)
"""Titles that name no subject."""

CENTRE_PATH = Path(__file__).with_name("centre.json")
"""It holds the default model's mean excerpt of a rule, and its dot product with the mean topic."""

_SAME_MODEL_TOLERANCE = 0.005


class EmbeddingSpace:
    def __init__(self, embed: Callable[[Sequence[str]], Vectors]) -> None:
        self._embed = embed
        vectors = embed([*TOPICS.values(), *GENERIC_TITLES])
        self.centre: Vectors = vectors[: len(TOPICS)].mean(0)
        self.topics, self.generic = np.split(unit(vectors - self.centre), [len(TOPICS)])
        self._excerpt_centre = _excerpt_centre(self.centre)

    def with_embedder(self, embed: Callable[[Sequence[str]], Vectors]) -> "EmbeddingSpace":
        """Return the same space with another function for the same model, such as a cache."""
        space = copy(self)
        space._embed = embed
        return space

    def embed(self, texts: Sequence[str]) -> Vectors:
        """Return centred unit vectors for prose."""
        return self._centred(self.centre, texts)

    def embed_excerpts(self, texts: Sequence[str]) -> Vectors:
        """Return centred unit vectors for Markdown source, which has its own centre."""
        return self._centred(self._excerpt_centre, texts)

    def _centred(self, centre: Vectors, texts: Sequence[str]) -> Vectors:
        distinct = {text: row for row, text in enumerate(dict.fromkeys(texts))}
        return unit(self._embed(list(distinct)) - centre)[[distinct[text] for text in texts]]


def similarity(*kinds: Vectors) -> Vectors:
    """Return the cosine of each pair of passages, averaged over the kinds of vector."""
    mean: Vectors = np.mean([vectors @ vectors.T for vectors in kinds], 0)
    return mean


def _excerpt_centre(topics: Vectors) -> Vectors:
    """Return the shipped centre if the vectors show the default model, or else the mean topic."""
    shipped = json.loads(CENTRE_PATH.read_bytes())
    centre = np.array(shipped["centre"], np.float32)
    same = (
        centre.shape == topics.shape and abs(centre @ topics - shipped["to_topics"]) < _SAME_MODEL_TOLERANCE
    )
    return centre if same else topics
