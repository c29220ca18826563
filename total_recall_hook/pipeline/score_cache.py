"""Cache the local reader's results, so that no text is scored twice."""

import hashlib
import json
from dataclasses import astuple
from pathlib import Path

import total_recall_hook
from total_recall_hook.agents.kinds import may_have_kind
from total_recall_hook.disk_cache import DiskCache
from total_recall_hook.embedding.model import locate
from total_recall_hook.errors import RecallError
from total_recall_hook.markdown.document import Document
from total_recall_hook.pipeline.project import Project
from total_recall_hook.resonance import Result
from total_recall_hook.store.triggers import parse_result, result_json

_PACKAGE = Path(total_recall_hook.__file__).parent
_SCORER_PACKAGES = ("embedding", "markdown", "readers", "sections", "text")


class ScoreCache:
    """Outside git, or until the model is on disk, this cache holds nothing."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._disk: DiskCache | None = None
        self._has_grown = False

    def get(self, document: Document) -> Result | None:
        disk = self._open()
        if not disk or (value := disk.read(document)) is None:
            return None
        disk.renew(document)
        return parse_result(json.loads(value))

    def put(self, document: Document, result: Result) -> None:
        if disk := self._open():
            disk.write(document, json.dumps(result_json(result)).encode())
            self._has_grown = True

    def prune(self) -> None:
        """Drop old entries, but leave room for the whole project, however few files this run has read."""
        if self._disk and self._has_grown:
            self._disk.prune(sum(map(may_have_kind, self._project.tree.paths)))
            self._has_grown = False

    def _open(self) -> DiskCache | None:
        project = self._project
        if project.state_dir and not self._disk:
            settings = project.config.local
            try:
                stamps = [_stamp(file) for file in astuple(locate(settings, project.root, download=False))]
                version_key = f"{total_recall_hook.__version__} {_scorer_digest()} {settings} {stamps}"
            except (RecallError, OSError):
                return None  # The reader will download the model, or say what is wrong.
            self._disk = DiskCache(project.state_dir / "results", version_key)
        return self._disk


def _stamp(file: object) -> object:
    """Return what identifies a model's file. The ctime shows a replacement with the same size and mtime."""
    if not isinstance(file, Path):
        return file
    status = file.stat()
    return file.resolve(), status.st_size, status.st_mtime_ns, status.st_ctime_ns


def _scorer_digest() -> str:
    """Return a hash of the scorer's code and data. To ask the reader for its version would load the model."""
    files = [file for name in _SCORER_PACKAGES for file in sorted((_PACKAGE / name).rglob("*"))]
    files += [_PACKAGE / "resonance.py", _PACKAGE / "store/triggers.py"]
    contents = (file.read_bytes() for file in files if file.is_file() and file.parent.name != "__pycache__")
    return hashlib.sha256(b"\0".join(contents)).hexdigest()
