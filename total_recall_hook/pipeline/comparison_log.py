"""Keep the log that `compare` appends to. Like the store, it holds nothing that git keeps private."""

from total_recall_hook.files import write_atomic
from total_recall_hook.pipeline.generated_files import locked, tell_of_purge
from total_recall_hook.pipeline.project import Project
from total_recall_hook.snapshots.privacy import withheld
from total_recall_hook.store.comparisons import COMPARISONS_PATH, parse_comparisons
from total_recall_hook.store.encoding import Json, encode


def read_log(project: Project) -> Json:
    return parse_comparisons(project.tree.read_own(COMPARISONS_PATH))


def update_log(project: Project, run: Json | None = None) -> bool:
    """Take private files out of all runs, and append `run`. Return whether the log has changed."""
    with locked(project):
        log = read_log(project)
        tables = (old.get("files") for old in log["runs"] if isinstance(old, dict))
        earlier = [files for files in tables if isinstance(files, dict)]
        new = run["files"] if run else {}
        logged = {path for files in earlier for path in files}
        private = withheld(project.tree, {*logged, *new}, [COMPARISONS_PATH])
        for files in (*earlier, new):
            for path in private:
                files.pop(path, None)
        if new:
            log["runs"].append(run)
        has_changed = bool(new or private & logged)
        if has_changed:
            write_atomic(project.root / project.tree.real(COMPARISONS_PATH), encode(log))
    tell_of_purge(private & logged, COMPARISONS_PATH)
    return has_changed
