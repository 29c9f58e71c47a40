"""The default embedding model, which runs without torch although every mirror has only its safetensors.

Sayso ships the model's ONNX graph without its weights (`export_graph`). At a machine's first start the
weights are downloaded, put into that graph and quantised (`build`).
"""

from pathlib import Path

NAME = "ibm-granite/granite-embedding-97m-multilingual-r2"
GRAPH = Path(__file__).with_name("graph.onnx")
DOWNLOADED_WEIGHTS, BUILT_WEIGHTS = "model.safetensors", "model_quantized.onnx"
# Ends the name of a graph's input that takes its matrix transposed.
TRANSPOSED = ".T"
