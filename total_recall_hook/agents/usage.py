"""Which agents a project uses, going by its files."""

import re
from collections.abc import Collection

from total_recall_hook.agents.agent import Agent
from total_recall_hook.agents.kinds import is_paperwork
from total_recall_hook.agents.known import AGENTS, SOURCES
from total_recall_hook.agents.locator import Location, Locator
from total_recall_hook.snapshots.tree import VENDORED

ANY_SOURCE = Locator(SOURCES)

_OUR_FILES = (".claude/triggers.json", ".claude/recall-index.json")
_TESTS = {"test", "tests", "spec", "e2e", "evals", "benchmarks", "docs"}
"""Such a folder may have instructions of its own. One further down is what it tests or shows."""
_SPECIMENS = {
    *("fixture", "template", "example", "sample", "demo", "starter", "scaffold", "skeleton", "boilerplate"),
    *("testdata", "snapshot", "mock", "golden", "preset", "stub", "backup", "cookiecutter"),
}


def agents_in_use(names: Collection[str], paths: Collection[str]) -> list[str]:
    """`names` are those of `paths` that `ANY_SOURCE` may find, and the names that links give them."""
    owned = {at.source for name in names for at in ANY_SOURCE.find(name)[:1] if _shows_use(name, at)}
    # An installer of skills makes a folder for every agent that it has heard of.
    tops = (name.lower().split("/") for name in names if name[0] == "." and name not in _OUR_FILES)
    homes = {steps[0] for steps in tops if steps[1:2] != ["skills"]}

    def is_used(agent: Agent) -> bool:
        has_settings = any(path in paths for path in agent.settings)
        return has_settings or not (owned.isdisjoint(agent.sources) and homes.isdisjoint(agent.homes))

    return [name for name, agent in AGENTS.items() if is_used(agent)]


def is_specimen(name: str, at: Location) -> bool:
    """Whether the file is a fixture, a template, an example or a page about an agent, and not for it."""
    if not at.folder:
        return False
    folders = at.folder.lower().split("/")
    if at.source.root_only:
        return True
    if at.source.place[0] != "." and name.rpartition("/")[2].islower() != at.source.place.islower():
        return True
    words = {word.removesuffix("s") for word in re.findall("[a-z]+", at.folder.lower())}
    if words & _SPECIMENS or any(folder in VENDORED or is_paperwork(folder) for folder in folders):
        return True
    above = folders if "/" in at.source.place else folders[:-1]
    return any(folder.strip("_") in _TESTS or folder in ("skills", "worktrees") for folder in above)


def _shows_use(name: str, at: Location) -> bool:
    source = at.source
    return source.own and source.when != "never" and not is_specimen(name, at)
