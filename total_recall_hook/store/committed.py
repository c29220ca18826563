"""Read the generated files as they were in a commit."""

from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from total_recall_hook.errors import RecallError
from total_recall_hook.git.filters import read_decoded
from total_recall_hook.snapshots.tree import Tree
from total_recall_hook.store.baseline import BASELINE_PATH, Baseline
from total_recall_hook.store.triggers import STORE_PATH, Store

T = TypeVar("T")


def store_at(tree: Tree, commit: str) -> Store:
    return _parsed_at(tree, commit, STORE_PATH, Store.parse)


def baseline_at(tree: Tree, commit: str) -> Baseline:
    return _parsed_at(tree, commit, BASELINE_PATH, Baseline.parse)


def _parsed_at(tree: Tree, commit: str, path: str, parse: Callable[[bytes | None], T]) -> T:
    """Return a generated file of a commit, or an empty one if the commit has none that can be used."""
    assert tree.repo
    with suppress(RecallError):
        real = tree.real(path)
        return parse(read_decoded(tree.repo, f"{commit}:{real}", real))
    return parse(None)
