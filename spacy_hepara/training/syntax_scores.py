"""Segmentation, tags, lemmas and parses from raw text, by the official CoNLL 2018 scorer; and bracket F1."""

import io
from itertools import groupby
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, DocBin
from spacy.training import Example
from udtools import udeval

from ..pipeline.docs import make_doc
from ..render.conllu import conllu_sentences

_MEASURES = {
    "sentences": "Sentences",
    "words": "Words",
    "upos": "UPOS",
    "feats": "UFeats",
    "lemmas": "Lemmas",
    "uas": "UAS",
    "las": "LAS",
}


def conll_scores(nlp: Language, gold: Path, *, by_lines: bool = False) -> dict[str, float]:
    """The whole file is one running text, with a break only where it marks a new document or paragraph."""
    segmenter, syntax = (nlp.get_pipe(f"hepara_{name}") for name in ("segmenter", "syntax"))
    numbered, paragraph = [], 0
    content = gold.read_text(encoding="utf-8")
    for line in content.split("\n"):
        paragraph += line.startswith(("# newdoc", "# newpar", "# text =" if by_lines else "# newpar"))
        if line.startswith("# text ="):
            numbered.append((paragraph, line.removeprefix("# text =").strip()))
    texts = [" ".join(text for _, text in group) for _, group in groupby(numbered, key=lambda pair: pair[0])]
    parses = syntax.parse(segmenter.segment(texts, one_sentence=by_lines))  # type: ignore[attr-defined]
    system = "".join(f"{sentence}\n" for parse in parses for sentence in conllu_sentences(parse, 1))
    scores = udeval.evaluate(*(udeval.load_conllu(io.StringIO(text), gold.name, {}) for text in (content, system)))
    return {name: scores[official].f1 for name, official in _MEASURES.items()}


def bracket_scores(nlp: Language, corpus: Path) -> dict[str, float]:
    """Labelled brackets, punctuation included and TOP left out: on the treebank's leaves, and on our own words."""
    parser: Any = nlp.get_pipe("hepara_constituency")
    segmenter: Any = nlp.get_pipe("hepara_segmenter")
    leaves, text = (
        list(DocBin().from_disk(corpus / f"phrases-test-{name}.spacy").get_docs(nlp.vocab))
        for name in ("leaves", "text")
    )
    given = [
        Doc(nlp.vocab, [token.text for token in doc], sent_starts=[token.i == 0 for token in doc]) for doc in leaves
    ]
    raw = [make_doc(nlp.vocab, words) for words in segmenter.segment((doc.text for doc in text), one_sentence=True)]
    return {
        name: parser.score(map(Example, parser.pipe(docs), gold))["brackets_f"]
        for name, docs, gold in (("own leaves", given, leaves), ("raw text", raw, text))
    }
