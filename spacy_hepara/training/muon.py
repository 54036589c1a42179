"""Muon (Jordan et al. 2024) for thinc: a weight matrix steps along its momentum, made orthogonal."""

from collections.abc import Iterable
from typing import Any

import torch
from thinc.api import Optimizer, registry, torch2xp, xp2torch

_MOMENTUM = 0.95
_NARROWEST_MATRIX = 16


@registry.optimizers("spacy_hepara.Muon.v1")
def make_muon(learn_rate: float | Iterable[float], L2: float = 0.0, matrix_scale: float = 2.0) -> Optimizer:
    """Embeddings and vectors follow Adam at `learn_rate`. Matrices take steps `matrix_scale` times as long."""
    optimizer = Muon(learn_rate, L2=L2, beta2=0.98, use_averages=False)  # type: ignore[arg-type]
    optimizer.matrix_scale = matrix_scale
    return optimizer


class Muon(Optimizer):
    matrix_scale: float

    def __call__(self, key: tuple[int, str], weights: Any, gradient: Any, *, lr_scale: float = 1.0) -> tuple[Any, Any]:
        if weights.ndim != 2 or min(weights.shape) < _NARROWEST_MATRIX or "table" in key[1]:
            return super().__call__(key, weights, gradient, lr_scale=lr_scale)
        momentum = self.mom1[key] = _MOMENTUM * self.mom1.get(key, 0.0) + (1 - _MOMENTUM) * gradient
        direction = torch2xp(_orthogonal(xp2torch(_MOMENTUM * momentum + (1 - _MOMENTUM) * gradient)))
        rate = lr_scale * self.learn_rate * self.matrix_scale
        # The factor gives a step the size of one of Adam's.
        weights -= rate * (0.2 * max(weights.shape) ** 0.5 * direction + self.L2 * weights)
        gradient *= 0
        return weights, gradient


def _orthogonal(matrix: torch.Tensor) -> torch.Tensor:
    """Five Newton-Schulz steps bring every singular value near one. torch's own Muon needs bfloat16 to be quick."""
    if len(matrix) > matrix.shape[1]:
        return _orthogonal(matrix.T).T.contiguous()
    matrix = matrix / (matrix.norm() + 1e-7)
    for _ in range(5):
        gram = matrix @ matrix.T
        matrix = 3.4445 * matrix + (2.0315 * gram @ gram - 4.775 * gram) @ matrix
    return matrix
