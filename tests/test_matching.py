from itertools import permutations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from strategies import binary_trees

from spacy_hepara.matching.costs import thesis_costs
from spacy_hepara.matching.match import UNMATCHED, minimal_match
from spacy_hepara.matching.reference import cuts, least_cost_by_enumeration, least_cost_by_milp
from spacy_hepara.trees.tree import TreeBuilder

seeds = st.integers(0, 10_000)


def random_costs(a, b, seed, extras=True):
    """Few distinct values for odd seeds, so that ties and degenerate vertices abound."""
    random = np.random.default_rng(seed)
    draw = (lambda shape: random.integers(0, 4, shape) / 2) if seed % 2 else (lambda shape: 0.5 + random.random(shape))
    a_sizes, b_sizes = np.diff(a.ranges)[:, 0], np.diff(b.ranges)[:, 0]
    pairs = draw((len(a), len(b))) * np.add.outer(a_sizes, b_sizes)
    return pairs, *(
        (draw(len(sizes)) + 0.25) * sizes if extras else np.full(len(sizes), np.inf) for sizes in (a_sizes, b_sizes)
    )


def assert_valid(match, a, b, pairs, a_extras, b_extras):
    for tree, nodes in zip((a, b), match.nodes.T, strict=True):
        covered = sorted(leaf for node in nodes if node != UNMATCHED for leaf in range(*tree.ranges[node]))
        assert covered == list(range(tree.n_leaves))
    for (x, y), cost in zip(match.nodes, match.costs, strict=True):
        assert cost == (b_extras[y] if x == UNMATCHED else a_extras[x] if y == UNMATCHED else pairs[x, y]) < np.inf


def brute_force(a, b, pairs, a_extras, b_extras):
    best = np.inf
    for ours in cuts(a):
        for theirs in cuts(b):
            for partners in set(permutations([*theirs, *[None] * len(ours)], len(ours))):
                cost = sum(a_extras[x] if y is None else pairs[x, y] for x, y in zip(ours, partners, strict=True))
                best = min(best, cost + sum(b_extras[y] for y in theirs if y not in partners))
    return best


@given(binary_trees(4), binary_trees(4), seeds, st.booleans())
def test_cost_equals_brute_force(a, b, seed, extras):
    costs = random_costs(a, b, seed, extras)
    match = minimal_match(a.ranges, b.ranges, *costs)
    assert_valid(match, a, b, *costs)
    assert match.exact
    assert match.costs.sum() == pytest.approx(brute_force(a, b, *costs))
    if not extras:
        assert match.costs.sum() == pytest.approx(least_cost_by_enumeration(a, b, costs[0]))


@settings(max_examples=80)
@given(binary_trees(13), binary_trees(13), seeds, st.booleans())
def test_cost_equals_milp(a, b, seed, extras):
    costs = random_costs(a, b, seed, extras)
    match = minimal_match(a.ranges, b.ranges, *costs)
    assert_valid(match, a, b, *costs)
    assert match.exact
    assert match.costs.sum() == pytest.approx(least_cost_by_milp(a, b, *costs), abs=1e-5)


@given(binary_trees(10), binary_trees(10), seeds)
def test_swapped_trees_cost_the_same(a, b, seed):
    pairs, a_extras, b_extras = random_costs(a, b, seed)
    forth = minimal_match(a.ranges, b.ranges, pairs, a_extras, b_extras)
    back = minimal_match(b.ranges, a.ranges, pairs.T, b_extras, a_extras)
    assert forth.costs.sum() == pytest.approx(back.costs.sum())


def balanced(leaves):
    return TreeBuilder(leaves).finish(range(leaves), [(leaf, leaf + 1) for leaf in range(leaves)])


@pytest.mark.parametrize("budget", [0, 1, 3])
def test_past_its_budget_it_gives_a_valid_match_that_is_not_called_exact(budget):
    a, b = balanced(45), balanced(31)
    costs = random_costs(a, b, 2, extras=False)
    match = minimal_match(a.ranges, b.ranges, *costs, node_budget=budget)
    assert_valid(match, a, b, *costs)
    assert not match.exact


def test_the_thesis_cost_is_distance_times_leaves():
    a, b = balanced(2), balanced(1)
    vectors = np.array([[0, 0], [3, 4], [6, 8]], np.float32)
    assert thesis_costs(a.ranges, b.ranges, vectors, vectors[:1])[:, 0] == pytest.approx([0, 10, 30])


def test_a_problem_with_no_known_match_is_refused():
    a = balanced(2)
    with pytest.raises(ValueError, match="unmatched"):
        minimal_match(a.ranges, a.ranges, np.full((3, 3), np.inf))
