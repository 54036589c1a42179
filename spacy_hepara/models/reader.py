"""Reads sentences into one state a word, for the parsers to build on."""

from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from .layers import BiLSTM, HashEmbedding, length_mask, pad


class SentenceBatch(NamedTuple):
    vectors: Any  # a row for each distinct word
    hashes: Any
    words: Any  # the distinct word of each token
    cues: Any  # hashed facts about each token, such as what it is glued to
    lengths: Any  # tokens in each sentence


class SentenceReader(nn.Module):
    def __init__(self, *, vector_width: int, rows: int, embed: int, width: int, depth: int) -> None:
        super().__init__()
        self.spelling = HashEmbedding(rows, embed, hide=0.25)
        self.cues = HashEmbedding(rows // 8, embed, hide=0.05)
        self.scale = vector_width**0.5
        self.context = BiLSTM(vector_width + embed, width, depth)

    def forward(self, batch: SentenceBatch) -> Tensor:
        # Training hides features token by token; prediction can embed each distinct word once.
        if self.training:
            spelling = self.spelling(batch.hashes[batch.words])
        else:
            spelling = self.spelling(batch.hashes)[batch.words]
        vectors = batch.vectors[batch.words] * self.scale
        if self.training:
            vectors = vectors * (torch.rand(len(vectors), 1, device=vectors.device) > 0.05)
        inputs = torch.cat([vectors, 3 * (spelling + self.cues(batch.cues))], dim=1)
        return self.context(pad(inputs, length_mask(batch.lengths)), batch.lengths)
