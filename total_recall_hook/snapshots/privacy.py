"""Find the files that git encrypts or ignores, so that nothing made from them is committed as plain text."""

from collections.abc import Collection, Iterable

from total_recall_hook.files import path_prefixes, relative_to
from total_recall_hook.git import filters
from total_recall_hook.git.repo import Repo
from total_recall_hook.snapshots.forms import LFS_DRIVER, Forms
from total_recall_hook.snapshots.tree import Tree


def withheld(tree: Tree, paths: Iterable[str], outputs: Iterable[str]) -> set[str]:
    """Return those of `paths` from which nothing may be written to the files `outputs`.

    An encrypted file is withheld unless the outputs go through the same filter. A git-ignored one, such as
    the plain copy that git-secret keeps, is withheld unless git ignores the outputs too.
    """
    repo = tree.repo
    paths = [path for path in paths if repo and relative_to(tree.root, path)]
    if not (repo and paths):
        return set()
    outputs = [tree.real(output) for output in outputs]
    drivers = filters.drivers(repo, [*paths, *outputs])
    exposed = [p for p in paths if p in drivers and any(drivers.get(o) != drivers[p] for o in outputs)]
    ignored = repo.ignored(paths)
    if ignored and repo.ignored(outputs) == set(outputs):
        ignored = set()
    return ignored | encrypted(tree, exposed)


def encrypted(tree: Tree, paths: Iterable[str]) -> set[str]:
    """Return those of `paths` that git stores only as a cipher, or would once they are added."""
    found = set()
    for path, forms in tree.read_forms(filter(tree.exists, paths)).items():
        if forms.is_encrypted or _is_staged_as_cipher(tree, path, forms.driver):
            found.add(path)
    return found


def change_of_audience(tree: Tree, source: str, target: str) -> str | None:
    """Return why text that moves from one path to another would reach other readers once it is committed."""
    repo = tree.repo
    if repo is None:
        return None
    for path in (source, target):
        if reason := _why_not_committed(repo, path):
            return f"Git would not commit a change to {path}, since {reason}"
    ignored = repo.ignored([source, target])
    if len(ignored) == 1:
        [hidden], [shared] = ignored, {source, target} - ignored
        return (
            f"Git ignores {hidden} but not {shared}, so this would change who gets the text. "
            "Have git ignore both or neither."
        )
    drivers = filters.drivers(repo, [source, target])
    is_hidden = encrypted(tree, [source]) or drivers.get(target, LFS_DRIVER) != LFS_DRIVER
    if drivers.get(source) != drivers.get(target) and is_hidden:
        return (
            f"{source} and {target} do not have the same git filter, so this could change who can read the "
            "text. Give them the same one in .gitattributes."
        )
    return None


def behind_unknown_filter(tree: Tree, paths: Collection[str]) -> set[str]:
    """Return those of `paths` with a filter that this clone cannot run, and which may be ciphers."""
    if tree.repo is None:
        return set()
    drivers = filters.drivers(tree.repo, paths)
    unknown = {driver for driver in set(drivers.values()) if not filters.is_configured(tree.repo, driver)}
    return {path for path, driver in drivers.items() if driver in unknown}


def _is_staged_as_cipher(tree: Tree, path: str, driver: str) -> bool:
    """Return whether git's index holds a cipher. A missing or broken filter lets an edited file through."""
    if not (driver and tree.repo and path in tree.repo.entries):
        return False
    blob = tree.repo.blob(tree.repo.entries[path].blob)
    return Forms(blob, blob, driver).is_encrypted


def _why_not_committed(repo: Repo, path: str) -> str | None:
    for folder in list(path_prefixes(path))[:-1]:
        if folder in repo.entries.submodules or (repo.root / folder / ".git").exists():
            return f"{folder} is a repository of its own. Choose a file outside it."
    if path in repo.entries:
        entry = repo.entries[path]
        if (entry.sparse or not entry.watched) and (repo.root / path).exists():
            return "it is in conflict, or marked assume-unchanged or skip-worktree. Clear that first."
    elif _is_outside_sparse_checkout(repo, path):
        return "it is outside the sparse checkout. Add its folder with `git sparse-checkout add`."
    return None


def _is_outside_sparse_checkout(repo: Repo, path: str) -> bool:
    from pathspec import PathSpec

    patterns = repo.git_dir / "info/sparse-checkout"
    if not (patterns.exists() and repo.ask("config", "--bool", "core.sparseCheckout") == "true"):
        return False
    lines = patterns.read_text(encoding="utf-8", errors="surrogateescape").splitlines()
    return not PathSpec.from_lines("gitignore", lines).match_file(path)
