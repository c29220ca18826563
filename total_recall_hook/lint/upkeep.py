"""Findings about files that cannot be read and a store that is behind. Each names its repair."""

from collections.abc import Iterable, Iterator, Sequence

from total_recall_hook.config.settings import Kind
from total_recall_hook.documents.document import Document
from total_recall_hook.errors import BadFileError
from total_recall_hook.lint.findings import Finding, Severity
from total_recall_hook.store.baseline import BASELINE_PATH
from total_recall_hook.store.index import INDEX_PATH
from total_recall_hook.store.triggers import STORE_PATH, Store
from total_recall_hook.terminal import shell_paths

_SEED = "Run `total-recall seed`."


def unreadable(path: str, kind: Kind, error: BadFileError) -> Finding:
    return Finding("unreadable", _severity(kind), path, f"The file {error}")


def outdated_entries(
    documents: Iterable[Document], store: Store, readers: Sequence[str]
) -> Iterator[Finding]:
    for document in documents:
        for reader in readers:
            if store.get(document.path, reader) is None:
                code, problem = "missing", f"Has no {reader} entry in {STORE_PATH}."
            elif not store.current(document, reader):
                code, problem = "stale", f"Its {reader} entry is stale: it was not made from this text."
            else:
                continue
            try:
                _ = document.outline
            except BadFileError as error:  # `seed` would refuse it.
                yield unreadable(document.path, document.kind, error)
                break
            yield Finding(code, _severity(document.kind), document.path, problem, _SEED)


def orphan(path: str) -> Finding:
    problem = f"Has an entry in {STORE_PATH}, but is deleted, untracked or excluded."
    return Finding("orphan", Severity.WARNING, path, problem, _SEED)


def untracked(path: str) -> Finding:
    problem = f"Has an entry in {STORE_PATH}, but git does not track it."
    fix = f"Add the file to git, or run `total-recall forget {shell_paths(path)}`."
    return Finding("orphan", Severity.WARNING, path, problem, fix)


def outdated_index() -> Finding:
    problem = f"Does not match {STORE_PATH}."
    return Finding("outdated-index", Severity.WARNING, INDEX_PATH, problem, "Run `total-recall index`.")


def outdated_baseline(path: str) -> Finding:
    problem = f"Passes now, but is still in {BASELINE_PATH}, so it could slip back."
    return Finding("outdated-baseline", Severity.WARNING, path, problem, "Run `total-recall baseline`.")


def _severity(kind: Kind) -> Severity:
    return Severity.ERROR if kind is Kind.RULE else Severity.WARNING
