"""From a judged match to a verdict with its explanation, for one passage and for a text of several."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ..comparison import LABEL_OF, RELATIONS, Link, Relation
from ..trees import leaves as leaf
from ..trees.encoding import Encoding, Passage
from .constraints import Constraints, Difference, clashing_numbers, may_be_constrained
from .links import Matches, links_of
from .sides import Side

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


def conclude(
    pairs: Sequence[tuple[Passage, Passage]], leaves: np.ndarray, judged: Any, constraints: Constraints | None
) -> list[Verdict]:
    """`leaves` are those of the pairs, padded, and `judged` holds the model's `Verdicts` on them."""
    passages = [passage for pair in pairs for passage in pair]
    lengths, spans = np.array([len(text.leaves) for text in passages]), np.concatenate([t.spans for t in passages])
    # The last item is spare, for a difference that a constraint finds.
    costs = np.hstack([judged.costs, np.zeros((len(pairs), 1))])
    matches = Matches(leaves, lengths, spans, judged.items, costs, np.zeros(costs.shape, bool))
    all_odds = [dict(zip(RELATIONS, row, strict=True)) for row in judged.relations.tolist()]
    relations = list(map(_likeliest, all_odds))
    _mark_likeliest_clashes(matches, judged.conflicts, np.array([name == "conflict" for name in relations]))
    similarities, constrained = judged.similarity.tolist(), may_be_constrained(leaves, lengths).tolist()
    for row, relation in enumerate(relations):
        if not constraints or relation in ("same_story", "unrelated"):
            continue
        ruling = _constrain(*pairs[row], matches, row, constraints) if constrained[row] else None
        if not ruling and relation == "same" and similarities[row] < _LEAST_SIMILARITY:
            ruling = "same_story"
        if ruling:
            relations[row], all_odds[row] = ruling, _ruled(all_odds[row], ruling)
    return list(map(Verdict, relations, all_odds, similarities, links_of(matches), judged.exact.tolist()))


def _constrain(first: Passage, second: Passage, matches: Matches, row: int, rules: Constraints) -> Relation | None:
    """The relation that a constraint demands, if any does. Its reason is marked in the match."""
    a, b = Side(first, matches.items[2 * row]), Side(second, matches.items[2 * row + 1])
    if numbers := clashing_numbers(a, b):
        matches.clashing[row, list(numbers)] = True
        return "conflict"
    if difference := rules.lone_difference(a, b):
        _isolate(a, b, difference, matches.costs[row])
        matches.clashing[row] = False
        matches.clashing[row, -1] = bool(difference.a and difference.b)
        return difference.relation
    return None


def certain(relation: Relation) -> dict[Relation, float]:
    return {name: float(name == relation) for name in RELATIONS}


def _ruled(odds: dict[Relation, float], relation: Relation) -> dict[Relation, float]:
    """A constraint takes nearly all the probability, and leaves the model's ranking of the rest."""
    return {name: _RULED_OUT * odds[name] + (1 - _RULED_OUT) * (name == relation) for name in RELATIONS}


def _likeliest(odds: dict[Relation, float]) -> Relation:
    if odds["same"] >= 0.5:
        return "same"
    odds_of = odds.__getitem__
    return max(_PARTIAL if sum(map(odds_of, _PARTIAL)) >= sum(map(odds_of, _NEGATIVE)) else _NEGATIVE, key=odds_of)


def _mark_likeliest_clashes(matches: Matches, conflicts: np.ndarray, is_conflict: np.ndarray) -> None:
    """The items that a verdict of conflict rests on. A lone negator may be one, and stays an extra."""
    texts, places = np.nonzero((matches.items >= 0) & is_conflict.repeat(2)[:, None])
    pairs, items = texts // 2, matches.items[texts, places]
    present = np.zeros((2, *matches.costs.shape), bool)
    present[texts % 2, pairs, items] = True
    shared = present[0] & present[1]
    eligible = shared[pairs, items] | (matches.leaves[texts, places, leaf.FLAGS] & leaf.NEGATOR > 0)
    odds = np.full(shared.shape, -np.inf)
    np.maximum.at(odds, (pairs[eligible], items[eligible]), conflicts[texts, places][eligible])
    matches.clashing[:] = shared & (odds >= np.minimum(0, odds.max(1, keepdims=True) - 0.7))


def _isolate(a: Side, b: Side, difference: Difference, costs: np.ndarray) -> None:
    """Move the differing leaves to the spare item, which takes over the cost of the items that they were in."""
    for side, indexes in ((a, difference.a), (b, difference.b)):
        for index in indexes:
            costs[-1], costs[side.items[index]] = costs[-1] + costs[side.items[index]], 0.0
            side.items[index] = len(costs) - 1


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
