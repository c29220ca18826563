"""Find the embedding model on disk, downloading it the first time and when it is damaged."""

import os
import zlib
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from total_recall_hook.config.settings import LocalSettings
from total_recall_hook.errors import ReaderError, explain, network_settings_in_use
from total_recall_hook.files import inside

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
DEFAULT_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
DEFAULT_FILE = "onnx/model_quantized.onnx"
TOKENIZER_FILE = "tokenizer.json"
FOLDER_VARIABLE = "TOTAL_RECALL_MODEL_DIR"

_USE_FOLDER = f"set {FOLDER_VARIABLE} to a folder that holds {DEFAULT_FILE} and {TOKENIZER_FILE}"
_CHECKSUMS = {DEFAULT_FILE: 0xDF4D1C08, TOKENIZER_FILE: 0xC3F77764}
"""The CRC-32 of each file at DEFAULT_REVISION. Damaged weights still load, and give other scores."""
_REFUSALS = (401, 403, 404)
"""The statuses with which the hub or a mirror answers a request that has no token, or a wrong one."""


@dataclass(frozen=True)
class ModelFiles:
    onnx: Path
    tokenizer: Path


def locate(settings: LocalSettings, root: Path, *, download: bool = True, verify: bool = False) -> ModelFiles:
    """Return the model's files. Raises ReaderError if they are not on disk and cannot be downloaded.

    `verify` reads all of the default model to check it, which is worth the time only before loading it.
    """
    file = settings.file or DEFAULT_FILE
    if Path(file).is_absolute() or ".." in Path(file).parts:
        raise ReaderError(f"local.file must be a path within the model, such as {DEFAULT_FILE}, not {file}.")
    if folder := os.environ.get(FOLDER_VARIABLE):
        return _in_folder(Path(folder, file), Path(folder, TOKENIZER_FILE))
    if settings.folder:
        return _in_folder(*(inside(root, Path(settings.folder, name)) for name in (file, TOKENIZER_FILE)))
    model = settings.model or DEFAULT_MODEL
    revision = settings.revision or (DEFAULT_REVISION if model == DEFAULT_MODEL else "main")
    return ModelFiles(
        *(_from_hub(model, revision, name, download, verify) for name in (file, TOKENIZER_FILE))
    )


def stamp(files: ModelFiles) -> str:
    """Return a string that changes when either file does."""
    try:
        stats = files.onnx.stat(), files.tokenizer.stat()
    except OSError as error:
        raise unusable(files.onnx) from error
    return repr([(stat.st_size, stat.st_mtime_ns) for stat in stats])


def unusable(file: Path) -> ReaderError:
    """Return the error for a model file that does not load.

    In the hub's cache the file is a link. Its target must be deleted too, or a download would reuse it.
    """
    if not any(folder.name.startswith("models--") for folder in file.parents):
        return ReaderError(f"Could not load the model file {file}. Replace it with a good copy.")
    paths = " and ".join(dict.fromkeys((str(file), os.path.realpath(file))))
    return ReaderError(
        f"Could not load the model. Delete {paths}, then run `total-recall lint --models local` online. "
        "If it fails again, correct `local` in the config."
    )


def _in_folder(onnx: Path, tokenizer: Path) -> ModelFiles:
    if not onnx.is_file():
        raise ReaderError(f"The model folder has no {onnx}. Put it there, or set local.file.")
    if not tokenizer.is_file():
        raise ReaderError(f"The model folder has no {tokenizer}. Put it there.")
    return ModelFiles(onnx, tokenizer)


def _from_hub(model: str, revision: str, name: str, download: bool, verify: bool) -> Path:
    # This is the cache's documented layout. Asking the hub's client would cost each commit a slow import.
    pinned = _hub_cache() / f"models--{model.replace('/', '--')}" / "snapshots" / revision / name
    checksum = _CHECKSUMS.get(name) if verify and revision == DEFAULT_REVISION else None
    found = pinned if revision == DEFAULT_REVISION and pinned.is_file() else _cached(model, revision, name)
    if found and _is_intact(found, checksum):
        return found
    if not download:
        state = "damaged" if found else "not on disk"
        raise ReaderError(
            f"The model {model} is {state}. Run `total-recall lint --models local` once online."
        )
    if not found:
        found = _download(model, revision, name)  # It may only link to a file that the cache had kept.
    if not _is_intact(found, checksum):
        with suppress(OSError):
            found.unlink()
        found = _download(model, revision, name, again=True)
    if not _is_intact(found, checksum):
        raise ReaderError(f"The download of {model} arrived damaged. Check HF_ENDPOINT, or {_USE_FOLDER}.")
    return found


def _hub_cache() -> Path:
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    try:
        from huggingface_hub.constants import HF_HUB_CACHE
    except ValueError as error:
        for name, value in os.environ.items():
            if name.startswith("HF_") and name.endswith("_TIMEOUT") and repr(value) in str(error):
                raise ReaderError(
                    f"{name} must be a whole number of seconds. Correct it or unset it."
                ) from None
        raise
    return Path(HF_HUB_CACHE)


def _cached(model: str, revision: str, name: str) -> Path | None:
    from huggingface_hub import try_to_load_from_cache

    with suppress(ValueError, OSError):  # A download will mend it, or say what is wrong.
        if isinstance(cached := try_to_load_from_cache(model, name, revision=revision), str):
            return Path(cached)
    return None


def _is_intact(file: Path, checksum: int | None) -> bool:
    if checksum is None:
        return True
    found = 0
    with suppress(OSError), file.open("rb") as stream:
        while block := stream.read(1 << 18):  # Reading in blocks takes half the time of reading it whole.
            found = zlib.crc32(block, found)
    return found == checksum


def _download(model: str, revision: str, name: str, *, again: bool = False) -> Path:
    """Download a file, with the user's token only if it is refused without one.

    The hub refuses even a public model to an expired token, but a private model or a mirror may need one.
    """
    from huggingface_hub import constants, errors, hf_hub_download

    fetch = partial(hf_hub_download, model, name, revision=revision, force_download=again)
    try:
        try:
            return Path(fetch(token=False))
        except Exception as error:
            if _status(error) not in (*_REFUSALS, 429):  # A token also raises the rate limit.
                raise
        return Path(fetch())
    except Exception as error:  # The hub client raises its own, HTTP and OS errors, with no common base.
        is_refused = _status(error) in _REFUSALS
        configured = (model, revision) != (DEFAULT_MODEL, DEFAULT_REVISION) or name not in _CHECKSUMS
        if isinstance(error, OSError) and error.filename:
            fix = explain(error)
        elif configured and (isinstance(error, errors.HFValidationError) or is_refused):
            fix = (
                f"Found no {name} at {revision}. Correct `local` in the config, "
                "or set HF_TOKEN to a valid token if the model is private."
            )
        elif is_refused:
            fix = f"The server refused it. Check HF_ENDPOINT and HF_TOKEN, or {_USE_FOLDER}."
        elif constants.HF_HUB_OFFLINE:
            fix = f"Unset HF_HUB_OFFLINE, or {_USE_FOLDER}."
        else:
            fix = f"Try again online, or {_USE_FOLDER}."
            if settings := network_settings_in_use():
                fix += f" If you are online, check {settings}."
        raise ReaderError(f"Could not download the model {model} ({type(error).__name__}). {fix}") from error


def _status(error: Exception) -> int | None:
    """Return the HTTP status behind an error of the hub's client, if there is one."""
    response = getattr(error, "response", None) or getattr(error.__cause__, "response", None)
    return getattr(response, "status_code", None)
