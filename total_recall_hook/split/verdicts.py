"""The verdict that a split goes by."""

from collections.abc import Iterator

from total_recall_hook.checks.gate.gate import Gate
from total_recall_hook.checks.gate.verdict import Verdict
from total_recall_hook.config.settings import LOCAL
from total_recall_hook.errors import RecallError
from total_recall_hook.markdown.document import Document
from total_recall_hook.pipeline.generated_files import GeneratedFiles
from total_recall_hook.pipeline.project import Project
from total_recall_hook.pipeline.scoring import ScoringRun
from total_recall_hook.store.triggers import Store
from total_recall_hook.terminal import tell


def verdicts(project: Project, document: Document, gate: Gate, scoring: ScoringRun) -> Iterator[Verdict]:
    """As `check` has it, from the stored entry, and then as `lint` has it, perhaps from a newer scorer."""
    store = Store()
    try:
        store.borrow(GeneratedFiles(project).store, [document])
    except RecallError as error:  # Splitting needs no set-up, and writes no store.
        tell(f"Going on without the store. {error}")
    stored = store.current(document, LOCAL)
    if stored and stored.recorded:  # Not the local reader's, so `lint` ignores it.
        del store.entries[document.path]["models"][LOCAL]
        stored = None
    list(scoring.fill(store, [document], gate))
    verdict = gate.ruling(document, store)
    if verdict is None or scoring.failures:
        return
    yield verdict
    if stored and verdict.reader == LOCAL:
        for _, _, result in ScoringRun(scoring.readers).read(LOCAL, [document]):
            store.put(document.path, LOCAL, result)
        list(scoring.fill(store, [document], gate))
        yield from filter(None, [None if scoring.failures else gate.ruling(document, store)])
