"""A file as the points that it makes: its statements of some substance, and each example as one."""

import re
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import groupby

import numpy as np

from total_recall_hook.agents.tokens import estimate
from total_recall_hook.embedding.embedder import Vectors
from total_recall_hook.markdown.document import Document
from total_recall_hook.markdown.statement import Statement
from total_recall_hook.text.words import STOP_WORDS, singular

_FEWEST_TOKENS = 4
_SHORT_LEAD = 10
_BUCKETS = 512
_WORD = re.compile(r"[\u3040-\u9fff\uac00-\ud7af]|[^\W_\u3040-\u9fff\uac00-\ud7af]+")


class Points:
    def __init__(self, document: Document, statements: Sequence[Statement]) -> None:
        self.document, self.path = document, document.path
        self.all = list(_points(statements))
        self.texts = [point.text for point in self.all]
        self.meanings: Vectors | None = None
        """The model's vector of each, if all are to be had."""

    @cached_property
    def tokens(self) -> list[int]:
        return list(map(estimate, self.texts))

    @cached_property
    def section_sizes(self) -> Counter[int]:
        return Counter(point.section for point in self.all)

    @cached_property
    def wordings(self) -> Vectors:
        return wordings(self.texts)


def words(text: str) -> list[str]:
    """A Chinese, Japanese or Korean character counts as one."""
    return _WORD.findall(text.lower())


def terms(text: str) -> set[str]:
    return {singular(word) for word in words(text) if word not in STOP_WORDS}


def wordings(texts: Sequence[str]) -> Vectors:
    """Unit vectors that are as close as the texts share terms. They stand in for the model's."""
    vectors = np.zeros((len(texts), _BUCKETS), np.float32)
    for row, text in enumerate(texts):
        buckets = list({zlib.crc32(term.encode()) % _BUCKETS for term in terms(text)})
        vectors[row, buckets] = max(len(buckets), 1) ** -0.5
    return vectors


def _points(statements: Sequence[Statement]) -> Iterator[Statement]:
    for fence, group in groupby(statements, lambda s: s.kind == "code" and s.block):
        found = list(group)
        if fence:
            found = [found[0]._replace(text=" ".join(s.text for s in found), last_line=found[-1].last_line)]
        for point in found:
            if estimate(point.text) >= (_SHORT_LEAD if point.text.endswith(":") else _FEWEST_TOKENS):
                yield point
