"""Adapts a pipeline's judge to a user's own labelled pairs."""

import random
from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from spacy.language import Language
from spacy.util import minibatch
from thinc.api import Adam, fix_random_seed

from ..errors import TextError, TrainingError
from ..files.labelled import LabelledPair
from ..pipeline.analysis import own_component
from ..pipeline.pair_examples import pair_example
from ..pipeline.paraphrase import Paraphrase
from ..progress import progress
from .evaluation import evaluate

_FEWEST_PAIRS = 20
_HELD_BACK = 0.2
_BATCH, _RATE, _DROPOUT = 16, 0.0005, 0.15


class Adaptation(NamedTuple):
    trained_on: int
    before: dict[str, Any]
    after: dict[str, Any]


def adapt(nlp: Language, pairs: Sequence[LabelledPair], *, epochs: int = 6, seed: int = 0) -> Adaptation:
    """Changes `nlp` in place. The figures are from a fifth of the pairs, held back."""
    judge = own_component(nlp, Paraphrase.factory)
    for pair, result in zip(pairs, judge.try_many(pair[:2] for pair in pairs), strict=True):
        if isinstance(result, TextError):
            raise TrainingError(f"{result} The pair is {pair.a[:40]!r} and {pair.b[:40]!r}.")
    if len(pairs) < _FEWEST_PAIRS or len({"same" in pair.allowed for pair in pairs}) < 2:
        raise TrainingError(f"Give at least {_FEWEST_PAIRS} pairs, with both paraphrases and others among them.")
    chance = random.Random(seed)
    train, held = _split(pairs, chance)

    def figures() -> dict[str, Any]:
        return evaluate(list(judge.compare_many(pair[:2] for pair in held)), held)

    before = figures()
    fix_random_seed(seed)
    examples = [pair_example(nlp.vocab, *pair) for pair in train]
    steps = [batch for _ in range(epochs) for batch in minibatch(chance.sample(examples, len(examples)), _BATCH)]
    optimizer = Adam(_RATE)
    for step, batch in enumerate(progress(steps, "Training", " steps")):
        optimizer.learn_rate = _RATE * (1 - step / len(steps))
        judge.update(batch, drop=_DROPOUT, sgd=optimizer)
    return Adaptation(len(train), before, figures())


def _split(pairs: Sequence[LabelledPair], chance: random.Random) -> tuple[list[LabelledPair], list[LabelledPair]]:
    """Pairs with one first text stay together where they can, so that the held-back part is really unseen."""
    by_text = defaultdict(list)
    for pair in pairs:
        by_text[pair.a].append(pair)
    groups = list(by_text.values()) if len(by_text) >= 10 else [[pair] for pair in pairs]
    chance.shuffle(groups)
    cut = max(1, round(_HELD_BACK * len(groups)))
    return [pair for group in groups[cut:] for pair in group], [pair for group in groups[:cut] for pair in group]
