"""The same DeBERTa weights under transformers, ONNX Runtime and OpenVINO."""

from pathlib import Path
from typing import Any

from openclaw import REPOSITORY, REVISION, Network

WORK = Path(__file__).resolve().parent.parent / "build" / "bench"


def torch_model() -> Any:
    import torch
    from transformers import AutoModelForSequenceClassification

    return AutoModelForSequenceClassification.from_pretrained(
        REPOSITORY, revision=REVISION, dtype=torch.float32
    ).eval()


def transformers_f32() -> Network:
    import torch

    model = torch_model()

    def run(ids: Any, mask: Any) -> Any:
        with torch.inference_mode():
            return model(torch.from_numpy(ids), torch.from_numpy(mask)).logits.numpy()

    return run


def onnx_file() -> str:
    """The checkpoint as an f32 graph with free batch and length, exported once."""
    path = WORK / "deberta.onnx"
    if not path.exists():
        import torch

        WORK.mkdir(parents=True, exist_ok=True)
        ones = torch.ones((2, 16), dtype=torch.int64)
        inputs = ["input_ids", "attention_mask"]
        draft = path.with_suffix(".draft")
        torch.onnx.export(
            torch_model(),
            (ones, ones),
            str(draft),
            input_names=inputs,
            output_names=["logits"],
            dynamic_axes={name: {0: "batch", 1: "length"} for name in inputs},
            opset_version=17,
            dynamo=False,
        )
        draft.rename(path)
    return str(path)


def onnx_runtime(threads: int) -> Network:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.inter_op_num_threads = 1
    session = onnxruntime.InferenceSession(onnx_file(), options, ["CPUExecutionProvider"])
    return lambda ids, mask: session.run(["logits"], {"input_ids": ids, "attention_mask": mask})[0]


def open_vino(threads: int, **settings: str) -> tuple[Network, str]:
    """The network, and the precision that OpenVINO chose for it."""
    import openvino

    model = openvino.Core().compile_model(
        onnx_file(), "CPU", {"INFERENCE_NUM_THREADS": threads, **settings}
    )
    request = model.create_infer_request()
    precision = model.get_property("INFERENCE_PRECISION_HINT").get_type_name()
    return lambda ids, mask: request.infer([ids, mask])[0], precision
