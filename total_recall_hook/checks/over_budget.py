"""The `over-budget` check: an agent loads more into every conversation than the budget allows."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from total_recall_hook.agents.known import AGENTS
from total_recall_hook.agents.loading import LoadedFile
from total_recall_hook.checks.finding import Finding, Place, Severity
from total_recall_hook.checks.view import View
from total_recall_hook.config.settings import Config

_ALLOWED_GROWTH = 500
"""The tokens that a change may add, without a finding, to what is over the budget already."""
_FILES_SHOWN = 3
_FILES_FOR_ADVICE = 10
"""Only so many of the heaviest files are parsed, to find a saving to name."""
_MINOR_EXCESS = 1.5
"""Below this multiple of the default budget, an excess that was there before is only a note."""


class _Excess(NamedTuple):
    agent: str
    files: Sequence[LoadedFile]
    """What the agent always loads, heaviest first."""
    at: LoadedFile
    """The heaviest file, or the one to which a change added most."""
    growth: str = ""
    """The words that give the total before the change."""
    is_worse: bool = True
    """It is False if a change neither crossed the budget nor added more than is allowed."""


def find(view: View) -> Iterator[Finding]:
    for first, *others in view.once(_by_file).values():
        also = ", ".join(
            f"{AGENTS[other.agent].title} ({_total(other.files):,}{other.growth})" for other in others
        )
        problem = (
            f"{AGENTS[first.agent].title} loads about {_total(first.files):,} tokens into every conversation"
            f"{first.growth}. The budget is {view.config.budget:,}, and this file has {first.at.tokens:,}."
        )
        heaviest = (file for file in first.files[:_FILES_SHOWN] if file is not first.at)
        yield Finding(
            "over-budget",
            Severity.WARNING,
            first.at.path,
            f"{problem} Also over: {also}." if also else problem,
            f"`total-recall context --agent {first.agent}` shows what to scope or shorten."
            f"{_split_advice(view, first) if first.is_worse else ''}",
            related=tuple(Place(file.path, f"has {file.tokens:,} tokens") for file in heaviest),
            key=first.agent,
            is_minor_if_old=all(_is_near_default(view, excess) for excess in (first, *others)),
        )


def is_new(finding: Finding, view: View) -> bool:
    return view.once(_by_file)[finding.path][0].is_worse


def _by_file(view: View) -> dict[str, list[_Excess]]:
    """Group the agents by the file that weighs them down. Those that a change made worse come first."""
    by_file: dict[str, list[_Excess]] = {}
    excesses = filter(None, (_excess(view, agent) for agent in view.loading.agents))
    for excess in sorted(excesses, key=lambda excess: not excess.is_worse):
        by_file.setdefault(excess.at.path, []).append(excess)
    return by_file


def _excess(view: View, agent: str) -> _Excess | None:
    """Return what the agent loads if it is over the budget. A merge counts from its heavier parent."""
    files = sorted(view.loading.context(agent), key=lambda file: (-file.tokens, file.path))
    wanted = [file for file in files if view.wants(file.path)]
    if _total(files) <= view.config.budget or not wanted:
        return None
    if view.change is None:
        return _Excess(agent, files, wanted[0])
    names = (name for file in files for name in view.discovery.names(file.path))
    if view.change.paths.isdisjoint(names) and not view.change.removed:  # A removal can uncover a file.
        return None
    before = max((parent.loading.context(agent) for parent in view.parents), key=_total, default=[])
    is_worse = _total(before) <= view.config.budget or _total(files) - _total(before) > _ALLOWED_GROWTH
    had, renamed = {file.path: file.tokens for file in before}, view.change.renamed
    grown = max(wanted, key=lambda file: file.tokens - had.get(renamed.get(file.path, file.path), 0))
    return _Excess(agent, files, grown, f", up from {_total(before):,}", is_worse)


def _is_near_default(view: View, excess: _Excess) -> bool:
    """Return whether the project has chosen no budget of its own, and is not far over ours."""
    return view.config.budget == Config().budget and _total(excess.files) < _MINOR_EXCESS * view.config.budget


def _total(files: Sequence[LoadedFile]) -> int:
    return sum(file.tokens for file in files)


def _split_advice(view: View, excess: _Excess) -> str:
    """Return a sentence on the plan of `split --by-scope`, or "" if the heaviest files offer no saving."""
    from total_recall_hook.checks.savings import Savings  # Few commits need it, or the Markdown parser.

    heaviest = [file.path for file in excess.files[:_FILES_FOR_ADVICE]]
    saving = view.once(Savings).largest(heaviest) if view.commit is None else None
    if saving is None:
        return ""
    return f" `total-recall split --by-scope` plans savings, one of which is to {saving.action}."
