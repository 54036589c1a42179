"""The best projective dependency tree with one root (Eisner 1996)."""

import numpy as np

from ..jit import kernel

# A span is complete or still open, with its head at the left or at the right end.
_DONE_LEFT, _DONE_RIGHT, _OPEN_LEFT, _OPEN_RIGHT = range(4)


@kernel
def best_heads(scores: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """`scores[sentence, word, head]` has the scores for being the root on its diagonal."""
    heads = np.zeros(scores.shape[:2], np.int64)
    size = scores.shape[1]
    best = np.zeros((4, size, size), np.float32)
    splits = np.zeros((4, size, size), np.int64)
    for sentence in range(len(lengths)):
        _fill_chart(scores[sentence], lengths[sentence], best, splits)
        _read_tree(scores[sentence], lengths[sentence], best, splits, heads[sentence])
    return heads


@kernel
def _fill_chart(scores: np.ndarray, length: int, best: np.ndarray, splits: np.ndarray) -> None:
    for width in range(1, length):
        for left in range(length - width):
            right = left + width
            total, split = _best_split(best[_DONE_LEFT], best[_DONE_RIGHT], left, right, left, right, 1)
            best[_OPEN_LEFT, left, right] = total + scores[right, left]
            best[_OPEN_RIGHT, left, right] = total + scores[left, right]
            splits[_OPEN_LEFT, left, right] = splits[_OPEN_RIGHT, left, right] = split
            best[_DONE_LEFT, left, right], splits[_DONE_LEFT, left, right] = _best_split(
                best[_OPEN_LEFT], best[_DONE_LEFT], left, right, left + 1, right + 1, 0
            )
            best[_DONE_RIGHT, left, right], splits[_DONE_RIGHT, left, right] = _best_split(
                best[_DONE_RIGHT], best[_OPEN_RIGHT], left, right, left, right, 0
            )


@kernel
def _best_split(
    first: np.ndarray, second: np.ndarray, left: int, right: int, start: int, stop: int, gap: int
) -> tuple[float, int]:
    best, at = -np.inf, start
    for split in range(start, stop):
        total = first[left, split] + second[split + gap, right]
        if total > best:
            best, at = total, split
    return best, at


@kernel
def _read_tree(scores: np.ndarray, length: int, best: np.ndarray, splits: np.ndarray, heads: np.ndarray) -> None:
    last = length - 1
    root, top = 0, -np.inf
    for word in range(length):
        total = best[_DONE_RIGHT, 0, word] + best[_DONE_LEFT, word, last] + scores[word, word]
        if total > top:
            root, top = word, total
    heads[root] = root
    pending = [(_DONE_RIGHT, 0, root), (_DONE_LEFT, root, last)]
    while pending:
        kind, left, right = pending.pop()
        if left == right:
            continue
        split = splits[kind, left, right]
        if kind == _DONE_LEFT:
            pending.append((_OPEN_LEFT, left, split))
            pending.append((_DONE_LEFT, split, right))
        elif kind == _DONE_RIGHT:
            pending.append((_DONE_RIGHT, left, split))
            pending.append((_OPEN_RIGHT, split, right))
        else:
            if kind == _OPEN_LEFT:
                heads[right] = left
            else:
                heads[left] = right
            pending.append((_DONE_LEFT, left, split))
            pending.append((_DONE_RIGHT, split + 1, right))
