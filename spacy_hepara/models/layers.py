"""Pieces that several modules use."""

from collections.abc import Iterator, Sequence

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


def rows_at(sequences: Tensor, places: Tensor) -> Tensor:
    """For each place of each sequence, the row at another of its places."""
    starts = places.shape[1] * torch.arange(len(places), device=places.device)[:, None]
    return sequences.flatten(0, 1).index_select(0, (starts + places).flatten()).view(*places.shape, -1)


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
        longest = states.shape[1]
        places = torch.arange(longest, device=states.device)
        mirror = (lengths[:, None] - 1 - places) % longest
        for depth, (ahead, back) in enumerate(zip(self.forwards, self.backwards, strict=True)):
            dropped = self.dropout(states)
            read = torch.cat([ahead(dropped)[0], rows_at(back(rows_at(dropped, mirror))[0], mirror)], dim=2)
            states = states + read if depth else read
        return self.dropout(states)


def perceptron(inputs: int, hidden: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(nn.Linear(inputs, hidden), nn.ReLU(inplace=True), nn.Linear(hidden, outputs))
