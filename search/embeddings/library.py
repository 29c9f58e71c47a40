"""Models that run through the sentence-transformers library, which an extra installs together with torch."""

import os
import threading
from collections.abc import Iterable
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path, PurePosixPath
from typing import Any

import numpy as np
from django.core.exceptions import ImproperlyConfigured

from core.services.downloads import DownloadFailed, download_model, list_files
from search.embeddings.base import Vectors

# In order of preference. The last two list the shards of a large model.
WEIGHTS = (
    "model.safetensors",
    "pytorch_model.bin",
    "model.safetensors.index.json",
    "pytorch_model.bin.index.json",
)
ADVICE = "Install Sayso with its extra `sentence-transformers`."


def is_installed() -> bool:
    return find_spec("sentence_transformers") is not None


def is_folder(model: str) -> bool:
    return model.startswith(("/", ".", "~")) or Path(model).is_dir()


def folder_of(model: str, models_dir: Path) -> Path:
    return Path(model).expanduser().absolute() if is_folder(model) else models_dir / model.replace("/", "--")


def needed_of(offered: Iterable[str]) -> list[str]:
    """A repository's configuration and one form of its weights. Never its code, which is not run."""
    files = [PurePosixPath(name) for name in offered if not name.startswith(("onnx/", "openvino/"))]
    safe = {file.parent for file in files if file.suffix == ".safetensors"}
    return [
        str(file)
        for file in files
        if file.suffix in (".json", ".txt", ".model", ".safetensors", ".jinja")
        or (file.name.startswith("pytorch_model") and file.parent not in safe)
    ]


def fetch(model: str, folder: Path, setting: str) -> None:
    if not is_installed():
        raise ImproperlyConfigured(f"{setting} names a model that needs a library. {ADVICE}")
    if is_folder(model):
        return
    try:
        download_model(model, folder, lambda: needed_of(list_files(model)), folder.is_dir)
    except (DownloadFailed, OSError) as error:
        raise ImproperlyConfigured(
            f"The model {model!r} could not be downloaded ({error}). Check {setting}."
        ) from error


def load(kind: str, folder: Path, **options: Any) -> Any:
    # Models are loaded before the servers fork, which a pool of threads would not survive.
    os.environ["TOKENIZERS_PARALLELISM"] = "false"
    import_module("torch").set_num_threads(1)
    import_module("transformers").logging.disable_progress_bar()
    model_class = getattr(import_module("sentence_transformers"), kind)
    return model_class(str(folder), device="cpu", local_files_only=True, **options)


class LibraryEncoder:
    def __init__(self, folder: Path, pooling: str) -> None:
        if not is_installed():
            raise ImproperlyConfigured(f"It has no ONNX weights. {ADVICE}")
        if pooling:
            raise ImproperlyConfigured("SAYSO_EMBEDDING_POOLING is for ONNX models. This one names its own.")
        self._model = load("SentenceTransformer", folder)
        self._model.max_seq_length = min(self._model.max_seq_length or 256, 256)
        self._in_use = threading.Lock()  # its tokenizer is not safe to share

    def encode(self, text: str) -> Vectors:
        with self._in_use:
            return np.asarray(self._model.encode(text, show_progress_bar=False), dtype=np.float32)
