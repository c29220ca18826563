"""The settings and their defaults. Field names are the config's keys."""

import re
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

CONFIG_PATH = ".total-recall.yaml"
LOCAL = "local"
OFF = "off"
LEVELS = (OFF, "note", "warning", "error")
CLAUDE_TIERS = ("haiku", "sonnet", "opus")


def tier(reader: str) -> int:
    """Return a Claude reader's place in `CLAUDE_TIERS`. A model id that names none counts as the largest."""
    return next((rank for rank, name in enumerate(CLAUDE_TIERS) if name in reader), len(CLAUDE_TIERS) - 1)


class Kind(StrEnum):
    """What a file is for, strictest first."""

    RULE = "rule"
    SKILL = "skill"
    OVERVIEW = "overview"
    DOC = "doc"


@cache
def _compile(patterns: tuple[str, ...]) -> "GitIgnoreSpec":
    from pathspec import GitIgnoreSpec  # Most configs have no pattern, and the hook runs on every commit.

    try:
        return GitIgnoreSpec.from_lines(patterns)
    except re.error as error:  # Such as [z-a].
        raise ValueError(error) from None


def matches(patterns: tuple[str, ...], path: str) -> bool:
    """Return whether gitignore-style `patterns` select `path`. A malformed pattern raises ValueError."""
    return bool(patterns) and _compile(patterns).match_file(path)


@dataclass(frozen=True)
class Thresholds:
    warn: float = 0.8
    fail: float = 0.6


class Override(NamedTuple):
    files: tuple[str, ...]
    thresholds: tuple[tuple[str, float], ...] = ()
    kind: Kind | None = None
    gate: bool | None = None
    checks: tuple[tuple[str, str], ...] = ()


class LocalSettings(NamedTuple):
    model: str | None = None
    """A Hugging Face repository in place of the default one."""
    revision: str | None = None
    folder: str | None = None
    """A folder of the repository to load the model from, with no download."""
    file: str | None = None
    """The ONNX file within the model's repository or folder."""


class ClaudeSettings(NamedTuple):
    escalate: str | None = "opus"
    """The largest tier that escalation may call, or None for no escalation."""
    budget: float = 5.0
    """US dollars that one run may spend."""
    deadline: float = 30.0
    """Seconds that the hook waits for Claude in all."""
    concurrency: int = 16


class RecallSettings(NamedTuple):
    auto: bool = False
    budget: int = 600
    """Characters that automatic recall may add to one turn."""
    log: bool = False
    holdout: float = 0.0
    """The share of offers to withhold while the log is on."""


class Config(NamedTuple):
    readers: tuple[str, ...] = (LOCAL,)
    second_opinion: str | None = None
    store: bool = True
    on_reader_error: str = "warn"
    thresholds: Thresholds = Thresholds()
    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    overrides: tuple[Override, ...] = ()
    checks: tuple[tuple[str, str], ...] = ()
    """Each code with its level."""
    agents: tuple[str, ...] | None = None
    budget: int = 10_000
    """Tokens that one agent may load into every conversation."""
    local: LocalSettings = LocalSettings()
    claude: ClaudeSettings = ClaudeSettings()
    recall: RecallSettings = RecallSettings()

    def thresholds_for(self, path: str) -> Thresholds:
        thresholds = self.thresholds
        for override in self._overrides(path):
            thresholds = replace(thresholds, **dict(override.thresholds))
        return thresholds

    def kind_for(self, path: str) -> Kind | None:
        return next((o.kind for o in reversed(self._overrides(path)) if o.kind), None)

    def gates(self, path: str) -> bool:
        return next((o.gate for o in reversed(self._overrides(path)) if o.gate is not None), True)

    def level(self, code: str, path: str | None = None) -> str | None:
        """Return the level that the config gives a check, for one file or in general, if it gives one."""
        levels = dict(self.checks)
        if path:
            for override in self._overrides(path):
                levels.update(override.checks)
        return levels.get(code)

    def ever_runs(self, code: str) -> bool:
        return any(level != OFF for level in self._levels(code))

    def may_be_error(self, code: str) -> bool:
        """Return whether the config makes a code an error for any file."""
        return "error" in self._levels(code)

    def _levels(self, code: str) -> list[str | None]:
        """Return a check's level in general, and each level that an override gives it."""
        overridden = [level for override in self.overrides for name, level in override.checks if name == code]
        return [self.level(code), *overridden]

    def _overrides(self, path: str) -> list[Override]:
        return [override for override in self.overrides if matches(override.files, path)]
