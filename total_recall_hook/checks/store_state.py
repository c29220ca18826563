"""Where the generated files are behind the files that they describe. Each names its repair."""

from collections.abc import Iterable, Iterator, Sequence

from total_recall_hook.checks.codes import INDEX, SEED
from total_recall_hook.checks.finding import Finding, Severity
from total_recall_hook.checks.unreadable import severity_for, unreadable
from total_recall_hook.documents.document import Document
from total_recall_hook.errors import BadFileError
from total_recall_hook.store.index import INDEX_PATH
from total_recall_hook.store.triggers import STORE_PATH, Store
from total_recall_hook.terminal import shell_paths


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
            yield Finding(code, severity_for(document.kind), document.path, problem, SEED, key=reader)


def orphan(path: str) -> Finding:
    problem = f"Has an entry in {STORE_PATH}, but is deleted, untracked or excluded."
    return Finding("orphan", Severity.WARNING, path, problem, SEED)


def exposed(path: str) -> Finding:
    problem = f"Is encrypted, but {STORE_PATH} has its words in plain text."
    return Finding("orphan", Severity.WARNING, path, problem, SEED)


def untracked(path: str) -> Finding:
    problem = f"Has an entry in {STORE_PATH}, but git does not track it."
    fix = f"Add the file to git, or run `total-recall forget {shell_paths(path)}`."
    return Finding("orphan", Severity.WARNING, path, problem, fix)


def outdated_index() -> Finding:
    problem = f"Does not match {STORE_PATH}."
    return Finding("outdated-index", Severity.WARNING, INDEX_PATH, problem, INDEX)
