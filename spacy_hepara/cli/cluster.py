"""hepara cluster"""

from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Annotated, Any

import typer

from ..extras import needs_extra
from ..files.times import ISRAEL
from .options import MinCosine, Model, MonthFirst, Subsumed, Threshold, TimeZone, Window, Within

app = typer.Typer(help="Run a bulk job on a Ray cluster, from Parquet to Parquet.", no_args_is_help=True)

Source = Annotated[str, typer.Argument(help="A Parquet file or folder that every worker can reach.")]
Target = Annotated[str, typer.Option("--output", "-o", help="A new folder that every worker can reach.")]
Address = Annotated[str, typer.Option(help="The running cluster's address; auto finds this machine's.")]


@app.command()
def compare(
    source: Source,
    output: Target,
    a_column: str = "a",
    b_column: str = "b",
    model: Model = None,
    address: Address = "auto",
) -> None:
    """Judge the pair in each row."""
    _run("compare", address, source, output, model, a=a_column, b=b_column)


@app.command()
def dedup(
    source: Source,
    output: Target,
    text_column: str = "text",
    id_column: Annotated[str, typer.Option(help="Names the rows and orders them.")] = "id",
    subsumed: Subsumed = False,
    within: Within = None,
    threshold: Threshold = None,
    model: Model = None,
    address: Address = "auto",
) -> None:
    """Find the rows that repeat another."""
    options: dict[str, Any] = {"subsumed": subsumed} | ({"threshold": threshold} if threshold else {})
    _run("dedup", address, source, output, model, text=text_column, row_id=id_column, within=within, **options)


@app.command()
def mine(
    source: Source,
    output: Target,
    window: Window = 48,
    min_cosine: MinCosine = 0.5,
    timezone: TimeZone = ISRAEL,
    month_first: MonthFirst = False,
    model: Model = None,
    address: Address = "auto",
) -> None:
    """Find candidate pairs across outlets (columns title, published and source)."""
    options = {"window_hours": window, "least_cosine": min_cosine, "timezone": timezone, "month_first": month_first}
    _run("mine", address, source, output, model, **options)


def _run(name: str, address: str, source: str, output: str, model: str | None, **options: Any) -> None:
    with needs_extra("cluster"):
        job: Callable[..., int | None] = getattr(import_module(f"..cluster.{name}", __package__), name)
    from ..cluster.parquet import connect

    connect(address)
    # The workers run in another folder.
    model = str(Path(model).resolve()) if model and Path(model).exists() else model
    if errors := job(source, output, model=model, **options):
        typer.echo(f"{errors} could not be done; the rest were. See the column error.", err=True)
        raise typer.Exit(1)
