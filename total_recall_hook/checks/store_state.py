"""The checks for files that cannot be read, and for generated files that are behind what they describe."""

from collections.abc import Iterator

from total_recall_hook.checks.finding import Finding, Severity
from total_recall_hook.checks.registry import CHECKS
from total_recall_hook.checks.view import View
from total_recall_hook.config.settings import Kind
from total_recall_hook.errors import BadFileError, LockedFileError
from total_recall_hook.snapshots.privacy import behind_unknown_filter, withheld
from total_recall_hook.store.index import INDEX_PATH, is_current
from total_recall_hook.store.triggers import STORE_PATH
from total_recall_hook.terminal import shell_paths


def find_unreadable(view: View) -> Iterator[Finding]:
    assert view.scores
    for path, error in view.scores.unreadable.items():
        yield _unreadable(view, path, error)


def find_outdated_entries(view: View) -> Iterator[Finding]:
    """Yield the `missing` and `stale` findings."""
    assert view.scores
    store = view.scores.store
    for path, document in view.scores.documents.items():
        if path in view.once(needing_no_entry):
            continue
        for reader in view.scores.gate.readers:
            if store.get(path, reader) is None:
                code, problem = "missing", f"Has no {reader} entry in {STORE_PATH}."
            elif not store.current(document, reader):
                code, problem = "stale", f"Its {reader} entry is stale: it was not made from this text."
            else:
                continue
            try:
                _ = document.outline
            except BadFileError as error:  # `seed` would refuse it.
                yield _unreadable(view, path, error)
                break
            yield Finding(code, _severity(document.kind), path, problem, CHECKS[code].help, key=reader)


def find_orphans(view: View) -> Iterator[Finding]:
    assert view.scores
    store, seed = view.scores.store, CHECKS["orphan"].help
    for path in store.entries:
        if view.change and path not in view.change.paths:
            continue
        if path in view.once(_private):
            problem, fix = f"Is encrypted, but {STORE_PATH} has its words in plain text.", seed
        elif not view.discovery.is_orphan(path):
            continue
        elif store.has_paid_entry(path) and view.discovery.is_untracked(path):
            problem = f"Has an entry in {STORE_PATH}, but git does not track it."
            fix = f"Add the file to git, or run `total-recall forget {shell_paths(path)}`."
        else:
            problem, fix = f"Has an entry in {STORE_PATH}, but is deleted, untracked or excluded.", seed
        yield Finding("orphan", Severity.WARNING, path, problem, fix)


def find_outdated_index(view: View) -> Iterator[Finding]:
    assert view.scores
    if not is_current(view.tree.read_own(INDEX_PATH), view.scores.store):
        problem, fix = f"Does not match {STORE_PATH}.", CHECKS["outdated-index"].help
        yield Finding("outdated-index", Severity.WARNING, INDEX_PATH, problem, fix)


def needing_no_entry(view: View) -> set[str]:
    """Return the files that are encrypted, or that have no entry and a git filter that may encrypt them."""
    assert view.scores
    unstored = view.scores.documents.keys() - view.scores.store.entries.keys()
    return view.once(_private) | behind_unknown_filter(view.tree, unstored)


def _private(view: View) -> set[str]:
    """Return the encrypted files, whose words the store must not have."""
    assert view.scores
    encrypted = (path for path, document in view.scores.documents.items() if document.encrypted)
    return withheld(view.tree, encrypted, [STORE_PATH, INDEX_PATH])


def _unreadable(view: View, path: str, error: BadFileError) -> Finding:
    if view.scores and path in view.scores.named:
        severity = Severity.ERROR
    elif isinstance(error, LockedFileError):
        severity = Severity.NOTE
    else:
        severity = _severity(view.discovery.any_kind(path))
    return Finding("unreadable", severity, path, f"The file {error}")


def _severity(kind: Kind) -> Severity:
    """Return the severity of a fault that leaves a file unjudged. Only a rule could have failed."""
    return Severity.ERROR if kind is Kind.RULE else Severity.WARNING
