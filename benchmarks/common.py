"""What the benchmarks share. Each takes the data folder and the work folder of `spacy project run all`."""

import argparse
import json
import os
import subprocess
import sys
import time
from pathlib import Path

import srsly

from spacy_hepara.training.headlines import read_headlines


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


def all_titles(options):
    """The cleaned collection where the data folder has it, and otherwise the public files."""
    files = [options.data / "headlines" / f"{name}.jsonl" for name in ("train", "later")]
    if all(file.exists() for file in files):
        return [row["title"] for file in files for row in srsly.read_jsonl(file)]
    return [text for _, text in read_headlines(options.data).values()]


def process_figures(*command, **settings):
    """The time and the peak memory of a Python process."""
    start = time.perf_counter()
    process = subprocess.Popen([sys.executable, *map(str, command)], stdout=subprocess.DEVNULL, **settings)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{command} failed.")
    gigabytes = usage.ru_maxrss / (1e9 if sys.platform == "darwin" else 1e9 / 1024)
    return {
        "seconds": time.perf_counter() - start,
        "cpu_seconds": usage.ru_utime + usage.ru_stime,
        "gigabytes": gigabytes,
    }


def show(name, **figures):
    rounded = json.loads(json.dumps(figures, default=float), parse_float=lambda number: round(float(number), 4))
    print(f"{name}: {json.dumps(rounded)}", flush=True)
