"""Lemmas: remembered where the treebank leaves no doubt, and otherwise by the network's choice of rule."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from ..hebrew.lemmas import UNCHANGED, apply_rule, find_rule
from ..hebrew.normal import is_hebrew, normalise
from ..parse import Parse


def learn_lemmas(parses: Iterable[Parse]) -> dict[str, Any]:
    seen: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for parse in parses:
        for norm, pos, lemma in zip(parse.words.norms, parse.pos, parse.lemmas, strict=True):
            if lemma and is_hebrew(norm):
                seen[f"{pos} {norm}"][normalise(lemma)] += 1
    rules: Counter[tuple[str, str]] = Counter()
    remembered = {}
    for key, lemmas in seen.items():
        for lemma, count in lemmas.items():
            # A rule earns its place by serving several words, or one ambiguous word several times.
            rules[find_rule(key.split(" ", 1)[1], lemma)] += count if len(lemmas) > 1 else 1
        commonest, count = lemmas.most_common(1)[0]
        if count >= 0.9 * lemmas.total():
            remembered[key] = commonest
    kept = [UNCHANGED, *sorted(rule for rule, count in rules.items() if count >= 3 and rule != UNCHANGED)]
    return {"rules": [list(rule) for rule in kept], "remembered": remembered}


class Lemmatiser:
    def __init__(self, rules: Sequence[Sequence[str]], remembered: dict[str, str]) -> None:
        self.rules = [(pattern, template) for pattern, template in rules]
        self.rule_ids = {rule: index for index, rule in enumerate(self.rules)}
        self.remembered = remembered
        self.known = set(remembered.values())

    def rule_id(self, norm: str, lemma: str) -> int | None:
        return self.rule_ids.get(find_rule(norm, normalise(lemma))) if lemma and is_hebrew(norm) else None

    def lemma(self, norm: str, pos: str, offered: Sequence[int]) -> str:
        if lemma := self.remembered.get(f"{pos} {norm}"):
            return lemma
        options = [lemma for rule in offered if (lemma := apply_rule(self.rules[rule], norm))]
        if not options:
            return norm
        if pos != "PROPN" and options[0] not in self.known:
            return next((lemma for lemma in options[:2] if lemma in self.known), options[0])
        return options[0]
