"""From a judged match to a verdict with its explanation, for one passage and for a text of several."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..comparison import LABEL_OF, RELATIONS, Link, Relation
from ..trees import leaves as leaf
from ..trees.encoding import Encoding
from .constraints import Constraints, Difference, clashing_numbers
from .sides import Side, links_of

# The highest score of a pair that is known to be no paraphrase.
_RULED_OUT = 0.02
# The judge learned from pairs that look alike, and can be fooled by two texts that share next to nothing.
_LEAST_SIMILARITY = 0.55
_PARTIAL: list[Relation] = [name for name in RELATIONS if LABEL_OF[name] == "partial"]
_NEGATIVE: list[Relation] = [name for name in RELATIONS if LABEL_OF[name] == "negative"]


class Verdict(NamedTuple):
    relation: Relation
    odds: dict[Relation, float]
    similarity: float
    links: list[Link]
    exact: bool


class Judged(NamedTuple):
    """One pair's row of the model's output."""

    relations: list[float]
    similarity: float
    costs: list[float]
    exact: bool
    conflicts: tuple[list[float], list[float]]


def conclude(a: Side, b: Side, judged: Judged, constraints: Constraints | None) -> Verdict:
    odds = dict(zip(RELATIONS, judged.relations, strict=True))
    relation = _likeliest(odds)
    clashing = _likeliest_clashes(a, b, judged.conflicts) if relation == "conflict" else set()
    if constraints and relation not in ("same_story", "unrelated"):
        if numbers := clashing_numbers(a, b):
            relation, odds, clashing = "conflict", _ruled(odds, "conflict"), clashing | numbers
        elif difference := constraints.lone_difference(a, b):
            relation, odds = difference.relation, _ruled(odds, difference.relation)
            clashing = _isolate(a, b, difference, judged.costs)
        elif relation == "same" and judged.similarity < _LEAST_SIMILARITY:
            relation, odds = "same_story", _ruled(odds, "same_story")
    return Verdict(relation, odds, judged.similarity, links_of(a, b, judged.costs, clashing), judged.exact)


def certain(relation: Relation) -> dict[Relation, float]:
    return {name: float(name == relation) for name in RELATIONS}


def _ruled(odds: dict[Relation, float], relation: Relation) -> dict[Relation, float]:
    """A constraint takes nearly all the probability, and leaves the model's ranking of the rest."""
    return {name: _RULED_OUT * odds[name] + (1 - _RULED_OUT) * (name == relation) for name in RELATIONS}


def _likeliest(odds: dict[Relation, float]) -> Relation:
    if odds["same"] >= 0.5:
        return "same"
    group = max(_PARTIAL, _NEGATIVE, key=lambda names: sum(odds[name] for name in names))
    return max(group, key=odds.__getitem__)


def _likeliest_clashes(a: Side, b: Side, conflicts: tuple[list[float], list[float]]) -> set[int]:
    """The items that the verdict rests on. A lone negator may be one, and stays an extra."""
    shared = set(a.items).intersection(b.items)
    odds: dict[int, float] = {}
    for side, scores in zip((a, b), conflicts, strict=True):
        for index, item in enumerate(side.items):
            if item in shared or side.has(index, leaf.NEGATOR):
                odds[item] = max(odds.get(item, -np.inf), scores[index])
    bar = min(0.0, max(odds.values(), default=0.0) - 0.7)
    return {item for item, score in odds.items() if score >= bar and item in shared}


def _isolate(a: Side, b: Side, difference: Difference, costs: list[float]) -> set[int]:
    """Make the differing leaves an item of their own, which takes over the cost of the items that they were in."""
    item, cost = len(costs), 0.0
    for side, indexes in ((a, difference.a), (b, difference.b)):
        for index in indexes:
            cost, costs[side.items[index]] = cost + costs[side.items[index]], 0.0
            side.items[index] = item
    costs.append(cost)
    return {item} if difference.a and difference.b else set()


def combine(a: Encoding, b: Encoding, aligned: Sequence[tuple[range, range]], verdicts: Sequence[Verdict]) -> Verdict:
    """Texts are the same if all their sentences are. Any conflict is theirs, and a lone sentence is an addition."""
    a_alone, b_alone = (_left_over(a, [ours for ours, _ in aligned]), _left_over(b, [theirs for _, theirs in aligned]))
    found = {verdict.relation for verdict in verdicts}
    apart = found & {"both_add", "same_story", "unrelated"}
    a_adds, b_adds = bool(a_alone or apart or "a_adds" in found), bool(b_alone or apart or "b_adds" in found)
    relation: Relation
    if "conflict" in found:
        relation = "conflict"
    elif found <= {"same_story", "unrelated"}:
        relation = "same_story" if "same_story" in found else "unrelated"
    else:
        relation = ("both_add" if b_adds else "a_adds") if a_adds else "b_adds" if b_adds else "same"

    # The whole is as doubtful as its most doubtful part.
    odds = dict(min(verdicts, key=lambda verdict: verdict.odds["same"]).odds)
    if _likeliest(odds) != relation:
        doubt = 1 - min(
            verdict.odds["same"] + verdict.odds[verdict.relation] * (verdict.relation != "same") for verdict in verdicts
        )
        odds = certain(relation) | {relation: 1 - doubt}
        odds["same_story" if relation == "both_add" else "both_add"] += doubt
    sizes = [len(ours) + len(theirs) for ours, theirs in aligned]
    closeness = sum(size * verdict.similarity for size, verdict in zip(sizes, verdicts, strict=True))
    links = [link for verdict in verdicts for link in verdict.links]
    links += [Link("extra", [span], [], cost) for span, cost in a_alone]
    links += [Link("extra", [], [span], cost) for span, cost in b_alone]
    # Sentences were aligned by likeness, so nothing proves the whole match minimal unless it costs nothing.
    exact = not any(link.cost for link in links)
    return Verdict(relation, odds, closeness / (len(a.leaves) + len(b.leaves)), links, exact)


def _left_over(text: Encoding, aligned: Sequence[range]) -> list[tuple[list[int], float]]:
    """The span of each sentence without a partner, which costs one for each content word."""
    taken = {index for leaves in aligned for index in leaves}
    content = (text.leaves[:, leaf.FLAGS] & leaf.FUNCTION) == 0
    spans = text.tree.spans.tolist()
    return [
        ([spans[sentence.start][0], spans[sentence.stop - 1][1]], float(content[sentence.start : sentence.stop].sum()))
        for sentence in text.sentences()
        if sentence.start not in taken
    ]
