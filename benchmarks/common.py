"""What the benchmarks share. Each takes the data folder and the work folder of `spacy project run all`."""

import argparse
import json
from pathlib import Path

import srsly


def arguments(description, **flags):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--data", type=Path, default=Path("assets"))
    parser.add_argument("--work", type=Path, default=Path("work"))
    parser.add_argument("--model", help="a pipeline in place of the bundled one")
    for name, default in flags.items():
        parser.add_argument(
            f"--{name}", default=default, **({"action": "store_true"} if default is False else {"type": type(default)})
        )
    return parser.parse_args()


def pairs(options, split, name):
    return list(srsly.read_jsonl(options.work / "corpus" / split / f"{name}.jsonl"))


def texts(rows):
    return [(row["a"], row["b"]) for row in rows]


def show(name, **figures):
    rounded = json.loads(json.dumps(figures, default=float), parse_float=lambda number: round(float(number), 4))
    print(f"{name}: {json.dumps(rounded)}", flush=True)
