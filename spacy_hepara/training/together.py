"""Runs independent steps side by side. Small networks gain far more from that than from threads."""

import os
import subprocess
import sys
from collections.abc import Sequence
from itertools import groupby

from ..errors import TrainingError


def run_together(arguments: Sequence[str]) -> None:
    """`arguments` are those of several steps, with a + between one step and the next."""
    steps = [list(step) for is_plus, step in groupby(arguments, "+".__eq__) if not is_plus]
    threads = {"OMP_NUM_THREADS": str(max(1, (os.cpu_count() or 1) // len(steps)))}
    running = [subprocess.Popen([sys.executable, "-m", __package__, *step], env=threads | os.environ) for step in steps]
    if failed := [step[0] for step, process in zip(steps, running, strict=True) if process.wait()]:
        raise TrainingError(f"The step {failed[0]} failed; its message is above.")
