"""hepara convert"""

from pathlib import Path
from typing import Annotated

import typer

from ..errors import FileError
from ..extras import needs_extra
from ..files.destination import check_destination, open_destination


def convert(
    files: Annotated[list[Path], typer.Argument(help="CoNLL-U files, segmented as the IAHLT treebanks are.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="A .spacy file.")],
) -> None:
    """Turn CoNLL-U into a corpus for `spacy train`, keeping the text as it was written."""
    import spacy
    from spacy.tokens import DocBin

    with needs_extra("train"):
        from ..training.treebanks import read_treebank

    check_destination(output, files)
    vocab = spacy.blank("he").vocab
    docs = DocBin(docs=(doc for file in files for doc in read_treebank(file, vocab)))
    if not len(docs):
        raise FileError("These files hold no sentence.")
    with open_destination(output) as stream:
        stream.write(docs.to_bytes())
    typer.echo(f"Wrote {len(docs):,} sentences to {output}.", err=True)
