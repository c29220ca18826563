"""Which files' text git keeps from its readers, so that nothing made from it is committed in the open."""

from collections.abc import Collection, Iterable

from total_recall_hook.documents.forms import Forms
from total_recall_hook.documents.tree import Tree
from total_recall_hook.files import relative_to
from total_recall_hook.git import filters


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


def behind_unknown_filter(tree: Tree, paths: Collection[str]) -> set[str]:
    """Return those of `paths` with a filter that this clone cannot run, and which may be ciphers."""
    if tree.repo is None:
        return set()
    drivers = filters.drivers(tree.repo, paths)
    unknown = {driver for driver in set(drivers.values()) if not filters.is_configured(tree.repo, driver)}
    return {path for path, driver in drivers.items() if driver in unknown}


def _is_staged_as_cipher(tree: Tree, path: str, driver: str) -> bool:
    """Look at git's index too, since a filter that is missing or broken lets an edited file through."""
    if not (driver and tree.repo and path in tree.repo.entries):
        return False
    blob = tree.repo.blob(tree.repo.entries[path].blob)
    return Forms(blob, blob, driver).is_encrypted
