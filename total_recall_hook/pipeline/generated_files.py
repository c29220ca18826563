"""Load the store, the index and the baseline together, change them in memory, and write what changed."""

import os
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from itertools import filterfalse

from total_recall_hook.config.settings import LOCAL
from total_recall_hook.errors import RecallError
from total_recall_hook.files import write_atomic
from total_recall_hook.git.changes import conflict_sides, renamed_after
from total_recall_hook.git.repo import STATE_FOLDER
from total_recall_hook.git.staging import Update
from total_recall_hook.pipeline.project import Project
from total_recall_hook.snapshots.privacy import withheld
from total_recall_hook.store.baseline import BASELINE_PATH, Baseline
from total_recall_hook.store.encoding import Json, encode, encode_index, encode_store, has_conflict
from total_recall_hook.store.index import INDEX_PATH, build_index, parse_index
from total_recall_hook.store.merging import Sides, merge_baselines, merge_stores, sides_from_markers
from total_recall_hook.store.triggers import STORE_PATH, Store
from total_recall_hook.terminal import shell_paths, tell

OUTPUTS = (STORE_PATH, INDEX_PATH, BASELINE_PATH)
_ENCODERS = {STORE_PATH: encode_store, INDEX_PATH: encode_index, BASELINE_PATH: encode}
_LOCK_SECONDS = 60


class GeneratedFiles:
    def __init__(self, project: Project, *, resolve_conflicts: bool = False) -> None:
        self._project, self._resolve_conflicts = project, resolve_conflicts
        self._originals: dict[str, bytes | None] = {}
        self.resolved: list[str] = []
        """The files that had conflict markers."""
        self.written: list[str] = []
        self.purged: set[str] = set()
        """The encrypted or git-ignored files whose entries are being taken out of the generated files."""

    def original(self, path: str) -> bytes | None:
        """Return a file's content as it was found. With `store: false`, only the baseline is read."""
        if path not in self._originals:
            used = self._project.config.store or path == BASELINE_PATH
            self._originals[path] = self._project.tree.read_own(path) if used else None
        return self._originals[path]

    @cached_property
    def store(self) -> Store:
        sides = self._conflict(STORE_PATH)
        return merge_stores(sides, self._digest) if sides else Store.parse(self.original(STORE_PATH))

    @cached_property
    def baseline(self) -> Baseline:
        sides = self._conflict(BASELINE_PATH)
        baseline = merge_baselines(sides) if sides else Baseline.parse(self.original(BASELINE_PATH))
        # Follow the renames that no hook recorded, as on the web or with `store: false`.
        tree, kind = self._project.tree, self._project.discovery.kind
        gone = {path for path in baseline.entries if path not in tree.paths}
        if gone and tree.repo:
            renamed = renamed_after(tree.repo, self.real_path(BASELINE_PATH))
            baseline.move({new: old for new, old in renamed.items() if old in gone and kind(new)})
        return baseline

    @cached_property
    def is_storeless(self) -> bool:
        """Whether the project keeps no store. One that git ignores counts as kept, even in a fresh clone."""
        repo, path = self._project.tree.repo, self.real_path(STORE_PATH)
        if self.original(STORE_PATH) is not None:
            return False
        return not (self._project.config.store and repo and (path in repo.entries or repo.ignored([path])))

    def move(self, renamed: Mapping[str, str]) -> None:
        """Carry entries from old paths to new ones. `renamed` has the old path by the new."""
        for new, old in renamed.items():
            if entry := self.store.entries.pop(old, None):
                present = self.store.entries.get(new, {})
                models = entry.get("models", {}) | present.get("models", {})
                self.store.entries[new] = entry | present | {"models": models}
        self.baseline.move(renamed)

    def require_listing(self) -> None:
        """Refuse to go on if git lists no files, since all entries would then look like orphans."""
        if any(map(self._is_unlisted, {*self.store.entries, *self.baseline.entries})):
            raise RecallError("Git's index lists no files, yet some have entries. `git add` them first.")

    def drop(self, paths: Iterable[str]) -> None:
        for path in filterfalse(self._is_unlisted, paths):
            self.store.entries.pop(path, None)
            self.baseline.entries.pop(path, None)

    def prune(self, orphans: Iterable[str]) -> list[str]:
        """Drop entries, but keep an untracked file's paid ones. Return the paths that left the store."""
        dropped = []
        for path in filterfalse(self._is_unlisted, orphans):
            self.baseline.entries.pop(path, None)
            if self.store.has_paid_entry(path) and self._project.discovery.is_untracked(path):
                self.store.entries[path]["models"].pop(LOCAL, None)
            elif path in self.store.entries:
                del self.store.entries[path]
                dropped.append(path)
        return dropped

    def updates(self, *, untracked_too: bool = False) -> list[Update]:
        """Return the files whose parsed content has changed, so that a formatter's layout is left alone.

        `untracked_too` adds a store and an index that git does not have yet.
        """
        self._drop_withheld()
        updates = []
        for path, before, after in self._contents():
            real, original = self.real_path(path), self.original(path)
            if before != after:
                updates.append(Update(real, original, _ENCODERS[path](after)))
            elif untracked_too and path != BASELINE_PATH and real not in self._project.tree.paths:
                updates.append(Update(real, original, original or _ENCODERS[path](after)))
        return updates

    def unchanged(self) -> list[Update]:
        """Return, for each generated file that exists, an update that leaves it as it was found."""
        return [Update(self.real_path(path), same, same) for path in OUTPUTS if (same := self.original(path))]

    def real_path(self, path: str) -> str:
        """Return where a generated file really is, since `.claude` may be a link to another folder."""
        return self._project.tree.real(path)

    def _is_unlisted(self, path: str) -> bool:
        """Return whether a file is on disk while git lists no file at all, so that it only seems deleted."""
        return not self._project.tree.paths and os.path.lexists(self._project.root / path)

    def _drop_withheld(self) -> None:
        """Drop what is private. Every write calls this, so no command can publish encrypted words."""
        store, baseline, project = self.store, self.baseline, self._project
        if unstorable := project.unstorable(store.entries):
            self.purged |= unstorable & Store.parse(self._intact(STORE_PATH)).entries.keys()
            for path in unstorable:
                del store.entries[path]
        if unlistable := withheld(project.tree, baseline.paths, [BASELINE_PATH]):
            self.purged |= unlistable & Baseline.parse(self._intact(BASELINE_PATH)).paths
            baseline.drop(unlistable)

    def _contents(self) -> Iterator[tuple[str, Json | None, Json]]:
        """Yield each file's path, with its parsed content as it was found and as it should be now."""
        if self._project.config.store and (self.store.entries or self.original(STORE_PATH) is not None):
            old = self._intact(STORE_PATH)
            yield STORE_PATH, Store.parse(old).data if old else None, self.store.data
            yield INDEX_PATH, parse_index(self.original(INDEX_PATH)), build_index(self.store)
        before = None if BASELINE_PATH in self.resolved else Baseline.parse(self.original(BASELINE_PATH)).data
        yield BASELINE_PATH, before, self.baseline.data

    def _intact(self, path: str) -> bytes | None:
        """Return a file's content as it was found, unless that had conflict markers."""
        return None if path in self.resolved else self.original(path)

    def _conflict(self, path: str) -> Sides | None:
        """Return the sides of a file's merge conflict, if it has one that is to be resolved."""
        content = self.original(path)
        if not (self._resolve_conflicts and content and has_conflict(content)):
            return None
        self.resolved.append(path)
        return conflict_sides(self._project.repo, self.real_path(path)) or sides_from_markers(content)

    def _digest(self, path: str) -> str | None:
        document = self._project.load_stored([path]).get(path)
        return document.digest if document else None


@contextmanager
def locked(project: Project) -> Iterator[None]:
    """Allow one writer at a time in a working tree. The system frees the lock of a process that is killed."""
    from filelock import FileLock, Timeout  # Most commits write nothing, and need not import it.

    folder = project.repo.git_dir / STATE_FOLDER
    folder.mkdir(exist_ok=True)
    try:
        with FileLock(folder / "lock", timeout=_LOCK_SECONDS):
            yield
    except Timeout:
        raise RecallError("Another total-recall is writing the store. Run again when it is done.") from None


@contextmanager
def editing(project: Project, *, resolve_conflicts: bool = False) -> Iterator[GeneratedFiles]:
    """Read, change and write under the lock. Do slow work before, since other runs wait meanwhile."""
    with locked(project):
        generated = GeneratedFiles(project, resolve_conflicts=resolve_conflicts)
        yield generated
        for update in generated.updates():
            write_atomic(project.root / update.path, update.content)
            generated.written.append(update.path)
        tell_of_purge(generated.purged)


def tell_of_purge(paths: Collection[str], where: str = "the generated files") -> None:
    if paths:
        tell(
            f"Removed {', '.join(sorted(paths))} from {where}, since git encrypts or ignores that text. "
            "If it was committed, git's history still holds it."
        )


def tell_what_to_stage(project: Project, written: Iterable[str]) -> None:
    paths = set(written)
    ignored = project.repo.ignored(paths)
    if ignored:
        tell(f"Wrote {' and '.join(sorted(ignored))}, which git ignores, so the team will not get them.")
    if paths - ignored:
        typed = shell_paths(*(os.path.relpath(project.root / path) for path in sorted(paths - ignored)))
        tell(f"To commit the change, run: git add {typed}")
