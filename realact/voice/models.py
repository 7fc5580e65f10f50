"""Lists the models that `realact download` fetches, and finds them on the disk. Only `download` uses the network."""

import hashlib
import http.client
import os
import urllib.request
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_cache_path

from realact.base.atomic_files import when_complete
from realact.base.errors import RunError
from realact.base.outputs import make_folder
from realact.base.progress import progress_bar

TIMEOUT_SECONDS = 30
_PIPER = "rhasspy/piper-voices/resolve/787e2bde51f316fdd6727dbe37b765f37c766413/en/en_US"
_MOONSHINE = "onnx-community/moonshine-base-ONNX/resolve/b1e9b6aae3c3c7298f10c3798393fdf38e8fbbad"


@dataclass(frozen=True, slots=True)
class ModelFile:
    """One file of a model. `source` is its path on the hub, and ends in the name that it has on the disk."""

    source: str
    size: int
    sha256: str

    @property
    def name(self) -> str:
        return self.source.rpartition("/")[2]


MODELS = {
    "ljspeech": (
        ModelFile(
            f"{_PIPER}/ljspeech/medium/en_US-ljspeech-medium.onnx",
            63531379,
            "6f52a751e2349abe7a76735eb09dc1875298c77ea2342ffd2fef79ff81b87f22",
        ),
        ModelFile(
            f"{_PIPER}/ljspeech/medium/en_US-ljspeech-medium.onnx.json",
            4972,
            "141d612cc0a95ed7efc1ca936b845c2364967f2e9217c5dbfcf69fc4d6c65860",
        ),
    ),
    "john": (
        ModelFile(
            f"{_PIPER}/john/medium/en_US-john-medium.onnx",
            63531379,
            "789c6c875726e627ddee93d51d8727859abe9c091c3d141591f4b83c2072e988",
        ),
        ModelFile(
            f"{_PIPER}/john/medium/en_US-john-medium.onnx.json",
            4965,
            "af60f177b6b550f3d7a302720c0fb89e7f94a82b5dca464775ef63b1c69ba09a",
        ),
    ),
    "moonshine": (
        ModelFile(
            f"{_MOONSHINE}/onnx/encoder_model_quantized.onnx",
            20513063,
            "1dd9ab0a7f987113d30affcba5a068d11c8f90fa0223caa3e491ade431ad9751",
        ),
        ModelFile(
            f"{_MOONSHINE}/onnx/decoder_model_merged_quantized.onnx",
            42498870,
            "cc9f3cd6698a369c6008b41aa60aa3fb3322e7f03c9bdf19d8e6b7200afca4f3",
        ),
        ModelFile(
            f"{_MOONSHINE}/tokenizer.json",
            3761754,
            "7b913404bdd039af4756783218af4440bc07fb7d6d8258d677e34f95b3ec416f",
        ),
    ),
}


def models_folder(chosen: Path | None = None) -> Path:
    """Return the folder of the models: the `chosen` one, or else $REALACT_MODELS, or else the user's cache."""
    return chosen or Path(os.environ.get("REALACT_MODELS") or user_cache_path("realact", appauthor=False) / "models")


def model_paths(model: str, folder: Path | None = None) -> list[Path]:
    """Return where a model's files belong, in the order of the table."""
    return [models_folder(folder) / model / file.name for file in MODELS[model]]


def is_installed(model: str, folder: Path | None = None) -> bool:
    return all(path.is_file() for path in model_paths(model, folder))


def how_to_download(folder: Path | None = None) -> str:
    return f'run `realact download --to "{folder}"`' if folder else "run `realact download`"


def download(folder: Path | None = None, models: Iterable[str] = MODELS) -> int:
    """Fetch each file that is missing or damaged, and return how many bytes that took. Raises RunError.

    A file appears only once its checksum is right. $HF_ENDPOINT names a mirror of huggingface.co.
    """
    wanted = [
        (file, path)
        for model in models
        for file, path in zip(MODELS[model], model_paths(model, folder), strict=True)
        if not _is_intact(file, path)
    ]
    hub, done = (os.environ.get("HF_ENDPOINT") or "https://huggingface.co").rstrip("/"), 0
    with progress_bar(sum(file.size for file, _ in wanted) / 1e6, unit="MB") as reach:
        for file, path in wanted:
            make_folder(path.parent)
            digest = hashlib.sha256()
            with when_complete(path) as draft:
                for block in _fetch(f"{hub}/{file.source}", file.size):
                    draft.write(block)
                    digest.update(block)
                    done += len(block)
                    reach(done / 1e6)
                if digest.hexdigest() != file.sha256:
                    raise RunError(f"{file.name} came from {hub} with the wrong checksum, and was not kept; try again.")
    return done


def _fetch(address: str, size: int) -> Iterable[bytes]:
    try:
        with urllib.request.urlopen(address, timeout=TIMEOUT_SECONDS) as response:
            while size >= 0 and (block := response.read(2**18)):
                size -= len(block)
                yield block
    except (OSError, ValueError, http.client.HTTPException) as error:
        raise RunError(
            f"{address} could not be fetched ({getattr(error, 'reason', error)}). Behind a proxy, set HTTPS_PROXY. "
            "With no network, run `realact download --to DIR` on another computer and copy that folder."
        ) from error


def _is_intact(file: ModelFile, path: Path) -> bool:
    try:
        with path.open("rb") as content:
            return hashlib.file_digest(content, "sha256").hexdigest() == file.sha256
    except OSError:
        return False
