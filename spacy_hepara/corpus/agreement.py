"""How far judges agree, and the pairs that they agree on."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import Any, NamedTuple

from ..comparison import LABEL_OF, MIRROR_OF
from .labels import Judgement


class Agreement(NamedTuple):
    """Of the pairs with several judges: all gave one label; paraphrase met partial; or negative met another."""

    agree: int
    mismatch: int
    disagree: int
    judged_once: int
    kappas: dict[tuple[str, str], float | None]
    pairs: list[dict[str, Any]]


def cohens_kappa(labels: Sequence[tuple[str, str]]) -> float | None:
    """None where both judges only ever gave one and the same label."""
    firsts, seconds = (Counter(side) for side in zip(*labels, strict=True))
    observed = sum(first == second for first, second in labels) / len(labels)
    chance = sum(firsts[label] * seconds[label] for label in firsts) / len(labels) ** 2
    return (observed - chance) / (1 - chance) if chance < 1 else None


def agreement(judgements: Iterable[Judgement]) -> Agreement:
    by_pair: defaultdict[tuple[str, str], dict[str, Judgement]] = defaultdict(dict)
    for label in judgements:
        if (label.b, label.a) in by_pair and label.a != label.b:
            label = Judgement(label.judge, label.b, label.a, MIRROR_OF[label.relation], label.b_extra, label.a_extra)
        by_pair[label.a, label.b][label.judge] = label
    split: Counter[str] = Counter()
    shared, pairs = defaultdict(list), []
    for (a, b), judged in by_pair.items():
        labels = {judge: LABEL_OF[label.relation] for judge, label in judged.items()}
        for first, second in combinations(sorted(labels), 2):
            shared[first, second].append((labels[first], labels[second]))
        distinct = set(labels.values())
        outcome = (
            "once"
            if len(labels) == 1
            else "agree"
            if len(distinct) == 1
            else "disagree"
            if "negative" in distinct
            else "mismatch"
        )
        split[outcome] += 1
        if outcome == "agree":
            relations = {label.relation for label in judged.values()}
            extras = {
                side: sorted(set.intersection(*(set(getattr(label, side)) for label in judged.values())))
                for side in ("a_extra", "b_extra")
            }
            relation = relations.pop() if len(relations) == 1 else None
            pairs.append({"a": a, "b": b, "label": distinct.pop(), "relation": relation, **extras})
    kappas = {judges: cohens_kappa(labels) for judges, labels in sorted(shared.items())}
    return Agreement(split["agree"], split["mismatch"], split["disagree"], split["once"], kappas, pairs)
