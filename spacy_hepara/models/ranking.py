"""The thesis's language model (after Collobert and Weston 2008): real 5-grams must outscore corrupted ones."""

import torch
from torch import Tensor, nn
from torch.nn.functional import hardtanh

WINDOW = 5


class WindowRanker(nn.Module):
    def __init__(self, words: int, width: int, hidden: int = 100) -> None:
        super().__init__()
        self.embed = nn.Embedding(words, width, sparse=True)
        nn.init.normal_(self.embed.weight, std=0.05)
        # One hidden layer over the window, in two parts, so that all corruptions share the first.
        self.history = nn.Linear((WINDOW - 1) * width, hidden)
        self.last = nn.Linear(width, hidden, bias=False)
        self.score = nn.Linear(hidden, 1, bias=False)

    def forward(self, windows: Tensor, replacements: Tensor) -> Tensor:
        """The mean of max(0, 1 - f(s) + f(s_w)). `replacements` has a row for each equal share of the windows."""
        words = self.embed(windows)
        history = self.history(words[:, :-1].flatten(1))
        real = self.score(hardtanh(history + self.last(words[:, -1])))
        groups, _ = replacements.shape
        fake = history.view(groups, -1, 1, history.shape[1]) + self.last(self.embed(replacements))[:, None]
        return torch.relu(1 - real + self.score(hardtanh(fake)).view(len(real), -1)).mean()
