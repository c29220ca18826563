import shutil
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from total_recall_hook.config.settings import LocalSettings
from total_recall_hook.embedding.loading import load
from total_recall_hook.embedding.vectors import VectorCache

TEXTS = ["Store times in UTC.", "Keep timestamps in UTC.", "Give each image alt text."]


@pytest.fixture
def cache(tmp_path):
    return lambda: VectorCache(LocalSettings(), tmp_path, tmp_path / "state")


@pytest.fixture
def file(tmp_path):
    return tmp_path / "state/vectors"


@pytest.fixture
def cached(cache):
    """Return those of the texts that the model is not run on. The cache is left as it was."""

    def cached(texts, vectors=None):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(VectorCache, "_embedder", property(lambda _: None))
            found = (vectors or cache()).embed(texts).any(axis=1)
        return [text for text, is_found in zip(texts, found, strict=True) if is_found]

    return cached


def test_warm_and_cold_agree_and_are_the_models_vectors(cache, cached, tmp_path):
    assert cached(TEXTS) == []
    cold = cache().embed(TEXTS)
    assert cached([*TEXTS, "Other."]) == TEXTS
    assert np.array_equal(cache().embed(TEXTS[::-1]), cold[::-1])
    assert (load(LocalSettings(), tmp_path).embed(TEXTS) * cold).sum(1).min() > 0.9995


def test_the_model_is_loaded_once(tmp_path):
    assert load(LocalSettings(), tmp_path) is load(LocalSettings(), tmp_path, download=False)


def test_no_texts_give_no_vectors(cache):
    assert len(cache().embed([])) == 0


@pytest.mark.parametrize(
    ("damage", "left"),
    [
        (lambda data: data[:-5], 2),
        (lambda data: data[:100] + bytes([data[100] ^ 1]) + data[101:], 2),
        (lambda data: data[:16] + bytes(len(data) - 16), 0),
        (lambda data: b"\xff" * len(data), 0),
        (lambda data: b"", 0),
    ],
)
def test_damage_is_mended(cache, cached, file, damage, left):
    sound = cache().embed(TEXTS)
    file.write_bytes(damage(file.read_bytes()))
    assert len(cached(TEXTS)) == left
    assert np.array_equal(cache().embed(TEXTS), sound)
    assert cached(TEXTS) == TEXTS


def test_a_folder_that_cannot_be_written_fails_nothing(cache, cached, tmp_path):
    (tmp_path / "state").write_text("A file is in the way.")
    vectors = cache()
    assert vectors.embed(TEXTS).any(axis=1).all()
    assert cached(TEXTS, vectors) == TEXTS


def test_runs_at_once_keep_each_others_vectors(cache, cached):
    cache().embed(TEXTS)
    batches = [[f"Run {run} has step {step}." for step in range(5)] for run in range(4)]
    with ThreadPoolExecutor(4) as pool:
        made = list(pool.map(lambda batch: cache().embed(batch), batches))
    for batch, vectors in zip(batches, made, strict=True):
        assert cached(batch) == batch
        assert np.array_equal(cache().embed(batch), vectors)


def test_the_file_is_bounded_and_keeps_what_is_in_use(cache, cached, file, monkeypatch):
    monkeypatch.setattr("total_recall_hook.embedding.vectors.MAX_QUANTIZED", 12)
    for number in range(30):
        cache().embed([*TEXTS, f"Edit {number}."])
        assert file.stat().st_size <= 16 + 12 * 396
    assert cached([*TEXTS, "Edit 0.", "Edit 29."]) == [*TEXTS, "Edit 29."]


def test_a_model_that_does_not_load_gives_zeros(cache, tmp_path, model_files, monkeypatch):
    cache().embed(TEXTS)
    (tmp_path / "model/onnx").mkdir(parents=True)
    (tmp_path / "model/onnx/model_quantized.onnx").write_text("Not a model.")
    shutil.copy(model_files.tokenizer, tmp_path / "model/tokenizer.json")
    monkeypatch.setenv("TOTAL_RECALL_MODEL_DIR", str(tmp_path / "model"))
    vectors = cache().embed(TEXTS)
    assert (vectors @ vectors.T).tolist() == [[0] * 3] * 3


def test_with_no_model_an_uncached_text_can_be_compared_with_a_cached_one(cache, monkeypatch):
    cache().embed(TEXTS)
    monkeypatch.setattr(VectorCache, "_embedder", None)
    vectors = cache()
    assert (vectors.embed(["Other."]) @ vectors.embed(TEXTS).T).tolist() == [[0] * 3]
