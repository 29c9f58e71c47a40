"""For maintainers: write `graph.onnx` afresh, from the model as transformers defines it.

    pip install '.[sentence-transformers]' onnxscript
    python -m search.embeddings.default_model.export_graph

Each weight becomes an input of the graph, under its name in the model's safetensors.
"""

from importlib import import_module
from typing import Any

import numpy as np
import onnx
from onnx import numpy_helper

from search.embeddings.default_model import GRAPH, NAME, TRANSPOSED


def export() -> tuple[onnx.ModelProto, dict[str, Any]]:
    """The whole model, and its weights by name."""
    torch, transformers = import_module("torch"), import_module("transformers")
    model = transformers.AutoModel.from_pretrained(NAME, dtype=torch.float32, attn_implementation="eager")
    weights = {name: weight.numpy() for name, weight in model.state_dict().items()}
    # The vocabulary is most of the model. It stays as narrow as it is published, and only the rows of a
    # text's tokens are widened.
    vocabulary = model.get_input_embeddings().to(torch.bfloat16)
    vocabulary.register_forward_hook(lambda module, tokens, rows: rows.float())
    program = torch.onnx.export(
        model.eval(),
        # Longer than the window of the model's local attention, so that the graph has that too.
        kwargs={"input_ids": torch.ones((1, 200), dtype=torch.int64)},
        dynamic_shapes={"input_ids": {1: torch.export.Dim("tokens")}},
        output_names=["last_hidden_state"],
        opset_version=21,
    )
    return program.model_proto, weights


def take_out_weights(graph: onnx.GraphProto, weights: dict[str, Any]) -> None:
    """The exporter transposes and renames the layers' matrices, so those are known by their values."""
    names = {}
    for tensor in list(graph.initializer):
        values = numpy_helper.to_array(tensor)
        transposed = (name + TRANSPOSED for name, one in weights.items() if np.array_equal(one.T, values))
        if name := tensor.name if tensor.name in weights else next(transposed, ""):
            names[tensor.name] = name
            graph.input.append(onnx.helper.make_tensor_value_info(name, tensor.data_type, tensor.dims))
            graph.initializer.remove(tensor)
    for node in graph.node:
        node.input[:] = [names.get(name, name) for name in node.input]


def main() -> None:
    model, weights = export()
    take_out_weights(model.graph, weights)
    del model.graph.value_info[:]
    for part in (model.graph, *model.graph.node, *model.graph.initializer):
        del part.metadata_props[:]  # stack traces, with this machine's paths
    onnx.checker.check_model(model)
    onnx.save(model, GRAPH)


if __name__ == "__main__":
    main()
