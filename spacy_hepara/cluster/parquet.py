"""What the cluster jobs share: their input and output, and each worker's pipeline."""

import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.fs
import ray
from ray.data.context import ShuffleStrategy
from ray.exceptions import RayTaskError

from ..errors import FileError, HeparaError
from ..pipeline.bundle import load
from ..retrieval.analyst import Analysed, Analyst

ROWS_IN_A_BLOCK = 8192


def connect(address: str = "auto") -> None:
    """Joins a running cluster and never starts one, since Ray's ports take orders from anyone."""
    if not ray.is_initialized():
        try:
            ray.init(address, log_to_driver=False)
        except (ConnectionError, ValueError) as error:
            raise HeparaError(f"No Ray cluster answers at {address}. Start one, or give its address.") from error


@cache
def worker_analyst(model: str | None) -> Analyst:
    return Analyst(load(model))


def read(source: str, texts: Sequence[str], others: Sequence[str] = ()) -> Any:
    """The rows of a file or folder that has these columns of text, and these others."""
    connect()
    try:
        rows = ray.data.read_parquet(_absolute(source))
        schema = rows.schema()
    except (OSError, ValueError, RuntimeError, RayTaskError) as error:
        raise FileError(f"{source} is no Parquet file or folder that the cluster can read.") from error
    types = dict(zip(schema.names, schema.types, strict=True)) if schema else {}
    for name in (*texts, *others):
        if name not in types:
            raise FileError(f"{source} has no column {name!r}. It has: {', '.join(types)}.")
        if name in texts and types[name] not in (pa.string(), pa.large_string(), pa.string_view()):
            raise FileError(f"The column {name!r} of {source} holds {types[name]}, not text.")
    if not rows.count():
        raise FileError(f"{source} has no rows.")
    # The default shuffle keeps its data in actors, and fails if one of them dies.
    rows.context.shuffle_strategy = ShuffleStrategy.SORT_SHUFFLE_PULL_BASED
    return rows


def map_blocks(rows: Any, work: Callable[[pa.Table], pa.Table]) -> Any:
    """Ray sizes its blocks by bytes, which would give one worker a million texts."""
    blocks = rows.repartition(target_num_rows_per_block=ROWS_IN_A_BLOCK)
    return blocks.map_batches(work, batch_format="pyarrow", batch_size=None)


def _absolute(place: str) -> str:
    """The workers run in another folder."""
    return place if "://" in str(place) else str(Path(place).resolve())


def write(rows: Any, target: str) -> None:
    place = _absolute(target)
    files, folder = pa.fs.FileSystem.from_uri(place)
    if files.get_file_info(folder).type != pa.fs.FileType.NotFound:
        raise FileError(f"{target} exists. Name a new folder.")
    # Ray would remove a folder of its own making if there are no results.
    files.create_dir(folder)
    try:
        rows.write_parquet(place)
    except BaseException as error:
        # Half of the results must not pass for all of them.
        with suppress(OSError):
            files.delete_dir(folder)
        # Ray hands a worker's chain of errors over as text.
        if isinstance(error, RayTaskError) and (ours := re.search(r"spacy_hepara\.errors\.\w+: (.*)", str(error))):
            raise HeparaError(ours[1]) from None
        raise


def count_errors(target: str) -> int:
    column: Any = ray.data.read_parquet(_absolute(target)).select_columns(["error"])
    return sum(len(batch) - batch["error"].null_count for batch in column.iter_batches(batch_format="pyarrow"))


def texts_of(batch: pa.Table, column: str) -> list[str]:
    return ["" if value is None else str(value) for value in batch[column].to_pylist()]


def analysis_columns(found: Sequence[Analysed | None]) -> dict[str, pa.Array]:
    return {
        "parse": pa.array([text and text.packed for text in found], pa.large_binary()),
        "vector": pa.array([text and text.vector.tobytes() for text in found], pa.large_binary()),
    }


def read_analyses(texts: Iterable[str], batch: pa.Table) -> list[Analysed | None]:
    stored = zip(texts, batch["parse"].to_pylist(), batch["vector"].to_pylist(), strict=True)
    return [
        Analysed(text, parse, np.frombuffer(vector, np.float16)) if parse else None for text, parse, vector in stored
    ]
