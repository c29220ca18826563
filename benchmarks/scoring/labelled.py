"""The model-labelled files of `labels.jsonl`, with their text from a clone of each repository."""

import json
import subprocess
import zlib
from argparse import ArgumentParser
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from total_recall_hook.config.settings import Kind, LocalSettings
from total_recall_hook.embedding.embedder import Embedder, Vectors
from total_recall_hook.embedding.model import locate
from total_recall_hook.markdown.document import Document, decode
from total_recall_hook.markdown.language import is_english
from total_recall_hook.markdown.pointers import without_pointers
from total_recall_hook.readers.local.embedded_file import Embed, EmbeddedFile, embed_file, sample_passages
from total_recall_hook.text.subjects import Subject

HERE = Path(__file__).parent
LABELS = ("one", "broad", "mixed")
FOLDS = 5


@dataclass
class LabelledFile:
    repository: str
    path: str
    kind: str
    """One of rule, overview, skill and subagent."""
    label: str
    """One, broad or mixed, or a label that `synthetic` gives."""
    text: str
    names: Sequence[str]
    """The name that each labelling would look it up by."""
    parts: Sequence[Subject] = ()
    """The files that it should be split into."""
    work: dict[int, str] = field(default_factory=dict)
    """The kind of work that its text serves, from each of these lines on."""

    @cached_property
    def document(self) -> Document:
        return without_pointers(Document("rule.md", Kind.RULE, self.text))

    @cached_property
    def english(self) -> bool:
        return is_english(self.document)

    @property
    def fold(self) -> int:
        """A repository's files are all in one fold, so that each is measured by a fit that saw none."""
        return zlib.crc32(self.repository.encode()) % FOLDS

    @cached_property
    def embedded(self) -> EmbeddedFile:
        return embed_file(self.document, sample_passages(self.document), embedder())


def arguments(description: str) -> ArgumentParser:
    parser = ArgumentParser(description=description)
    parser.add_argument("clones", type=Path, help="holds each repository of repos.jsonl as OWNER+NAME/repo")
    return parser


def load(clones: Path) -> list[LabelledFile]:
    """Return the files. One that two labellings disagree on counts as broad."""
    commits = {row["repo"]: row["commit"] for row in _rows("repos.jsonl")}
    files = []
    for row in _rows("labels.jsonl"):
        repository, path, votes = row["repo"], row["path"], set(row["votes"])
        clone = clones / repository.replace("/", "+") / "repo"
        text = decode(subprocess.check_output(["git", "-C", clone, "show", f"{commits[repository]}:{path}"]))
        label = votes.pop() if len(votes) == 1 else "broad"
        parts = [Subject(part["name"], tuple(map(tuple, part["lines"]))) for part in row.get("parts", ())]
        work = {int(line): kind for line, kind in row["work"].items()}
        files.append(LabelledFile(repository, path, row["kind"], label, text, row["names"], parts, work))
    return files


def _rows(name: str) -> list[dict]:
    return [json.loads(line) for line in (HERE / name).read_text(encoding="utf-8").splitlines()]


@cache
def embedder() -> Embed:
    """Return the default model, which is run once for each text."""
    model, known = Embedder(locate(LocalSettings(), Path.cwd())), {}

    def embed(texts: Sequence[str]) -> Vectors:
        if new := [text for text in dict.fromkeys(texts) if text not in known]:
            known.update(zip(new, model.embed(new), strict=True))
        return np.stack([known[text] for text in texts])

    return embed
