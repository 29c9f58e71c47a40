"""Text from speech. The model hears 30 seconds at most, and makes words up when it hears none."""

import re
import zlib
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

import miniaudio
import numpy as np
import onnx_asr
import onnxruntime
from numpy.typing import NDArray

Samples = NDArray[np.float32]

RATE = 16_000
FRAME = RATE // 20
LONGEST_PIECE = 25 * RATE
SHORTEST_PIECE = 15 * RATE
AUDIBLE = 0.001
THREADS = 2
SOUND_DESCRIPTION = re.compile(r"\[[^\]]*\]|\([^)]*\)|\*[^*]*\*|♪")
# Stuck in a loop, the model repeats itself, and writes faster than anyone speaks.
LOOPING_COMPRESSION = 3
CHARACTERS_PER_SECOND = 20


def pieces(data: bytes) -> Iterator[Samples]:
    """The recording in pieces that the model can take, each cut at its quietest moment."""
    pending: Samples = np.empty(0, np.float32)
    for block in miniaudio.stream_memory(data, miniaudio.SampleFormat.FLOAT32, 1, RATE, frames_to_read=RATE):
        pending = np.concatenate([pending, np.frombuffer(block, np.float32)])
        if len(pending) > LONGEST_PIECE:
            loudness = _loudness(pending[SHORTEST_PIECE:LONGEST_PIECE])
            # Over a quarter of a second, so as to find a pause rather than a stop consonant.
            quietest = int(np.convolve(loudness, np.ones(5), "valid").argmin()) + 2
            cut = SHORTEST_PIECE + quietest * FRAME
            yield pending[:cut]
            pending = pending[cut:]
    yield pending


def is_silent(samples: Samples) -> bool:
    return len(samples) < FRAME or bool(_loudness(samples).max() < AUDIBLE)


def transcribe(samples: Samples, model_folder: Path) -> str:
    """The words spoken, or nothing for a sound that is not speech."""
    quiet, loud = np.percentile(_loudness(samples), [10, 98])
    if loud < 1.5 * quiet:  # Speech rises and falls; a hum or hiss does not.
        return ""
    text = str(_model(model_folder).recognize(samples, sample_rate=RATE)).strip()
    is_looping = len(text) > CHARACTERS_PER_SECOND * len(samples) / RATE and len(
        text.encode()
    ) > LOOPING_COMPRESSION * len(zlib.compress(text.encode()))
    return "" if is_looping or not re.search(r"\w", SOUND_DESCRIPTION.sub("", text)) else text


def _loudness(samples: Samples) -> Samples:
    loudness: Samples = samples[: len(samples) // FRAME * FRAME].reshape(-1, FRAME).std(axis=1)
    return loudness


@cache
def _model(model_folder: Path) -> Any:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = THREADS
    return onnx_asr.load_model(
        "whisper", model_folder, sess_options=options, providers=["CPUExecutionProvider"]
    )
