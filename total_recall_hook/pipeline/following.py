"""Keep the entries of the generated files with their files, through renames, merges and aborted commits."""

from collections.abc import Sequence
from typing import Any

from total_recall_hook.checks.gate import Gate
from total_recall_hook.config.settings import CONFIG_PATH, LOCAL
from total_recall_hook.files import is_within
from total_recall_hook.git.changes import Changes, conflicted, sides_in_progress
from total_recall_hook.git.staging import WriteLog
from total_recall_hook.markdown.document import Document
from total_recall_hook.pipeline.baseline import tighten
from total_recall_hook.pipeline.generated_files import GeneratedFiles
from total_recall_hook.pipeline.project import Project
from total_recall_hook.store.baseline import BASELINE_PATH
from total_recall_hook.store.committed import baseline_at, store_at
from total_recall_hook.store.triggers import STORE_PATH, Store


def follow_commit(project: Project, generated: GeneratedFiles, changes: Changes) -> None:
    """Move the entries of the files that a commit renames, and drop those of the files that it removes."""
    discovery = project.discovery
    gone = set(filter(discovery.is_orphan, changes.paths))
    renamed = {new: old for new, old in changes.renamed.items() if old in gone and new not in gone}
    # An entry does not follow a file that leaves the places where files are looked for.
    generated.move(
        {new: old for new, old in renamed.items() if discovery.kind(new) or not discovery.kind(old)}
    )
    generated.drop(gone)
    if generated.real_path(STORE_PATH) in changes.paths:
        follow_resolutions(project, generated)
    if CONFIG_PATH in changes.paths:
        listed = {*generated.store.entries, *generated.baseline.entries}
        generated.drop(filter(discovery.excludes, listed))


def undo_unstaged(project: Project, generated: GeneratedFiles, changes: Changes) -> bool:
    """Undo what the staged generated files say about edits that are not in this commit.

    An aborted commit or a `seed` leaves such entries behind. A new entry that was paid for is kept. Return
    whether the staged baseline is the hook's own work, and not that of a deliberate `baseline`.
    """
    head, store, baseline = changes.parents[0], generated.store, generated.baseline
    staged = {path for path in (STORE_PATH, BASELINE_PATH) if generated.real_path(path) in changes.changed}
    by_hook = {path for path in staged if WriteLog(project.repo).wrote(generated.original(path))}
    renamed = set(changes.renamed.values())

    def restore_dropped(entries: dict[str, Any], committed: dict[str, Any]) -> None:
        for path in committed.keys() - entries.keys():
            if path in renamed or not project.discovery.is_orphan(path):
                entries[path] = committed[path]

    # Find the entries that differ from the last commit's, and were not made from the staged text.
    committed = Store()
    touched: set[str] = set()
    if STORE_PATH in staged and project.config.store:
        committed = store_at(project.tree, head)
        if STORE_PATH in by_hook:
            restore_dropped(store.entries, committed.entries)
        touched = {path for path, entry in store.entries.items() if entry != committed.entries.get(path)}
    outdated = {
        path
        for path, document in project.load_stored(touched).items()
        if not any(store.current(document, reader) for reader in store.readers(path))
    }

    # Put back their committed scores in the baseline, and the local entries that say which scorer gave those.
    if BASELINE_PATH in by_hook:
        scores = baseline_at(project.tree, head).entries
        reverted = outdated & committed.entries.keys() if project.config.store else set(scores)
        for path in reverted:
            baseline.entries.pop(path, None)
        restore_dropped(baseline.entries, scores)
    for path in outdated:
        if STORE_PATH in by_hook and committed.get(path, LOCAL):
            store.entries[path].setdefault("models", {})[LOCAL] = committed.entries[path]["models"][LOCAL]

    generated.prune(touched.difference(committed.entries, project.tree.paths))
    store.borrow(committed, project.load_stored(touched - changes.paths).values(), [LOCAL])
    return BASELINE_PATH in by_hook


def follow_resolutions(project: Project, generated: GeneratedFiles) -> None:
    """In a merge with conflicts, drop the entries of deleted files, and restore those of kept files."""
    paths = conflicted(project.repo)
    sides = sides_in_progress(project.repo) if paths else []
    if not sides:
        return
    generated.drop(path for path in paths if path not in project.tree.paths)
    lacking = project.load_stored(project.discovery.find(paths - generated.store.entries.keys()))
    if not (project.config.store and lacking):
        return
    for commit in sides:
        generated.store.borrow(store_at(project.tree, commit), lacking.values())
        scores = baseline_at(project.tree, commit).entries
        for path in lacking.keys() & scores.keys():
            generated.baseline.entries.setdefault(path, scores[path])


def follow_missed_changes(
    project: Project, generated: GeneratedFiles, documents: Sequence[Document], folder: str = "."
) -> list[str]:
    """Follow the renames that the hook missed, and drop the entries of files that are gone. Return those."""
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
