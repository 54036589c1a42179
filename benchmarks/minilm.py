"""MiniLM, the fastest peer, in each form that may be its fastest. Each maps texts to unit vectors."""

import copy
import warnings

import numpy as np
import onnxruntime
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from peers import MINILM
from transformers import AutoModel, AutoTokenizer

from spacy_hepara.geometry import unit

_BATCH = 32
_INPUTS = ["input_ids", "attention_mask"]


class _States(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.model = AutoModel.from_pretrained(MINILM, attn_implementation="eager")

    def forward(self, input_ids, attention_mask):
        return self.model(input_ids=input_ids, attention_mask=attention_mask).last_hidden_state


class Encoder:
    """It has the `encode` that SemHash calls."""

    def __init__(self, tokenizer, states):
        self.tokenizer, self.states = tokenizer, states

    def encode(self, inputs, **_):
        pieces = self.tokenizer(list(inputs), truncation=True, max_length=128)["input_ids"]
        # Batches of one length need no padding.
        order = np.argsort(list(map(len, pieces)))
        vectors = []
        for at in range(0, len(order), _BATCH):
            batch = self.tokenizer.pad(
                {"input_ids": [pieces[row] for row in order[at : at + _BATCH]]}, return_tensors="np"
            )
            vectors.append(
                (self.states(*(batch[name] for name in _INPUTS)) * batch["attention_mask"][..., None]).sum(1)
            )
        return unit(np.concatenate(vectors)[np.argsort(order)]).astype(np.float32)

    def cosines(self, pairs):
        vectors = self.encode([text for pair in pairs for text in pair])
        return (vectors[::2] * vectors[1::2]).sum(axis=1, keepdims=True)


def _in_torch(module):
    return torch.inference_mode()(lambda *arrays: module(*map(torch.from_numpy, arrays)).float().numpy())


def _in_onnx(path):
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = torch.get_num_threads()
    session = onnxruntime.InferenceSession(path, options)
    return lambda *arrays: session.run(None, dict(zip(_INPUTS, arrays, strict=True)))[0]


def forms(folder):
    """The ONNX files are kept in `folder`."""
    tokenizer, module = AutoTokenizer.from_pretrained(MINILM), _States().eval()
    plain, small = folder / "minilm.onnx", folder / "minilm-int8.onnx"
    with warnings.catch_warnings(action="ignore"):
        if not small.exists():
            folder.mkdir(parents=True, exist_ok=True)
            sample = tokenizer(["שלום", "שלום לכם"], padding=True, return_tensors="pt")
            axes = {name: {0: "texts", 1: "pieces"} for name in (*_INPUTS, "states")}
            names = {"input_names": _INPUTS, "output_names": ["states"], "dynamic_axes": axes}
            torch.onnx.export(module, tuple(sample[name] for name in _INPUTS), plain, dynamo=False, **names)
            options = {"per_channel": True, "reduce_range": True, "op_types_to_quantize": ["MatMul"]}
            quantize_dynamic(plain, small, weight_type=QuantType.QInt8, **options)
        runners = {
            "torch, float32": _in_torch(module),
            "torch, int8": _in_torch(torch.ao.quantization.quantize_dynamic(module, {torch.nn.Linear})),
            "ONNX Runtime, float32": _in_onnx(plain),
            "ONNX Runtime, int8": _in_onnx(small),
        }
    if torch.ops.mkldnn._is_mkldnn_bf16_supported():
        runners["torch, bfloat16"] = _in_torch(copy.deepcopy(module).bfloat16())
    return {name: Encoder(tokenizer, runner) for name, runner in runners.items()}
