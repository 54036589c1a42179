"""Runs `spacy train` on a config, for a share of its steps."""

from pathlib import Path
from typing import Any

from spacy.cli.train import train
from spacy.util import load_config

_FEWEST_STEPS = 20


def fit(config: Path, output: Path, work: Path, size: float, gpu_id: Any = -1, **overrides: Any) -> None:
    training = load_config(config)["training"]
    steps = max(_FEWEST_STEPS, round(size * training["max_steps"]))
    # spaCy saves only after an evaluation, so one must fall on the last step.
    every = steps // max(1, steps // training["eval_frequency"])
    schedule = {"training.max_steps": steps - steps % every, "training.eval_frequency": every}
    train(config, output, use_gpu=gpu_id, overrides={"paths.work": work.as_posix(), **schedule, **overrides})
