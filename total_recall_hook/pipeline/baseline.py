"""Keep the scores in the baseline in step with the files' own."""

from collections.abc import Iterable
from dataclasses import replace

from total_recall_hook.checks.gate import TOLERANCE, Gate, OldScore, Status, gain
from total_recall_hook.checks.subjects import new_subjects
from total_recall_hook.config.settings import LOCAL
from total_recall_hook.markdown.document import Document
from total_recall_hook.pipeline.previous import PreviousVersions
from total_recall_hook.resonance import Result
from total_recall_hook.store.triggers import Store

_SEVERITY_RANK = {Status.WARN: 1, Status.FAIL: 2}


def put_result(gate: Gate, store: Store, document: Document, reader: str, result: Result) -> None:
    """Store a new result. If it replaces another scorer's, migrate the file's score in the baseline."""
    store.put(document.path, reader, result, document.blob_digest)
    is_listed = document.path in gate.baseline.entries
    if reader == LOCAL and (is_listed or gate.flags(document, result)):
        old = gate.history.old_score(document, result)
        if old and (is_listed or _is_newly_flagged(gate, document, result, old)):
            _migrate(gate, store, document, result, old)


def add_flagged(gate: Gate, documents: Iterable[Document], store: Store) -> None:
    """Add the flagged files to the baseline. Those that it lists already keep their scores."""
    for document in documents:
        verdict = gate.ruling(document, store)
        if verdict and verdict.status.flagged:
            gate.baseline.entries.setdefault(verdict.path, _confidences(document, store))


def tighten(gate: Gate, documents: Iterable[Document], store: Store) -> None:
    """Drop fixed files from the baseline, and raise improved ones' scores, so that neither slips back."""
    entries = gate.baseline.entries
    for document in documents:
        verdict = document.path in entries and gate.ruling(document, store)
        if not verdict:
            continue
        if gate.is_fixed(verdict):
            del entries[verdict.path]
        elif gate.gain(verdict) > TOLERANCE or verdict.reader not in entries[verdict.path]:
            entries[verdict.path][verdict.reader] = verdict.result.confidence or 0


def lower(gate: Gate, previous: PreviousVersions, documents: Iterable[Document], store: Store) -> bool:
    """Lower the scores of the listed files that dropped with no new subject. Return whether any did."""
    dropped = [d for d in documents if _score_dropped_without_new_subject(gate, previous, d, store)]
    for document in dropped:
        gate.baseline.entries[document.path] |= _confidences(document, store)
    return bool(dropped)


def _score_dropped_without_new_subject(
    gate: Gate, previous: PreviousVersions, document: Document, store: Store
) -> bool:
    """Return whether a listed file is too far below its score in the baseline, through no new subject.

    A subject that an earlier commit added without the hook counts as new.
    """
    verdict = gate.ruling(document, store)
    if not (verdict and verdict.known) or gate.gain(verdict) >= -TOLERANCE:
        return False
    before = [replace(old, path=document.path) for _, old in gate.earlier_verdicts(document, verdict)]
    if before and all(gate.gain(old) >= -TOLERANCE for old in before):
        return True  # The drop is this commit's own, and `known` says that it added no subject.
    return not new_subjects(document, verdict.result, previous.when_last_baselined(document))


def _confidences(document: Document, store: Store) -> dict[str, float]:
    results = {reader: store.current(document, reader) for reader in store.readers(document.path)}
    return {
        reader: result.confidence
        for reader, result in results.items()
        if result and result.confidence is not None
    }


def _is_newly_flagged(gate: Gate, document: Document, result: Result, old: OldScore) -> bool:
    """Return whether the local reader decides on the file, and is harsher than under the old scorer."""
    if gate.readers[0] != LOCAL or old.result is None:
        return False
    if gate.second_opinion and gate.flags(document, old.result):
        return False  # The second opinion decided then, and its scale has not changed.
    now, then = (
        gate.status(document.path, document.kind, r.confidence, bool(r.advisory))
        for r in (result, old.result)
    )
    return _SEVERITY_RANK.get(now, 0) > _SEVERITY_RANK.get(then, 0)


def _migrate(gate: Gate, store: Store, document: Document, result: Result, old: OldScore) -> None:
    """Give the file a score on the new scale, unless it passes now or has gained a subject since."""
    entries, path = gate.baseline.entries, document.path
    ruling = gate.ruling(document, store)
    if ruling and gate.is_fixed(ruling):
        entries.pop(path, None)
    elif (path in entries or old.texts) and not new_subjects(document, result, old.texts):
        score = result.confidence or 0
        if path in entries and old.result and old.result.digest in document.digests:
            fall = -gain(old.result.confidence, entries[path].get(LOCAL))
            if fall > TOLERANCE:  # It had dropped too far already, and stays as far below.
                score = min(1, round(score + fall, 2))
        entries.setdefault(path, {})[LOCAL] = score
