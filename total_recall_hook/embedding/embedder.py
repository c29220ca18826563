"""Turn texts into unit vectors."""

import os
import zlib
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from numpy.typing import NDArray

from total_recall_hook.embedding.model import ModelFiles, stamp, unusable

Vectors = NDArray[np.float32]
_Feed = dict[str, NDArray[np.int64]]

_PROVIDERS = ["CPUExecutionProvider"]
MAX_TOKENS = 256
_MULTILINGUAL_VOCABULARY = 100_000  # English models know 30,000 to 50,000 tokens.


class Embedder:
    """Each text gets a single-threaded run of its own, because batch neighbours shift quantized vectors.

    The cores are kept busy by running several texts at once.
    """

    def __init__(self, files: ModelFiles) -> None:
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # ONNX Runtime reads it once, on import.
        import onnxruntime
        import tokenizers

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 4
        suspect = files.tokenizer
        try:
            with ThreadPoolExecutor(1) as pool:  # The two take about as long, and neither needs the other.
                session = pool.submit(onnxruntime.InferenceSession, files.onnx, options, _PROVIDERS)
                tokenizer = tokenizers.Tokenizer.from_file(str(files.tokenizer))
                tokenizer.truncation = tokenizers.Truncation(MAX_TOKENS)
                tokenizer.padding = None
                self._tokenizer = tokenizer.compile()
            suspect = files.onnx
            self._session = session.result()
            self._inputs = [node.name for node in self._session.get_inputs()]
            trial = self._run(self._feed("a"))
        except Exception as error:  # Both libraries raise bare exceptions from native code.
            raise unusable(suspect) from error
        if trial.ndim != 2 or not np.isfinite(trial).all():
            raise unusable(files.onnx)
        versions = f"{onnxruntime.__version__} {tokenizers.__version__}"
        self.identity = f"{stamp(files)} {versions} {MAX_TOKENS} {zlib.crc32(trial.tobytes())}"
        """It changes with all that a vector depends on. The trial run tells processors apart."""
        self.multilingual: bool = self._tokenizer.get_vocab_size() > _MULTILINGUAL_VOCABULARY
        self._pool = ThreadPoolExecutor(min(os.cpu_count() or 1, 8))

    def embed(self, texts: Sequence[str]) -> Vectors:
        """Return a unit vector for each text. There must be at least one text."""
        means = [tokens.mean(0) for tokens in self.tokens(texts)]
        return np.stack([mean / np.linalg.norm(mean) for mean in means])

    def tokens(self, texts: Sequence[str]) -> Iterator[Vectors]:
        """Yield the vectors of each text's tokens, with the model's two markers first and last."""
        return self._pool.map(self._run, map(self._feed, texts))

    def _feed(self, text: str) -> _Feed:
        ids = np.array([self._tokenizer.encode(text).ids], dtype=np.int64)
        feed = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        return {name: feed[name] for name in self._inputs}

    def _run(self, feed: _Feed) -> Vectors:
        """Run the model. The pool does nothing else, or its threads would queue for the GIL."""
        tokens: Vectors = self._session.run(None, feed)[0][0]
        return tokens


def unit(vectors: Vectors) -> Vectors:
    """Return the vectors scaled to length 1."""
    scaled: Vectors = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)
    return scaled
