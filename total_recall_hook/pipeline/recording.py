"""Score samples that were taken elsewhere, such as by the plugin's agents."""

from collections.abc import Iterator

from total_recall_hook.checks.gate import Gate, Scores, by_path
from total_recall_hook.config.parsing import parse_reader
from total_recall_hook.errors import ReaderError, RecallError
from total_recall_hook.json_input import JsonInput
from total_recall_hook.markdown.document import Document
from total_recall_hook.pipeline.generated_files import GeneratedFiles
from total_recall_hook.pipeline.lint import report_on_scores
from total_recall_hook.pipeline.project import Project
from total_recall_hook.pipeline.saving import save
from total_recall_hook.pipeline.scoring import Scored
from total_recall_hook.readers.protocol import MIN_SAMPLES, READINGS, RECORDED, Readings
from total_recall_hook.readers.samples import BadSampleError, parse_sample
from total_recall_hook.reports.report import Report
from total_recall_hook.resonance import score
from total_recall_hook.store.encoding import Json
from total_recall_hook.terminal import count, tell

MAX_FILES = 20
_ONE = '{"samples": [...]}'
_MANY = '{"files": [{"path": "...", "samples": [...]}]}, or name a PATH'
BY_MODEL = '{"models": {"haiku": {"samples": [...]}, ...}}'


def score_files(
    project: Project, reader: str, path: str | None, source: JsonInput
) -> tuple[list[Scored], list[Json]]:
    """Score one reader's samples of `path`, or else of several files. Return the results and the errors."""
    results: dict[str, Scored] = {}
    errors = []
    items = [source.read(_ONE) | {"path": path}] if path else _files(source)
    for item in items:
        try:
            document = _load_file(project, item["path"])
            if document.path in results:
                raise RecallError(
                    "it is listed twice, and the first was recorded. Pool its samples in one list."
                )
            results[document.path] = _score_samples(document, reader, item)
        except RecallError as error:
            errors.append({"path": item["path"], "message": str(error).removeprefix(f"{item['path']}: ")})
    return list(results.values()), errors


def record(project: Project, reader: str, results: list[Scored]) -> Report:
    """Store the results of `score_files`, and judge them."""
    save(project, results)
    generated = GeneratedFiles(project)
    for document, _, result in results:  # The store lacks those of private files, or all with `store: false`.
        generated.store.put(document.path, reader, result)
    gate = Gate(project.config, generated.baseline, [reader])
    documents = by_path(scored.document for scored in results)
    return report_on_scores(project, Scores(gate, generated.store, documents, {}))


def score_models(project: Project, argument: str, source: JsonInput) -> Iterator[Scored]:
    """Score several readers' samples of one file."""
    document = _load_file(project, argument)
    models = source.read(BY_MODEL).get("models")
    if not isinstance(models, dict) or not models:
        raise source.bad('has no "models"', BY_MODEL)
    for name, holder in models.items():
        reader = parse_reader(name, 'a key of "models"')
        try:
            yield _score_samples(document, reader, holder)
        except ReaderError as error:
            raise RecallError(f"Cannot compare {reader}: {error}") from None


def _files(source: JsonInput) -> list[Json]:
    files = source.read(_MANY).get("files")
    if not isinstance(files, list) or not files:
        raise source.bad('has no list of "files"', _MANY)
    if len(files) > MAX_FILES:
        raise RecallError(f"{source.name} has {len(files)} files. Record at most {MAX_FILES} at a time.")
    for number, item in enumerate(files, 1):
        if not isinstance(item, dict) or not isinstance(item.get("path"), str):
            raise source.bad(f'has no "path" for file {number}', _MANY)
    return files


def _load_file(project: Project, argument: str) -> Document:
    try:
        path = project.resolve(argument)
    except (OSError, UnicodeError):  # JSON can spell names that no file can have.
        raise RecallError(f"{argument}: not a possible file name. Check the path.") from None
    documents, unreadable = project.load({path: project.kind(path)})
    if unreadable:
        raise RecallError(f"{argument}: The file {unreadable[path]}")
    return documents[0]


def _score_samples(document: Document, reader: str, holder: object) -> Scored:
    """Score the "samples" in `holder`. A bad one is a failed reading: it is reported and left out."""
    given = holder.get("samples") if isinstance(holder, dict) else None
    if not isinstance(given, list):
        raise ReaderError('"samples" is missing or not a list. Give a list of five samples.')
    if len(given) > 2 * READINGS:
        raise ReaderError(f"there are {len(given)} samples. Give five, or ten after escalating.")
    samples, numbers = [], dict[str, list[str]]()
    for number, raw in enumerate(given, 1):
        try:
            samples.append(parse_sample(raw, len(document.lines)))
        except BadSampleError as error:
            numbers.setdefault(str(error), []).append(str(number))
    faults = "; ".join(f"sample {', '.join(which)}: {fault}" for fault, which in numbers.items())
    if len(samples) < MIN_SAMPLES:
        why = f" ({faults})" if faults else ""
        raise ReaderError(f"it has {count(len(samples), 'valid sample')}{why}. Give at least {MIN_SAMPLES}.")
    if faults:
        tell(f"{document.path}: left out {reader} {faults}.")
    readings = Readings(tuple(samples), phases=2 if len(given) > READINGS else 1)
    return Scored(document, reader, score(document, readings, RECORDED, reader))
