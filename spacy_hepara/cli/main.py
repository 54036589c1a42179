"""The hepara command. No module that this one imports loads spaCy or torch until its command runs."""

from typing import Annotated

import typer

from ..about import __version__
from ..command import run
from . import (
    cluster,
    compare,
    convert,
    corpus,
    dedup,
    evaluate,
    parse,
    search,
    serve,
    stream,
    summarize,
    thesaurus,
    train,
    vectors,
)

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)
for command in (
    compare.compare,
    dedup.dedup,
    search.search,
    stream.stream,
    summarize.summarize,
    thesaurus.thesaurus,
    parse.parse,
    evaluate.evaluate,
    train.train,
    convert.convert,
    serve.serve,
):
    app.command()(command)
app.add_typer(cluster.app, name="cluster")
app.add_typer(corpus.app, name="corpus")
app.add_typer(vectors.app, name="vectors")


def _show_version(wanted: bool) -> None:
    if wanted:
        typer.echo(__version__)
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Tell whether Hebrew texts say the same thing, and see why."""


def main() -> None:
    run(app)
