"""Keep the entries of the generated files with their files, through renames, merges and aborted commits."""

from collections.abc import Sequence
from typing import Any

from total_recall_hook.checks.gate.gate import Gate
from total_recall_hook.config.settings import CONFIG_PATH, LOCAL
from total_recall_hook.files import is_within
from total_recall_hook.git.changes import Changes, conflicted, sides_in_progress
from total_recall_hook.git.journal import Journal
from total_recall_hook.markdown.document import Document
from total_recall_hook.pipeline.baseline import tighten
from total_recall_hook.pipeline.generated_files import GeneratedFiles
from total_recall_hook.pipeline.previous import baseline_at, store_at
from total_recall_hook.pipeline.project import Project
from total_recall_hook.store.baseline import BASELINE_PATH
from total_recall_hook.store.triggers import STORE_PATH, Store


def follow_commit(project: Project, generated: GeneratedFiles, changes: Changes) -> None:
    """Move the entries of the files that a commit renames, and drop those of the files that it removes."""
    discovery = project.discovery
    gone = set(filter(discovery.is_orphan, changes.paths))
    renamed = {new: old for new, old in changes.renamed.items() if old in gone and new not in gone}
    # An entry does not follow a file that leaves the places where files are looked for.
    kind = discovery.kind
    generated.move({new: old for new, old in renamed.items() if kind(new) or not kind(old)})
    generated.drop(gone)
    if generated.real_path(STORE_PATH) in changes.paths:
        follow_resolutions(project, generated)
    if CONFIG_PATH in changes.paths:
        listed = {*generated.store.entries, *generated.baseline.entries}
        generated.drop(filter(discovery.excludes, listed))


def forget_unstaged(project: Project, generated: GeneratedFiles, changes: Changes) -> bool:
    """Go back to the last commit for such files. A new entry that was paid for is never given up.

    Returns whether the staged baseline was the hook's own work.
    """
    head, renamed = changes.parents[0], set(changes.renamed.values())
    staged = {
        output for output in (STORE_PATH, BASELINE_PATH) if generated.real_path(output) in changes.changed
    }
    # And not by a deliberate `forget` or `baseline`.
    ours = {output for output in staged if Journal(project.repo).wrote(generated.original(output))}

    def restore(entries: dict[str, Any], before: dict[str, Any]) -> None:
        gone = before.keys() - entries.keys()
        entries |= {
            path: before[path] for path in gone if path in renamed or not project.discovery.is_orphan(path)
        }

    store, before = generated.store, Store()
    touched: set[str] = set()
    if STORE_PATH in staged and project.config.store:
        before = store_at(project, head)
        if STORE_PATH in ours:
            restore(store.entries, before.entries)
        touched = {path for path, entry in store.entries.items() if entry != before.entries.get(path)}
    outdated = {
        path
        for path, document in project.load_stored(touched).items()
        if not any(store.current(document, reader) for reader in store.readers(path))
    }
    if BASELINE_PATH in ours:
        entries, figures = generated.baseline.entries, baseline_at(project, head).entries
        for path in outdated & before.entries.keys() if project.config.store else entries.keys() & figures:
            entries.pop(path, None)
        restore(entries, figures)
    for path in outdated if STORE_PATH in ours else ():  # The entry says which scale the figure is on.
        if before.get(path, LOCAL):
            store.entries[path].setdefault("models", {})[LOCAL] = before.entries[path]["models"][LOCAL]
    generated.prune(touched.difference(before.entries, project.tree.paths))
    store.borrow(before, project.load_stored(touched - changes.paths).values(), [LOCAL])
    return BASELINE_PATH in ours


def follow_resolutions(project: Project, generated: GeneratedFiles) -> None:
    """A file that was given up loses its entries, and one that was kept gets back those of either side."""
    paths = conflicted(project.repo)
    sides = sides_in_progress(project.repo) if paths else []
    if not sides:
        return
    generated.drop(path for path in paths if path not in project.tree.paths)
    if project.config.store:
        lacking = project.load_stored(project.discovery.find(paths - generated.store.entries.keys()))
        for commit in sides if lacking else ():
            generated.store.borrow(store_at(project, commit), lacking.values())
            figures = baseline_at(project, commit).entries
            for path in lacking.keys() & figures.keys():
                generated.baseline.entries.setdefault(path, figures[path])


def tidy(
    project: Project, generated: GeneratedFiles, documents: Sequence[Document], folder: str = "."
) -> list[str]:
    """Follow renames that the hook did not see, and drop the entries of files that are gone.

    Returns the dropped paths.
    """
    store = generated.store
    orphans = [
        path
        for path in sorted({*store.entries, *generated.baseline.entries})
        if project.discovery.is_orphan(path) and is_within(path, folder)
    ]
    by_digest: dict[str | None, list[str]] = {}
    for path in orphans:
        for digest in {result.digest for r in store.readers(path) if (result := store.get(path, r))}:
            by_digest.setdefault(digest, []).append(path)
    for document in documents:
        olds = next(filter(None, map(by_digest.get, sorted(document.digests))), None)
        if olds and document.path not in store.entries:
            generated.move({document.path: olds.pop(0)})
    dropped = generated.prune(orphans)
    tighten(Gate(project.config, generated.baseline), documents, store)
    return dropped
