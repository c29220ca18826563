"""Views of real repositories, and rules with front matter."""

import contextlib

from total_recall_hook.checks.view import View
from total_recall_hook.pipeline.project import Project

BODY = "# Caching\n\nCache each response for a minute. Clear the cache when a response changes.\n"


def rule(front_matter, body=BODY):
    return f"---\n{front_matter}\n---\n{body}"


def view(box):
    with contextlib.chdir(box.root):
        project = Project.on_disk()
    return View.of(project.discovery)


def link(box, path, target):
    (box.root / path).parent.mkdir(parents=True, exist_ok=True)
    (box.root / path).symlink_to(target)


def reported(box, code, *arguments):
    """What `lint` finds of one code."""
    return [finding for finding in box.report("lint", *arguments)["findings"] if finding["code"] == code]
