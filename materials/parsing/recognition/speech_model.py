"""Where the speech model lives. The worker fetches it, because the parsing process has no network."""

import logging
from functools import cache
from pathlib import Path

REPOSITORY = "Xenova/whisper-tiny"
FILES = (
    "config.json",
    "vocab.json",
    "added_tokens.json",
    "onnx/encoder_model.onnx",
    "onnx/decoder_model_merged.onnx",
)

logger = logging.getLogger(__name__)


def folder(models_dir: Path) -> Path:
    return models_dir / REPOSITORY.replace("/", "--")


def is_present(models_dir: Path) -> bool:
    return all((folder(models_dir) / name).is_file() for name in FILES)


@cache
def fetch_once(models_dir: Path) -> None:
    """For files that only might hold speech: offline, each of them would wait for the hub again."""
    fetch(models_dir)


def fetch(models_dir: Path) -> None:
    """Download what is missing. A failure is only logged: the parser reports it where it matters."""
    if is_present(models_dir):
        return
    from huggingface_hub import hf_hub_download

    try:
        for name in FILES:
            hf_hub_download(REPOSITORY, name, local_dir=folder(models_dir))
    except Exception as error:  # The hub's client raises errors of several unrelated families.
        logger.warning("The speech model %s could not be downloaded: %s", REPOSITORY, type(error).__name__)
