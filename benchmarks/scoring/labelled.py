"""The labelled rules: those of the field's repositories, and those of the corpus."""

import json
import runpy
import subprocess
from argparse import ArgumentParser, Namespace
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from total_recall_hook.config.settings import Kind, LocalSettings
from total_recall_hook.embedding.embedder import Embedder
from total_recall_hook.embedding.model import locate
from total_recall_hook.markdown.document import Document, decode
from total_recall_hook.readers.local.embedded_file import EmbeddedFile, embed_file, sample_passages
from total_recall_hook.readers.local.space import EmbeddingSpace


@dataclass
class LabelledFile:
    id: str
    repository: str
    label: str
    """One, broad or mixed (field); focused, wide or spliced (corpus); or a kind in `synthetic`."""
    text: str
    english: bool = True
    subject: str = ""
    join: int | None = None
    """The line at which the second rule of a splice starts."""

    @property
    def document(self) -> Document:
        return Document("rule.md", Kind.RULE, self.text)


def arguments(description: str) -> ArgumentParser:
    parser = ArgumentParser(description=description)
    parser.add_argument("field", type=Path, help="the folder with repos.jsonl and focus.jsonl")
    parser.add_argument("clones", type=Path, help="holds each repository as OWNER+NAME/repo")
    parser.add_argument("corpus", type=Path, help="the folder with score.py and manifest.jsonl")
    return parser


def load(args: Namespace) -> list[LabelledFile]:
    field = (
        LabelledFile(row["path"], row["repo"], row["label"], text, row["english"], " ".join(row["names"]))
        for row, text in field_rules(args.field, args.clones)
    )
    return [*field, *_corpus(args.corpus)]


def field_rules(folder: Path, clones: Path):
    """Yield each row of the labels, with the rule's text."""
    repos, labels = (
        [json.loads(line) for line in (folder / name).read_text(encoding="utf-8").splitlines()]
        for name in ("repos.jsonl", "focus.jsonl")
    )
    commits = {row["repo"]: row["commit"] for row in repos}
    for row in labels:
        repo, path = row["repo"], row["path"]
        clone = clones / repo.replace("/", "+") / "repo"
        yield row, decode(subprocess.check_output(["git", "-C", clone, "show", f"{commits[repo]}:{path}"]))


def _corpus(folder: Path):
    """Yield the corpus's files. Its label "mixed" includes the field's "broad", so it is renamed "wide"."""
    for row in runpy.run_path(str(folder / "score.py"))["load"](folder):
        label, english = row["label"].replace("mixed", "wide"), row["lang"] == "en"
        yield LabelledFile(
            row["id"], row["repo"], label, row["text"], english, row["subject"], row.get("cut")
        )


class FileEmbedder:
    """Embeds files with the real model, which is run once for each text."""

    def __init__(self) -> None:
        self._embedder, self._known = Embedder(locate(LocalSettings(), Path.cwd())), {}
        self.reset()

    def reset(self) -> None:
        self.space = EmbeddingSpace(self.embed)

    def __call__(self, document: Document) -> EmbeddedFile:
        return embed_file(document, sample_passages(document), self.space)

    def embed(self, texts):
        if new := [text for text in dict.fromkeys(texts) if text not in self._known]:
            self._known.update(zip(new, self._embedder.embed(new), strict=True))
        return np.stack([self._known[text] for text in texts])
