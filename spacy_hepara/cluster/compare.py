"""Judge the pairs of a Parquet table."""

import pyarrow as pa

from ..errors import TextError
from .parquet import count_errors, map_blocks, read, texts_of, worker_analyst, write

_SPANS = pa.list_(pa.list_(pa.int32()))
_RESULT = pa.schema(
    {
        **dict.fromkeys(["label", "relation"], pa.string()),
        **dict.fromkeys(["score", "similarity"], pa.float64()),
        "match": pa.list_(pa.struct({"kind": pa.string(), "a": _SPANS, "b": _SPANS, "cost": pa.float64()})),
        "exact": pa.bool_(),
        "error": pa.string(),
    }
)


def compare(source: str, target: str, *, a: str = "a", b: str = "b", model: str | None = None) -> int:
    """Writes a Comparison or an `error` for each row, with the row under `input`. Returns the count of errors."""

    def judge(batch: pa.Table) -> pa.Table:
        results = worker_analyst(model).judge.try_many(zip(texts_of(batch, a), texts_of(batch, b), strict=True))
        rows = [{"error": str(result)} if isinstance(result, TextError) else result.to_dict() for result in results]
        return pa.Table.from_pylist(rows, _RESULT).append_column("input", batch.to_struct_array())

    write(map_blocks(read(source, [a, b]), judge), target)
    return count_errors(target)
