"""Where a local model's files come from: the operator's folder, or the Hugging Face hub."""

import logging
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from django.core.exceptions import ImproperlyConfigured

from core.services.downloads import DownloadFailed, download_model, list_files
from search.embeddings import default_model, library
from search.embeddings.base import identity

logger = logging.getLogger(__name__)

TOKENIZER = "tokenizer.json"
POOLING = "1_Pooling/config.json"
LIMITS = ("sentence_bert_config.json", "tokenizer_config.json")
# In order of preference: int8 weights are a quarter of the size, and faster.
WEIGHTS = tuple(
    f"{folder}{name}.onnx" for name in ("model_quantized", "model_int8", "model") for folder in ("onnx/", "")
)
FINGERPRINT_SAMPLES = 64


class Folder:
    """A model that the operator keeps on disk."""

    remedy = "Check SAYSO_EMBEDDING_MODEL."

    def __init__(self, path: Path) -> None:
        self.path = path
        self._identity = ""

    def weights(self) -> Path:
        name = self._stored_weights()
        if name is None:
            raise ImproperlyConfigured(
                f"There is no embedding model in {self.path}: it needs {TOKENIZER}, "
                f"and model.onnx, onnx/model.onnx or model.safetensors. {self.remedy}"
            )
        return self.path / name

    def _stored_weights(self) -> str | None:
        return _best_weights(lambda name: (self.path / name).is_file())

    def identity(self) -> str:
        """Taken from the weights, so that a moved model stays the same one and a replaced one does not."""
        if not self._identity:
            try:
                self._identity = identity("folder", _sample(self.weights()))
            except (ImproperlyConfigured, OSError):
                return "folder#unreadable"
        return self._identity

    def fetch(self) -> None:
        """The operator's files are all there is."""


class HubModel(Folder):
    """A model that is downloaded once, and never updated behind the stored vectors' back."""

    remedy = "It is downloaded when the server starts."

    def __init__(self, name: str, models_dir: Path) -> None:
        super().__init__(library.folder_of(name, models_dir))
        self.name = name

    def identity(self) -> str:
        return identity(self.name)

    def fetch(self) -> None:
        try:
            download_model(
                self.name, self.path, self._needed, lambda: bool(self._stored_weights()), self._finish
            )
        except (DownloadFailed, OSError) as error:
            raise ImproperlyConfigured(
                f"The embedding model {self.name!r} could not be downloaded to {self.path} "
                f"({error}). Check the name and the connection, "
                "or set SAYSO_EMBEDDING_MODEL to a folder that holds the model."
            ) from error

    def _needed(self) -> list[str]:
        offered = list_files(self.name)
        weights = _best_weights(offered.__contains__)
        if weights not in WEIGHTS or TOKENIZER not in offered:
            if library.is_installed():
                return library.needed_of(offered)
            raise ImproperlyConfigured(
                f"The embedding model {self.name!r} has no ONNX weights or no {TOKENIZER}. "
                f"{library.ADVICE} Or set SAYSO_EMBEDDING_MODEL to an ONNX export of it."
            )
        wanted = (TOKENIZER, POOLING, *LIMITS, f"{weights}_data", weights)
        return [name for name in wanted if name in offered]

    def _finish(self, draft: Path) -> None:
        """Its files are used as they come."""


class DefaultModel(HubModel):
    """The same model on every machine, whichever of its exports the hub or a mirror offers."""

    def __init__(self, models_dir: Path) -> None:
        super().__init__(default_model.NAME, models_dir)
        self.path = self.path.with_name(f"{self.path.name}--int8")

    def _needed(self) -> list[str]:
        return [POOLING, TOKENIZER, default_model.DOWNLOADED_WEIGHTS]

    def _finish(self, draft: Path) -> None:
        logger.info("Quantising the model. That takes a few seconds, once for this machine.")
        program = [sys.executable, "-P", "-m", f"{default_model.__name__}.build"]
        if status := subprocess.run([*program, draft], check=False).returncode:
            raise ImproperlyConfigured(
                f"The embedding model in {draft} could not be quantised (exit status {status}). "
                "That needs about 800 MB of memory and 400 MB of disk. If both are free, delete that folder."
            )


def find_source(model: str, models_dir: Path) -> Folder:
    if library.is_folder(model):
        return Folder(library.folder_of(model, models_dir))
    if model == default_model.NAME:
        return DefaultModel(models_dir)
    # As in that library, a bare name is one of its own models.
    return HubModel(model if "/" in model else f"sentence-transformers/{model}", models_dir)


def _best_weights(exists: Callable[[str], bool]) -> str | None:
    return next(filter(exists, (*WEIGHTS, *library.WEIGHTS)), None)


def _sample(path: Path) -> bytes:
    """The size and evenly spread blocks of a file: enough to tell weights apart without reading them all."""
    size = path.stat().st_size
    blocks = [str(size).encode()]
    with path.open("rb") as file:
        for step in range(FINGERPRINT_SAMPLES):
            file.seek(size * step // FINGERPRINT_SAMPLES)
            blocks.append(file.read(4096))
    return b"".join(blocks)
