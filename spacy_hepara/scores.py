"""How verdicts compare with labels. A label is given as the relations that it allows."""

from collections.abc import Collection, Sequence

import numpy as np

from .comparison import LABEL_OF, Comparison, Relation

_CALIBRATION_BINS = 10


def accuracies(results: Sequence[Comparison], labels: Sequence[Collection[Relation]]) -> dict[str, float | None]:
    """Each measure counts the pairs whose label is fine enough for it."""
    pairs = list(zip(results, labels, strict=True))
    said = np.array([result.relation == "same" for result in results])
    right = np.array(["same" in allowed for allowed in labels])
    three_way = [
        result.relation in allowed or result.label == LABEL_OF[next(iter(allowed))]
        for result, allowed in pairs
        if len({LABEL_OF[relation] for relation in allowed}) == 1
    ]
    seven_way = [result.relation in allowed for result, allowed in pairs if len(allowed) == 1]
    # Under yes/no labels only the yeses are fine enough, and those alone would mislead.
    graded = len(three_way) > right.sum() or right.all()
    return {
        "paraphrase_acc": float(np.mean(said == right)),
        "paraphrase_f": float(2 * (said & right).sum() / max(said.sum() + right.sum(), 1)),
        "label_acc": float(np.mean(three_way)) if graded else None,
        "relation_acc": float(np.mean(seven_way)) if len(seven_way) > right.sum() else None,
        "calibration_error": calibration_error(np.array([result.score for result in results]), right),
    }


def calibration_error(scores: np.ndarray, right: np.ndarray) -> float:
    """The mean gap between the score and the share of paraphrases, over ten equal bins of score."""
    bins = np.minimum((scores * _CALIBRATION_BINS).astype(int), _CALIBRATION_BINS - 1)
    return float(np.abs(np.bincount(bins, weights=scores - right)).sum() / len(scores))
