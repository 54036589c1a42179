"""The solver on the headline test pairs, against scipy's milp and the thesis's cut-off enumeration."""

import time

import numpy as np
from common import arguments, pairs, show, texts

import spacy_hepara
from spacy_hepara.matching import costs
from spacy_hepara.matching.match import minimal_match
from spacy_hepara.matching.reference import least_cost_by_enumeration, least_cost_by_milp

CUT_OFFS = (1_000, 100_000)


def learned_problems(judge, encoded):
    """The very costs that the judge hands to the solver."""
    original, problems = costs.learned_costs, []
    costs.learned_costs = lambda *inputs: problems.append(original(*inputs)) or problems[-1]
    found = []
    for a, b in (sorted(pair, key=lambda text: text.text) for pair in encoded):
        judge.comparer([(a, b)])
        if problems:
            found.append((a.tree, b.tree, *problems.pop()))
    costs.learned_costs = original
    return found


def timed(function, problems):
    function(*problems[0])
    start = time.perf_counter()
    return [function(*problem) for problem in problems], (time.perf_counter() - start) / len(problems)


def ours(a, b, *tables):
    return minimal_match(a.ranges, b.ranges, *tables)


def main():
    options = arguments(__doc__, compared=200)
    judge = spacy_hepara.load(options.model).get_pipe("hepara_paraphrase")
    encoded = [judge.encoder.encode(pair) for pair in texts(pairs(options, "test", "headlines"))]
    thesis = [
        (
            a.tree,
            b.tree,
            costs.thesis_costs(a.tree.ranges, b.tree.ranges, a.vectors, b.vectors),
            np.full(len(a.tree), np.inf),
            np.full(len(b.tree), np.inf),
        )
        for a, b in encoded
    ]
    for name, problems in (("learned", learned_problems(judge, encoded)), ("thesis", thesis)):
        proven = np.mean([match.exact for match in timed(ours, problems)[0]])
        matches, our_time = timed(ours, problems[: options.compared])
        least, milp_time = timed(least_cost_by_milp, problems[: options.compared])
        agree = np.mean([abs(match.costs.sum() - cost) < 1e-4 for match, cost in zip(matches, least, strict=True)])
        show(
            name,
            proven=proven,
            equal_to_milp=agree,
            microseconds=1e6 * our_time,
            milp=1e6 * milp_time,
            ratio=milp_time / our_time,
        )
    for most in CUT_OFFS:
        found = [least_cost_by_enumeration(*problem[:3], most) for problem in thesis[: options.compared]]
        show(f"enumeration cut off at {most}", misses=np.mean(np.array(found) > np.array(least) + 1e-4))


if __name__ == "__main__":
    main()
