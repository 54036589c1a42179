"""Binarisers. Each joins one sentence's leaves and returns the nodes that it left at the top."""

from collections.abc import Sequence

from .tree import TreeBuilder

# When a head has a dependent waiting on either side, the one that binds more tightly joins first.
_BINDING = [
    "fixed flat goeswith compound compound:affix",
    "det nummod nmod:poss poss neg",
    "amod advmod aux auxpass cop",
    "obj dobj iobj xcomp nmod",
    "acl acl:relcl relcl appos obl prep ccomp",
    "case",
    "nsubj nsubj:pass nsubjpass csubj csubj:pass",
    "advcl conj",
    "mark cc parataxis",
]
_LOOSENESS = {relation: rank for rank, relations in enumerate(_BINDING) for relation in relations.split()}
_USUAL_LOOSENESS = _LOOSENESS["obl"]


def binarise_dependencies(builder: TreeBuilder, leaves: range, heads: Sequence[int], deps: Sequence[str]) -> list[int]:
    """Each head takes its finished dependents one by one, nearest first.

    A dependent that does not touch its head's phrase, as in a non-projective parse, passes to the next head up.
    """
    dependents: dict[int, list[int]] = {leaf: [] for leaf in leaves}
    order: list[int] = []
    for leaf in leaves:
        (order if heads[leaf] == leaf else dependents[heads[leaf]]).append(leaf)
    for leaf in order:
        order += dependents[leaf]

    ranges = builder.ranges
    waiting: dict[int, list[tuple[int, int]]] = {leaf: [] for leaf in leaves}
    tops = []
    for head in reversed(order):
        node = head
        ending = {ranges[top][1]: (looseness, top) for looseness, top in waiting[head] if ranges[top][1] <= head}
        starting = {ranges[top][0]: (looseness, top) for looseness, top in waiting[head] if ranges[top][0] > head}
        while True:
            first, last = ranges[node]
            if last in starting and (first not in ending or starting[last][0] <= ending[first][0]):
                node = builder.join(node, starting.pop(last)[1])
            elif first in ending:
                node = builder.join(ending.pop(first)[1], node)
            else:
                break
        finished = [(_LOOSENESS.get(deps[head], _USUAL_LOOSENESS), node), *ending.values(), *starting.values()]
        if heads[head] == head:
            tops += [top for _, top in finished]
        else:
            waiting[heads[head]] += finished
    return sorted(tops, key=ranges.__getitem__)


def binarise_phrases(builder: TreeBuilder, leaves: range, phrases: Sequence[tuple[int, int]]) -> list[int]:
    """`phrases` are nested ranges of leaves. The children of each become a balanced hierarchy."""
    starting_at = {leaf: leaf for leaf in leaves}

    def parts(start: int, end: int) -> list[int]:
        found = []
        while start < end:
            found.append(starting_at[start])
            start = builder.ranges[found[-1]][1]
        return found

    for start, end in sorted(phrases, key=lambda phrase: phrase[1] - phrase[0]):
        if end > start:
            starting_at[start] = builder.join_balanced(parts(start, end))
    return parts(leaves.start, leaves.stop)
