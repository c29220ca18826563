"""An edit to generated output is lost at the next run, so a finding there points to the source."""

from collections.abc import Iterable
from dataclasses import replace

from total_recall_hook.agents.generators import Origin, Origins
from total_recall_hook.checks.finding import Finding, Place
from total_recall_hook.checks.registry import CHECKS
from total_recall_hook.checks.view import View


def traced_to_sources(view: View, findings: Iterable[Finding]) -> list[Finding]:
    """The copies of a fault in one line of a source become one finding, at that line."""
    findings = list(findings)
    in_text = {f for f in findings if CHECKS[f.known_as or f.code].in_text}
    documents, origins = view.texts.get({f.path for f in in_text}), Origins(view.tree, view.texts)
    kept, copies = [], []
    for finding in findings:
        document = documents.get(finding.path) if finding in in_text else None
        lines = (finding.line, *(edit.line for edit in finding.edits))
        origin = document and next(filter(None, (origins.of(document, line) for line in lines)), None)
        if not origin:
            kept.append(finding)
        elif origin.path and origin.line and _is_in_one_line(finding):
            copies.append((finding, origin.path, origin.line, origin.generator.command))
        else:
            kept.append(_pointing(finding, origin))
    positions = {(f.path, f.line, f.code, f.key): position for position, f in enumerate(kept)}
    for copy, path, line, command in copies:
        position = positions.setdefault((path, line, copy.code, copy.key), len(kept))
        if position == len(kept):
            last = line + copy.end_line - copy.line
            kept.append(replace(copy, path=path, line=line, last_line=last, edits=(), new_path=None))
        place = Place(copy.path, f"has a copy, which `{command}` rewrites", copy.line, copy.last_line)
        kept[position] = replace(kept[position], related=(*kept[position].related, place))
    return kept


def _pointing(finding: Finding, origin: Origin) -> Finding:
    fix = f"{finding.fix} This text is written by {origin.generator.name}: {origin.advice}."
    related = (Place(origin.path, "is its source", origin.line or 1),) if origin.path else ()
    return replace(finding, fix=fix.strip(), related=(*related, *finding.related), edits=(), new_path=None)


def _is_in_one_line(finding: Finding) -> bool:
    """As against a fault of the whole file, or of several, which its source need not have."""
    check = CHECKS[finding.code]
    return not (check.needs_scores or check.project_wide)
