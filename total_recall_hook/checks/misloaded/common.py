"""What the kinds of fault share."""

from functools import partial

from total_recall_hook.agents.header import Header
from total_recall_hook.agents.inventory import Entry
from total_recall_hook.agents.scope import scope_of
from total_recall_hook.checks.dead_scope.rules import Scoped, all_files
from total_recall_hook.checks.dead_scope.unseen import fixed_part
from total_recall_hook.checks.finding import Finding, Severity
from total_recall_hook.checks.view import View

warning = partial(Finding, "misloaded", Severity.WARNING)


def would_load(view: View, entry: Entry, header: Header) -> bool:
    """Return whether the scope still covers its code, which a pattern for a lost place puts in doubt."""
    scoping = entry.source.scoping
    if scoping is None or not (patterns := scope_of(header, scoping).patterns):
        return True
    rule, files = Scoped(entry, scoping, header, patterns), all_files(view)
    placed = (pattern for pattern in patterns if fixed_part(pattern) and not pattern.startswith("!"))
    return rule.matches_any(files) and all(any(rule.matching(pattern, files)) for pattern in placed)


def is_meant_for_agent(view: View, entry: Entry) -> bool:
    """As a fixture, a record, a vendored file or the README of a folder of rules is not."""
    is_readme = entry.name.lower().rpartition("/")[2].startswith("readme.")
    return not is_readme and not entry.is_specimen and view.discovery.kind(entry.path) is not None
