"""Gather the three kinds of loading fault."""

from total_recall_hook.checks.finding import Finding
from total_recall_hook.checks.misloaded import front_matter, limits, skipped
from total_recall_hook.checks.view import View


def find(view: View) -> list[Finding]:
    found = (*front_matter.find(view), *skipped.find(view), *limits.find(view))
    return [finding for finding in found if not view.discovery.excludes(finding.path)]
