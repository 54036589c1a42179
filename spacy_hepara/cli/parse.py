"""hepara parse"""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..batches import batches
from ..files.documents import read_paragraphs
from ..parse import Parse
from ..progress import progress
from ..render.conllu import conllu_sentences, word_fields
from .options import Column, File, Gpu, Model, Output, component, load_pipeline
from .report import Entry, Report

if TYPE_CHECKING:
    from spacy.language import Language


def parse(
    file: File,
    lines: Annotated[bool, typer.Option("--lines", help="Each line is one sentence.")] = False,
    text_column: Column = None,
    model: Model = None,
    gpu_id: Gpu = -1,
    format_: Annotated[str | None, typer.Option("--format", help="conllu, penn, html, jsonl, csv or xlsx.")] = None,
    output: Output = None,
) -> None:
    """Segment, tag and parse Hebrew text, as CoNLL-U."""
    report = Report(format_, output, [file], ("conllu", "penn", "html", "jsonl", "csv", "xlsx"))
    texts = progress(read_paragraphs(file, report.bad_row, by_lines=lines, column=text_column), "Parsing", " texts")
    nlp = load_pipeline(model, gpu_id=gpu_id)
    segmenter, syntax = component(nlp, "hepara_segmenter"), component(nlp, "hepara_syntax")

    from ..threads import in_threads

    def analyse(batch: Sequence[str]) -> list[Parse]:
        return syntax.parse(segmenter.segment(batch, one_sentence=lines))

    parsed = (in_threads(analyse, batch) for batch in batches(texts, 1024, len))
    if report.format == "penn":
        entries = _penn(parsed, nlp)
    elif report.format in ("conllu", "html"):
        entries = _sentences(parsed, nlp)
    else:
        entries = _words(parsed)
    report.write(entries, title="Parses")
    report.finish()


def _sentences(parsed: Iterable[list[Parse]], nlp: "Language") -> Iterator[Entry]:
    count = 0
    for found in (found for batch in parsed for found in batch if len(found.words)):
        yield Entry({}, partial(_conllu, found, count + 1), partial(_displacy, found, nlp))
        count += len(found.words.sentence_starts)


def _conllu(found: Parse, first_id: int) -> str:
    return "\n".join(conllu_sentences(found, first_id))


def _displacy(found: Parse, nlp: "Language") -> Any:
    from markupsafe import Markup

    from ..pipeline.docs import parsed_doc
    from ..render.arcs import dependency_svg

    # displaCy escapes the words.
    drawn = map(dependency_svg, parsed_doc(nlp.vocab, found).sents)
    return Markup("".join(f'<div dir="rtl" style="overflow-x:auto">{svg}</div>' for svg in drawn))


def _penn(parsed: Iterable[list[Parse]], nlp: "Language") -> Iterator[Entry]:
    from ..trees.penn import split_sentences, write_penn

    for batch in parsed:
        for tree in component(nlp, "hepara_constituency").parse([found.words for found in batch]):
            yield from (Entry({}, partial(write_penn, sentence)) for sentence in split_sentences(tree))


def _words(parsed: Iterable[list[Parse]]) -> Iterator[Entry]:
    """A row for each word, numbered as in CoNLL-U."""
    sentences = ((found, *span) for batch in parsed for found in batch for span in found.words.sentences())
    for number, (found, start, end) in enumerate(sentences, start=1):
        for word in range(start, end):
            yield Entry({"sentence": number, **word_fields(found, word, start)}, str)
