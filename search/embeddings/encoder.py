"""Runs a sentence-transformer that was exported to ONNX."""

import json
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
import tokenizers

from search.embeddings.base import Vectors
from search.embeddings.options import POOLINGS
from search.embeddings.sources import LIMITS, POOLING, TOKENIZER

# A passage of English is about 100 tokens. The cap bounds the time that other scripts and long queries take.
MAX_TOKENS = 256


class Encoder:
    """Safe to share between threads; each call computes on its caller's thread alone."""

    def __init__(self, folder: Path, weights: Path, pooling: str = "") -> None:
        self._tokenize = _tokenizer(folder)

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = 4  # failures reach the caller as exceptions
        self._session = onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])
        self._inputs = [node.name for node in self._session.get_inputs()]
        outputs = [node.name for node in self._session.get_outputs()]
        pooled_by_model = "sentence_embedding" in outputs and not pooling
        self._output = "sentence_embedding" if pooled_by_model else outputs[0]
        self._pooled_tokens = POOLINGS[pooling or _own_pooling(folder)]

    def encode(self, text: str) -> Vectors:
        ids = np.array([self._tokenize(text)], dtype=np.int64)
        known = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
            "position_ids": np.arange(ids.size, dtype=np.int64)[np.newaxis],
        }
        [[states]] = self._session.run([self._output], {name: known[name] for name in self._inputs})
        pooled = states if states.ndim == 1 else states[self._pooled_tokens].mean(axis=0)
        return np.asarray(pooled, dtype=np.float32)


def _tokenizer(folder: Path) -> Callable[[str], list[int]]:
    """A "[SEP]" that someone typed is text to it, not an instruction to the model."""
    os.environ["TOKENIZERS_PARALLELISM"] = "false"  # a pool of threads would not survive the servers' fork
    tokenizer = tokenizers.Tokenizer.from_file(str(folder / TOKENIZER))
    tokenizer.no_padding()
    tokenizer.enable_truncation(_token_limit(folder))
    tokenizer.encode_special_tokens = True
    return lambda text: tokenizer.encode(text).ids


def _token_limit(folder: Path) -> int:
    configs = [_read_config(folder / name) for name in LIMITS]
    limits = [config.get(key) for config in configs for key in ("max_seq_length", "model_max_length")]
    return min([MAX_TOKENS, *(int(limit) for limit in limits if limit)])


def _own_pooling(folder: Path) -> str:
    """Many exports leave out the file that says it."""
    config = _read_config(folder / POOLING)
    if config.get("pooling_mode_cls_token") or config.get("pooling_mode") == "cls":
        return "cls"
    if config.get("pooling_mode_lasttoken") or config.get("pooling_mode") == "lasttoken":
        return "last"
    return "mean"


def _read_config(path: Path) -> dict[str, Any]:
    return dict(json.loads(path.read_bytes())) if path.is_file() else {}
