"""Find candidate pairs among the headlines of a Parquet table."""

import pyarrow as pa

from ..corpus.feeds import Headline
from ..corpus.mine import LEAST_COSINE, WINDOW_HOURS, mine_period
from ..files.times import ISRAEL, TimeReader
from ..retrieval.analyst import Analysed
from .parquet import analysis_columns, map_blocks, read, read_analyses, texts_of, worker_analyst, write

_PAIR = pa.schema(
    {
        **dict.fromkeys(["a", "b", "predicted", "a_source", "a_published", "b_source", "b_published"], pa.string()),
        **dict.fromkeys(["cosine", "score"], pa.float64()),
    }
)


def mine(
    source: str,
    target: str,
    *,
    window_hours: float = WINDOW_HOURS,
    least_cosine: float = LEAST_COSINE,
    timezone: str = ISRAEL,
    month_first: bool = False,
    model: str | None = None,
) -> None:
    """The columns are `title`, `published` and, if there are outlets, `source`."""
    read_time, window = TimeReader(timezone, month_first=month_first), 3600 * window_hours

    def analyse(batch: pa.Table) -> pa.Table:
        times, titles = list(map(read_time, batch["published"].to_pylist())), texts_of(batch, "title")
        sources = texts_of(batch, "source") if "source" in batch.column_names else [""] * len(titles)
        found = [text if isinstance(text, Analysed) else None for text in worker_analyst(model).analyse(titles)]
        table = pa.table({"title": titles, "source": sources, "time": times, **analysis_columns(found)})
        # A headline can pair with those of its own period and of the next.
        periods = (pa.array([int(time // window) + step for time in times]) for step in (0, 1))
        return pa.concat_tables(table.append_column("period", numbers) for numbers in periods)

    def pair_up(period: pa.Table) -> pa.Table:
        rows = period.select(["title", "source", "time"]).to_pylist()
        found = zip(rows, read_analyses((row["title"] for row in rows), period), strict=True)
        headlines = [(Headline(identity="", link="", **row), text) for row, text in found if text]
        pairs = mine_period(worker_analyst(model), headlines, period["period"][0].as_py(), window, least_cosine)
        return pa.Table.from_pylist([pair.columns(read_time.zone) for pair in pairs], _PAIR)

    rows = map_blocks(read(source, ["title"], ["published"]), analyse)
    write(rows.groupby("period").map_groups(pair_up, batch_format="pyarrow"), target)
