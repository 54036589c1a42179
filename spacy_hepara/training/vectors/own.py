"""Vectors from a user's own text, in a folder that also keeps the work in progress."""

import json
import shutil
from collections.abc import Iterable, Sequence
from pathlib import Path

from ...errors import FileError
from ...files.destination import check_new_folder
from ...geometry import unit
from ...pipeline.segmenter import Segmenter
from .corpus import Counts, is_segmented, segment_corpus
from .ngrams import ROWS, fit_table, vectors_pipeline
from .ranking import train_ranking
from .table import WordTable

_FORMAT = 1


def train_on_own_text(
    files: Sequence[str], lines: Iterable[str], segmenter: Segmenter, output: Path, **settings: int
) -> None:
    """The same files and settings resume where the last run stopped."""
    work = output / "in-progress"
    sizes = [Path(file).stat().st_size if Path(file).is_file() else None for file in files]
    job = json.dumps({"format": _FORMAT, "names": [Path(file).name for file in files], "sizes": sizes, **settings})
    if not (work / "job.json").exists():
        check_new_folder(output)
    elif is_segmented(work) and (work / "job.json").read_text(encoding="utf-8") != job:
        raise FileError(f"{output} holds a run with other files or settings. Give those again, or choose a new folder.")
    work.mkdir(parents=True, exist_ok=True)
    (work / "job.json").write_text(job, encoding="utf-8")
    if not is_segmented(work):
        segment_corpus(lines, segmenter, work)
    words, vectors = train_ranking(work, **settings)
    counts = Counts.load(work)
    centred = WordTable(words, unit(vectors - vectors.mean(axis=0)))
    table = fit_table([centred], counts, rows=min(ROWS, 1000 + 4 * len(words)))
    vectors_pipeline(table, counts).to_disk(output)
    shutil.rmtree(work)
