"""Measures of verdicts and explanations on labelled pairs."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from ..comparison import LABELS, Comparison
from ..files.labelled import LabelledPair
from ..scores import accuracies

_RESAMPLES = 2000


def bootstrap_interval(right: Sequence[bool] | np.ndarray) -> list[float]:
    """The central 95% of the accuracies of resamples. For a mean of ones and zeros these are binomial."""
    means = np.random.default_rng(0).binomial(len(right), np.mean(right), _RESAMPLES) / len(right)
    return np.quantile(means, [0.025, 0.975]).tolist()


def word_links(result: Comparison) -> set[tuple[int, int]]:
    """Each pair of words, as indexes into `text.split()`, that lies inside a match or a conflict."""
    a_words, b_words = ([word.span() for word in re.finditer(r"\S+", text)] for text in (result.a, result.b))

    def touched(words: list[tuple[int, int]], spans: list[list[int]]) -> list[int]:
        return [index for index, (first, last) in enumerate(words) if any(first < e and last > s for s, e in spans)]

    return {(i, j) for link in result.match for i in touched(a_words, link.a) for j in touched(b_words, link.b)}


def link_f1(linked: Iterable[tuple[Comparison, Sequence[Mapping[str, Any]]]]) -> float | None:
    right = total = 0
    for result, links in linked:
        gold, said = {(i, j) for link in links for i in link["a"] for j in link["b"]}, word_links(result)
        right, total = right + len(gold & said), total + len(gold) + len(said)
    return 2 * right / total if total else None


def evaluate(results: Sequence[Comparison], pairs: Sequence[LabelledPair], kinds: Sequence[Any] = ()) -> dict[str, Any]:
    """Pairs with links also measure the explanations. Accuracy is also given for each of the pairs' `kinds`."""
    labels = [pair.allowed for pair in pairs]
    right = [
        (result.relation == "same") == ("same" in allowed) for result, allowed in zip(results, labels, strict=True)
    ]
    by_kind: dict[str, list[bool]] = {}
    for kind, is_right in zip(kinds, right, strict=False):
        if kind:
            by_kind.setdefault(str(kind), []).append(is_right)
    linked = [(result, pair.links) for result, pair in zip(results, pairs, strict=True) if pair.links is not None]
    figures = {
        "pairs": len(results),
        **accuracies(results, labels),
        "paraphrase_acc_interval": bootstrap_interval(right),
        "link_f": link_f1(linked),
        "exact": float(np.mean([result.exact for result in results])),
        "verdicts": {label: sum(result.label == label for result in results) for label in LABELS},
        "paraphrase_acc_by_kind": {kind: float(np.mean(found)) for kind, found in sorted(by_kind.items())} or None,
    }
    return {name: value for name, value in figures.items() if value is not None}


_CAPTIONS = {
    "paraphrase_acc": "paraphrase-or-not accuracy",
    "paraphrase_f": "paraphrase F1",
    "label_acc": "three-way accuracy",
    "relation_acc": "seven-way accuracy",
    "link_f": "word link F1",
    "exact": "matches proven minimal",
}


def describe_figures(figures: Mapping[str, Any]) -> str:
    low, high = figures["paraphrase_acc_interval"]
    lines = [f"{'pairs':<28}{figures['pairs']}"]
    lines += [f"{caption:<28}{figures[name]:.1%}" for name, caption in _CAPTIONS.items() if name in figures]
    lines[1] += f"  (95% interval {low:.1%} to {high:.1%})"
    lines.append(f"{'calibration error':<28}{figures['calibration_error']:.3f}")
    lines += [f"  kind {kind:<21}{share:.1%}" for kind, share in figures.get("paraphrase_acc_by_kind", {}).items()]
    return "\n".join(lines)
