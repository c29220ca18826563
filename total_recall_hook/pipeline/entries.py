"""What `list` and `forget` do: look up and remove the store's entries."""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from total_recall_hook.checks.gate import Gate, Verdict
from total_recall_hook.config.settings import matches
from total_recall_hook.errors import RecallError
from total_recall_hook.files import is_within, relative_to
from total_recall_hook.pipeline.generated_files import GeneratedFiles, editing
from total_recall_hook.pipeline.project import Project


def stored_verdicts(project: Project, generated: GeneratedFiles, text: str) -> list[Verdict]:
    """Return a verdict on each stored result that has `text` in its path or its trigger."""
    store, gate = generated.store, Gate(project.config, generated.baseline)
    rows = [
        (path, reader, result)
        for path in sorted(store.entries)
        for reader in store.readers(path)
        if (result := store.get(path, reader)) and text.lower() in f"{path}\n{result.phrase}".lower()
    ]
    documents = project.load_stored({path for path, _, _ in rows})
    verdicts = []
    for path, reader, result in rows:
        if path in documents:
            verdicts.append(gate.verdict(documents[path], reader, result))
        else:
            kind = project.kind(path)
            status = gate.status(path, kind, result.confidence, bool(result.advisory))
            verdicts.append(Verdict(path, kind, reader, result, status, stale=True))
    return verdicts


def forget(project: Project, patterns: Sequence[str]) -> tuple[list[str], list[str]]:
    """Remove the entries that the patterns match. Return their paths, and the files that were written."""
    with editing(project) as generated:
        stored = set(generated.store.entries)
        forgotten = sorted({path for pattern in patterns for path in _matching(project, pattern, stored)})
        for path in forgotten:
            del generated.store.entries[path]
    return forgotten, generated.written


def _matching(project: Project, pattern: str, stored: set[str]) -> set[str]:
    """Return what a pattern matches: as a path before as a glob, and from here before from the root."""
    if not pattern:
        raise RecallError("An empty pattern matches no entry, so nothing was forgotten.")
    from_here = Path(os.path.relpath(pattern, project.root)).as_posix()
    paths = [from_here, pattern, relative_to(project.root, from_here) or pattern]
    for path in paths:
        if found := {entry for entry in stored if is_within(entry, path)}:
            return found
    globs = paths[1:] if Path.cwd() == project.root else paths
    with suppress(ValueError):  # It is not a valid glob.
        for glob in globs:
            if found := {entry for entry in stored if matches((glob,), entry)}:
                return found
    raise RecallError(f"No entry matches {pattern}, so nothing was forgotten. See `total-recall list`.")
