"""Symbolic links by which an agent would find its instructions, but whose target is not there."""

from collections.abc import Iterator

from total_recall_hook.agents.kinds import HOMES, is_specimen
from total_recall_hook.agents.known import ANY_SOURCE
from total_recall_hook.checks.dead_reference.history import PathHistory
from total_recall_hook.checks.finding import Finding, Severity
from total_recall_hook.checks.view import View


def dangling_links(view: View, history: PathHistory) -> Iterator[Finding]:
    dangling = {
        link: target
        for link, target in view.tree.links.items()
        if target and view.wants(link) and _is_for_agent(view, link) and not history.files.has(target)
    }
    ignored = history.files.ignored(dangling.values())
    for link, target in dangling.items():
        if target in ignored:
            continue
        removal = history.removal(target)
        fate = history.describe_fate(removal) if removal else "does not exist"
        problem = f"This symbolic link leads nowhere: `{target}` {fate}."
        yield Finding("dead-reference", Severity.WARNING, link, problem, key=target)


def _is_for_agent(view: View, link: str) -> bool:
    """Return whether an agent reads the link as a file, or looks into it as a folder."""
    places = ANY_SOURCE.find(link) or ANY_SOURCE.find(f"{link}/")
    is_read = link in HOMES or any(not is_specimen(link, place) for place in places)
    return is_read and not view.discovery.excludes(link)
