"""Labelled pairs from clusters of model-written sentences.

A cluster is a block of lines, each a class letter, a space and a sentence. Lines of one class are paraphrases.
A is the core statement; X, Y and Z contradict it; P and Q add to it; M says less; S is only of the same story.
"""

import random
from collections.abc import Iterator
from itertools import combinations
from pathlib import Path
from typing import Any

_CLASSES_OF_RELATION = {
    "conflict": "AX AY AZ XY XZ YZ PX",
    "a_adds": "PA QA AM PM",
    "both_add": "PQ",
    "same_story": "AS",
}
_RELATION = {classes: relation for relation, listed in _CLASSES_OF_RELATION.items() for classes in listed.split()}
# Keeps the share of paraphrases near that of real pairs.
_OTHERS_FOR_A_PARAPHRASE = 1.3
_ONE_FOR_DEV_IN = 20


def cluster_pairs(folder: Path, split: str) -> Iterator[dict[str, Any]]:
    """The pairs of the "train" or of the "dev" clusters."""
    for file in sorted(folder.glob("*.txt")):
        chance = random.Random(file.stem)
        for number, block in enumerate(file.read_text(encoding="utf-8").strip().split("\n\n")):
            if (number % _ONE_FOR_DEV_IN == 0) == (split == "dev"):
                lines = [(line[0], line[2:]) for line in dict.fromkeys(block.strip().split("\n"))]
                for a, b, relation in _pairs(lines, chance):
                    yield {"a": a, "b": b, "label": relation, "relation": relation, "kind": file.stem}


def _pairs(lines: list[tuple[str, str]], chance: random.Random) -> list[tuple[str, str, str]]:
    same, others = [], []
    for (first, a), (second, b) in combinations(lines, 2):
        if first == second:
            # Two lines that each add something, or leave something out, need not do so alike.
            same += [(a, b, "same")] * (first in "AXYZ")
        elif first + second in _RELATION:
            others.append((a, b, _RELATION[first + second]))
        elif second + first in _RELATION:
            others.append((b, a, _RELATION[second + first]))
    return same + chance.sample(others, min(len(others), round(_OTHERS_FOR_A_PARAPHRASE * len(same))))
