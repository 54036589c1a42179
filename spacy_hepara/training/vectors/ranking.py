"""Trains the ranking model on a segmented corpus: streamed, with a growing vocabulary, and resumable."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch
from tqdm import tqdm

from ...errors import TrainingError
from ...models.ranking import WINDOW, WindowRanker
from .corpus import SEGMENTED, Counts
from .table import WordTable

CURRICULUM = (5_000, 10_000, 30_000, 50_000, 100_000)
CHECKPOINT = "checkpoint.pt"
_CHUNK_BYTES = 16_000_000
_BATCH, _GROUPS, _REPLACEMENTS = 1024, 32, 8
_WORD_RATE, _NETWORK_RATE = 0.1, 0.002
_RARE, _EDGE, _RESERVED = 0, 1, 2


def train_ranking(
    folder: Path, *, width: int = 100, vocabulary: int = CURRICULUM[-1], epochs: int = 3, seed: int = 0
) -> WordTable:
    """One pass at each size below `vocabulary`, then `epochs` at that size. A checkpoint follows each chunk."""
    counts = {word: count for word, count in Counts.load(folder).words.items() if count > 1}
    words = list(counts)[:vocabulary]
    if len(words) < 2:
        raise TrainingError("The text is too short to learn word vectors from. Give more of it.")
    ids = {word: _RESERVED + rank for rank, word in enumerate(words)}
    frequencies = np.array([0] * _RESERVED + [counts[word] for word in words], float)
    stages = [size for size in CURRICULUM if size < len(words)] + [len(words)] * epochs

    torch.manual_seed(seed)
    learner = _Learner(len(frequencies), width)
    first_stage, offset = learner.resume(folder / CHECKPOINT)
    corpus_bytes = (folder / SEGMENTED).stat().st_size
    total, done = len(stages) * corpus_bytes, first_stage * corpus_bytes + offset
    with tqdm(total=total, initial=done, unit="B", unit_scale=True, disable=None) as progress:
        for stage in range(first_stage, len(stages)):
            progress.set_description(f"Pass {stage + 1} of {len(stages)}, {stages[stage]:,} words")
            for tokens, end in _chunks(folder / SEGMENTED, ids, offset):
                random = np.random.default_rng([seed, stage, end])
                loss = learner.learn(tokens, frequencies[: _RESERVED + stages[stage]], random)
                learner.save(folder / CHECKPOINT, stage, end)
                progress.update(end - offset)
                progress.set_postfix(loss=f"{loss:.3f}")
                offset = end
            offset = 0
    return WordTable(words, learner.model.embed.weight.detach().numpy()[_RESERVED:])


def _chunks(path: Path, ids: dict[str, int], offset: int) -> Iterator[tuple[np.ndarray, int]]:
    with path.open("rb") as stream:
        stream.seek(offset)
        while lines := stream.readlines(_CHUNK_BYTES):
            tokens = [_EDGE] * (WINDOW - 1)
            for line in lines:
                tokens += [ids.get(word, _RARE) for word in line.decode().split()]
                tokens.append(_EDGE)
            yield np.array(tokens), stream.tell()


class _Learner:
    def __init__(self, words: int, width: int) -> None:
        self.model = WindowRanker(words, width)
        network = [weight for name, weight in self.model.named_parameters() if name != "embed.weight"]
        self.optimizer = torch.optim.Adam(network, lr=_NETWORK_RATE, fused=True)
        self.squared_gradients = torch.full((words,), 1e-10)

    def learn(self, tokens: np.ndarray, frequencies: np.ndarray, random: np.random.Generator) -> float:
        tokens = np.where(tokens < len(frequencies), tokens, _RARE)
        # Windows that end in a very common word teach little, so most of them are passed over.
        kept = np.sqrt(1e-3 * frequencies.sum() / np.maximum(frequencies, 1)) * (frequencies > 0)
        ends = random.permutation(np.flatnonzero(random.random(len(tokens)) < kept[tokens]))
        odds = (frequencies * np.minimum(kept, 1)) ** 0.85
        starts = range(0, len(ends), _BATCH)
        replacements = random.choice(len(odds), (len(starts), _GROUPS, _REPLACEMENTS), p=odds / odds.sum())
        total = 0.0
        for start, fakes in zip(starts, torch.from_numpy(replacements), strict=True):
            windows = tokens[np.resize(ends[start : start + _BATCH], _BATCH)[:, None] + np.arange(1 - WINDOW, 1)]
            loss = self.model(torch.from_numpy(windows), fakes)
            loss.backward()
            self._step()
            total += loss.item()
        return total / max(len(starts), 1)

    @torch.no_grad()
    def _step(self) -> None:
        """Adagrad with one sum a word: several times faster than torch's sparse optimisers."""
        table = self.model.embed.weight
        assert table.grad is not None
        rows, gradients = table.grad._indices()[0], table.grad._values()
        self.squared_gradients.index_add_(0, rows, gradients.square().mean(1))
        table.index_add_(0, rows, gradients * (-_WORD_RATE * self.squared_gradients[rows].rsqrt())[:, None])
        self.optimizer.step()
        self.model.zero_grad()

    def save(self, path: Path, stage: int, offset: int) -> None:
        state = self.model.state_dict(), self.optimizer.state_dict(), self.squared_gradients, stage, offset
        partial = path.with_suffix(".partial")
        torch.save(state, partial)
        partial.replace(path)

    def resume(self, path: Path) -> tuple[int, int]:
        if not path.exists():
            return 0, 0
        model, optimizer, self.squared_gradients, stage, offset = torch.load(path, weights_only=True)
        self.model.load_state_dict(model)
        self.optimizer.load_state_dict(optimizer)
        return stage, offset
