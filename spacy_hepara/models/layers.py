"""Pieces that several modules use."""

from collections.abc import Iterator, Sequence
from typing import Any

import torch
from torch import Tensor, nn

# Treebanks disagree on details. Training says which one a sentence is from; prediction follows the first.
CONVENTIONS = 8


def length_buckets(lengths: Sequence[int], budget: int) -> Iterator[list[int]]:
    """Group indexes by length, so that each group padded to its longest has at most `budget` places."""
    bucket: list[int] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        if bucket and (len(bucket) + 1) * lengths[index] > budget:
            yield bucket
            bucket = []
        bucket.append(index)
    if bucket:
        yield bucket


def length_mask(lengths: Tensor) -> Tensor:
    return torch.arange(int(lengths.max()), device=lengths.device) < lengths[:, None]


def pad(rows: Tensor, mask: Tensor, fill: float = 0.0) -> Tensor:
    """Lay the rows of consecutive sequences out as one sequence a line."""
    padded = rows.new_full((*mask.shape, *rows.shape[1:]), fill)
    padded[mask] = rows
    return padded


def flat_places(sequences: Tensor) -> Tensor:
    """The number of each place, counted through all the padded sequences."""
    count, longest = sequences.shape[:2]
    return torch.arange(count * longest, device=sequences.device).view(count, longest)


def rows_at(rows: Tensor, places: Tensor) -> Tensor:
    """`places` count through all the rows, whatever their shape."""
    return rows.flatten(0, -2).index_select(0, places.flatten()).view(*places.shape, -1)


def unit(vectors: Tensor) -> Tensor:
    """As torch's `normalize` along the last axis, without the wrappers that slow it on a few vectors."""
    return vectors / torch.linalg.vector_norm(vectors, dim=-1, keepdim=True).clamp(min=1e-12)


class HashEmbedding(nn.Module):
    """The sum of one row for each hashed feature. Training hides whole features at random."""

    def __init__(self, rows: int, width: int, hide: float) -> None:
        super().__init__()
        self.table = nn.EmbeddingBag(rows, width, mode="sum")
        nn.init.normal_(self.table.weight, std=0.02)
        self.hide = hide

    def forward(self, hashes: Tensor) -> Tensor:
        weights = None
        if self.training:
            weights = (torch.rand(hashes.shape, device=hashes.device) >= self.hide) / (1 - self.hide)
        return self.table(hashes % self.table.num_embeddings, per_sample_weights=weights)


class SharedDropout(nn.Dropout):
    """Drops the same units all along a sequence, which suits recurrent layers and is cheap to draw."""

    def forward(self, input: Tensor) -> Tensor:
        if not self.training:
            return input
        return input * super().forward(input.new_ones(len(input), 1, input.shape[2]))


class BiLSTM(nn.Module):
    """Reads padded sequences both ways. Reversing by index, not packing, keeps torch's fast CPU path."""

    def __init__(self, inputs: int, width: int, depth: int) -> None:
        super().__init__()
        sizes = [inputs] + [2 * width] * (depth - 1)
        self.forwards = nn.ModuleList(nn.LSTM(size, width, batch_first=True) for size in sizes)
        self.backwards = nn.ModuleList(nn.LSTM(size, width, batch_first=True) for size in sizes)
        self.dropout = SharedDropout()

    def forward(self, states: Tensor, lengths: Tensor) -> Tensor:
        places = flat_places(states)
        mirror = places[:, :1] + (lengths[:, None] - 1 - places) % states.shape[1]
        for depth, (ahead, back) in enumerate(zip(self.forwards, self.backwards, strict=True)):
            dropped = self.dropout(states)
            read = torch.cat([_run(ahead, dropped), rows_at(_run(back, rows_at(dropped, mirror)), mirror)], dim=2)
            states = states + read if depth else read
        return self.dropout(states)


def _run(lstm: Any, inputs: Tensor) -> Tensor:
    """Skips the module's own checks, which count when only a sentence or two are read."""
    start = inputs.new_zeros(1, len(inputs), lstm.hidden_size)
    weights = lstm.all_weights[0]
    return torch.lstm(inputs, (start, start), weights, True, 1, 0.0, lstm.training, False, batch_first=True)[0]


def perceptron(inputs: int, hidden: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(nn.Linear(inputs, hidden), nn.ReLU(inplace=True), nn.Linear(hidden, outputs))
