"""Turns the downloaded safetensors in a folder into a quantised ONNX model: python -m ... FOLDER

It is a program of its own, so that the server keeps neither its libraries nor its memory.
"""

import logging
import sys
from pathlib import Path
from typing import Any

import onnx
from numpy.typing import NDArray
from onnx import numpy_helper
from onnxruntime.quantization import quantize_dynamic
from onnxruntime.quantization.matmul_nbits_quantizer import MatMulNBitsQuantizer
from safetensors import safe_open

from search.embeddings.default_model import BUILT_WEIGHTS, DOWNLOADED_WEIGHTS, GRAPH, TRANSPOSED

# What enters these matrices has a few huge numbers, beside which one scale for all would lose the rest.
# A scale for each block is slower, and raises the cosine with the published model from 0.96 to 0.998.
NEEDS_BLOCKS = "mlp.Wo"
BLOCK_SIZE, INT8_ARITHMETIC = 128, 4
VOCABULARY = "embeddings.tok_embeddings.weight"


def build(folder: Path) -> None:
    model = onnx.load(GRAPH)
    with safe_open(folder / DOWNLOADED_WEIGHTS, "numpy") as weights:
        for name in [one.name for one in model.graph.input if one.name not in ("input_ids", VOCABULARY)]:
            values = weights.get_tensor(name.removesuffix(TRANSPOSED)).astype("float32")
            fill(model, numpy_helper.from_array(values.T if name.endswith(TRANSPOSED) else values, name))
        model = quantise(model, folder / BUILT_WEIGHTS)
        fill(model, in_own_file(weights.get_tensor(VOCABULARY), VOCABULARY, folder))
    onnx.save(model, folder / BUILT_WEIGHTS)
    (folder / DOWNLOADED_WEIGHTS).unlink()


def fill(model: onnx.ModelProto, weights: onnx.TensorProto) -> None:
    """Put these weights in place of the graph's input of the same name."""
    (place,) = (one for one in model.graph.input if one.name == weights.name)
    model.graph.input.remove(place)
    model.graph.initializer.append(weights)


def quantise(model: onnx.ModelProto, scratch: Path) -> onnx.ModelProto:
    in_blocks = [node.name for node in model.graph.node if any(NEEDS_BLOCKS in one for one in node.input)]
    quantize_dynamic(
        model,
        scratch,
        op_types_to_quantize=["MatMul"],
        nodes_to_exclude=in_blocks,
        per_channel=True,
        reduce_range=True,  # or the sums overflow on processors without VNNI
    )
    quantiser = MatMulNBitsQuantizer(
        onnx.load(scratch), bits=8, block_size=BLOCK_SIZE, is_symmetric=True, accuracy_level=INT8_ARITHMETIC
    )
    quantiser.process()
    quantised: onnx.ModelProto = quantiser.model.model
    return quantised


def in_own_file(values: NDArray[Any], name: str, folder: Path) -> onnx.TensorProto:
    """The runtime maps such a file, so only the rows of tokens that occur take up memory."""
    (folder / name).write_bytes(values.view("uint8").data)
    kind = onnx.helper.np_dtype_to_tensor_dtype(values.dtype)
    tensor = onnx.TensorProto(name=name, data_type=kind, dims=values.shape, data_location="EXTERNAL")
    tensor.external_data.add(key="location", value=name)
    return tensor


if __name__ == "__main__":
    logging.disable(logging.WARNING)  # the quantisers comment on every node
    build(Path(sys.argv[1]))
