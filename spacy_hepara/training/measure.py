"""The test figures of a built pipeline."""

from pathlib import Path
from typing import Any

from spacy.language import Language

from ..files.labelled import labelled_pair, read_labelled_table
from .evaluation import evaluate
from .syntax_scores import bracket_scores, conll_scores
from .treebanks import treebank_files
from .vectors.similarity import rank_correlation, read_ratings


def pair_figures(nlp: Language, path: Path) -> dict[str, Any]:
    table = read_labelled_table(path)
    rows = list(table.rows)
    pairs = [labelled_pair(table, row) for row in rows]
    results = list(nlp.get_pipe("hepara_paraphrase").compare_many(pair[:2] for pair in pairs))  # type: ignore[attr-defined]
    return evaluate(results, pairs, [row.values.get("kind") for row in rows])


def measure(nlp: Language, data: Path, work: Path, treebanks: list[str]) -> dict[str, Any]:
    corpus = work / "corpus"
    figures = {
        "pairs": {file.stem: pair_figures(nlp, file) for file in sorted((corpus / "test").glob("*.jsonl"))},
        "syntax": {name: conll_scores(nlp, treebank_files(data, "test", name)[0]) for name in treebanks},
        "syntax, sentences given": {
            name: conll_scores(nlp, treebank_files(data, "test", name)[0], by_lines=True) for name in treebanks
        },
        "simlex": rank_correlation(nlp.vocab.vectors, read_ratings(data / "lexical" / "simlex-hebrew.txt")),
    }
    # A parser that came from the bundle has no test trees here.
    if "hepara_constituency" in nlp.component_names and any(corpus.glob("phrases-test*")):
        figures["brackets"] = bracket_scores(nlp, corpus)
    return figures
