"""The thinc wrapper that all our torch modules share.

A module takes `(batch, targets)`, both named tuples of arrays. With targets it returns its loss;
without, a tuple of predictions. It is built late, when training data or a weights file gives its sizes.
"""

import os
from collections.abc import Callable, Mapping
from functools import partial
from threading import Lock
from typing import Any

import numpy as np
import torch
from thinc.api import ArgsKwargs, Model, PyTorchWrapper

_SWITCHING = Lock()

if hasattr(os, "register_at_fork"):
    # A forked worker hangs on the thread pool that it inherits.
    os.register_at_fork(after_in_child=partial(torch.set_num_threads, 1))


def wrap(module_class: type[torch.nn.Module], **settings: Any) -> Model:
    return Model(module_class.__name__, _forward, attrs={"module_class": module_class, "settings": settings})


def build(model: Model, **settings: Any) -> None:
    """Give the model a module with fresh weights."""
    model.attrs["settings"] = model.attrs["settings"] | settings
    module = model.attrs["module_class"](**model.attrs["settings"])
    model.layers[:] = [PyTorchWrapper(module, convert_inputs=_to_torch, convert_outputs=_from_loss)]


def restore(model: Model, settings: Mapping[str, Any], weights: Mapping[str, np.ndarray]) -> None:
    """Stored weights bring all their own settings, whatever the config says."""
    model.attrs["settings"] = {}
    build(model, **settings)
    module_of(model).load_state_dict({name: torch.from_numpy(array) for name, array in weights.items()})


def is_built(model: Model) -> bool:
    return bool(model.layers)


def module_of(model: Model) -> Any:
    return model.layers[0].shims[0]._model


def get_weights(model: Model) -> dict[str, np.ndarray]:
    return {name: tensor.cpu().numpy() for name, tensor in module_of(model).state_dict().items()}


def set_dropout(model: Model, rate: float) -> None:
    for layer in module_of(model).modules():
        if isinstance(layer, torch.nn.Dropout):
            layer.p = rate


def _forward(model: Model, inputs: Any, is_train: bool) -> tuple[Any, Callable]:
    if is_train:
        return model.layers[0](inputs, True)
    # Not thinc's way, which puts the module back in training mode after each call, even under another thread.
    module = module_of(model)
    with _SWITCHING:
        if module.training:
            module.eval()
    with torch.inference_mode():
        outputs = module(*_to_torch(model.layers[0], inputs, False)[0].args)
    return tuple(output.cpu().numpy() for output in outputs), lambda gradients: None


def _to_torch(model: Model, inputs: tuple, is_train: bool) -> tuple[ArgsKwargs, Callable]:
    device = model.shims[0].device  # type: ignore[attr-defined]
    tensors = [type(part)(*(torch.as_tensor(array, device=device) for array in part)) for part in inputs]
    return ArgsKwargs(tuple(tensors), {}), lambda gradients: None


def _from_loss(model: Model, inputs_outputs: tuple, is_train: bool) -> tuple[float, Callable]:
    loss = inputs_outputs[1]
    return loss.item(), lambda scale: ArgsKwargs((loss,), {"grad_tensors": loss.new_tensor(scale)})
