"""Score the files that the commit changes, run the checks, and stage the store and the index.

Outside a commit, as under `pre-commit run`, it writes nothing and does what `check` does.
"""

import os
from argparse import ArgumentParser, Namespace
from contextlib import ExitStack

from total_recall_hook.config.settings import CONFIG_PATH
from total_recall_hook.git.listing import LIST_INDEX
from total_recall_hook.git.repo import Repo, prefetch_location

EXAMPLES = """
total-recall init    install it, so that git runs it
"""


def add_arguments(parser: ArgumentParser) -> None:
    pass


def run(args: Namespace) -> int:
    return _commit() if os.environ.get("GIT_INDEX_FILE") else _check()


def _commit() -> int:
    """Run the hook in a commit.

    Every commit pays for this, so git's queries are started ahead, and the imports are made while they run.
    """
    with prefetch_location():
        from total_recall_hook.git.changes import staged_changes, staged_queries

        repo = Repo.current(committing=True)
    with ExitStack() as running:
        running.enter_context(repo.prefetch(LIST_INDEX, *staged_queries()))
        from total_recall_hook.pipeline.project import Project
        from total_recall_hook.snapshots.tree import StagedTree
        from total_recall_hook.store.baseline import BASELINE_PATH
        from total_recall_hook.store.triggers import STORE_PATH

        tree = StagedTree(repo)
        running.enter_context(repo.prefetch(*tree.own_queries(CONFIG_PATH, STORE_PATH, BASELINE_PATH)))
        from total_recall_hook.pipeline.fast_path import has_work
        from total_recall_hook.pipeline.generated_files import GeneratedFiles

        project, changes = Project(tree), staged_changes(repo)
        generated = GeneratedFiles(project, resolve_conflicts=True)
        if not has_work(project, generated, changes):
            return 0
        from total_recall_hook.pipeline import commit

        return commit.run(project, generated, changes)


def _check() -> int:
    """Run `check` with its default options, or `lint` if the project keeps no store."""
    from total_recall_hook.commands import check, lint
    from total_recall_hook.pipeline.project import Project

    command = check if Project.tracked().config.store else lint
    parser = ArgumentParser()
    command.add_arguments(parser)
    return int(command.run(parser.parse_args([])))
