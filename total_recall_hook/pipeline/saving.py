"""Store results as they come, so that a long run that is cut short keeps what it has finished."""

import time
from collections.abc import Iterable

from total_recall_hook.checks.gate.gate import Gate
from total_recall_hook.pipeline.baseline import put_result, tighten
from total_recall_hook.pipeline.generated_files import editing, tell_what_to_stage
from total_recall_hook.pipeline.previous import PreviousVersions
from total_recall_hook.pipeline.project import Project
from total_recall_hook.pipeline.scoring import Scored
from total_recall_hook.terminal import shell_paths, tell

_LEAST_SECONDS = 2.0
_READING_PER_SAVING = 25  # A large store is saved less often, so that saving stays a small share of the run.


def save(
    project: Project, results: Iterable[Scored], written: Iterable[str] = (), *, quiet: bool = False
) -> list[Scored]:
    """Write `results` into the store, tighten the baseline, and say what to stage, `written` included.

    `quiet` is for a caller that does the staging itself.
    """
    if not project.config.store:
        finished = list(results)
        tell("Nothing was stored, because the config says `store: false`.")
        return finished
    finished, saved, changed = [], 0, set(written)
    due = time.monotonic() + _LEAST_SECONDS
    try:
        for scored in results:
            finished.append(scored)
            if (started := time.monotonic()) > due:
                changed.update(_write(project, finished[saved:]))
                saved, now = len(finished), time.monotonic()
                due = now + max(_LEAST_SECONDS, (now - started) * _READING_PER_SAVING)
    finally:
        changed.update(_write(project, finished[saved:]) if finished[saved:] else ())
        tell_what_to_stage(project, () if quiet else changed)
    paths = {scored.document.path for scored in finished}
    private = sorted(project.unstorable(paths))
    if private and not quiet:
        tell(f"Stored nothing about {', '.join(private)}, since git does not keep that text in the open.")
    if outside := sorted(path for path in paths.difference(private) if _is_outside(project, path)):
        more = f" and {len(outside) - 1} more" if outside[1:] else ""
        forget = f"total-recall forget {shell_paths(*outside)}"
        tell(f"{outside[0]}{more}: untracked or excluded. `{forget}` keeps the entry out of git.")
    return finished


def _write(project: Project, results: list[Scored]) -> list[str]:
    with editing(project) as generated:  # Read afresh: another run may have written in the meantime.
        # With no entries, the baseline's mark would have a first seed forgive every committed file.
        previous = PreviousVersions(project, generated) if generated.store.entries else None
        gate = Gate(project.config, generated.baseline, history=previous)
        for scored in results:
            put_result(gate, generated.store, *scored)
        tighten(gate, [scored.document for scored in results], generated.store)
    return generated.written


def _is_outside(project: Project, path: str) -> bool:
    return path not in project.repo.entries or project.discovery.excludes(path)
