"""Corpora parsed by our own models."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, cast

import spacy
from spacy.tokens import DocBin

from ..batches import batches
from ..hebrew.surface import Surface
from ..parse import Parse
from ..pipeline.docs import parsed_doc
from ..progress import progress
from .treebanks import save_docs

_DEV_SENTENCES = 500
_TOKENS_IN_A_SENTENCE = range(4, 17)


def add_trees(teacher: Path, source: Path, target: Path) -> None:
    """The teacher parses the sentences whose tags are gold and whose trees are missing."""
    nlp = spacy.load(teacher)
    docs = list(DocBin().from_disk(source).get_docs(nlp.vocab))
    parsed = [doc for doc in docs if doc.has_annotation("DEP")]
    save_docs([*parsed, *nlp.pipe(doc for doc in docs if not doc.has_annotation("DEP"))], target)


def load_parser(work: Path) -> Callable[[Sequence[str]], list[Parse]]:
    segmenter, syntax = (
        cast(Any, spacy.load(work / name / "model-best").get_pipe(f"hepara_{name}")) for name in ("segmenter", "syntax")
    )
    return lambda texts: syntax.parse(segmenter.segment(texts))


def parse_raw_text(work: Path, sentences: int, name: str) -> None:
    """Parse the encoder's corpus: the first short sentences of the shuffled raw text."""
    parse, vocab = load_parser(work), spacy.blank("he").vocab
    with (work / "corpus" / "raw.txt").open(encoding="utf-8") as lines:
        texts = list(islice(short_sentences(lines), sentences + _DEV_SENTENCES))
    shown = progress(texts, "Parsing", " sentences")
    docs = (parsed_doc(vocab, found) for batch in batches(shown, 1024, len) for found in parse(batch))
    if (work / "constituency").exists():
        docs = spacy.load(work / "constituency" / "model-best").get_pipe("hepara_constituency").pipe(docs)  # type: ignore[attr-defined]
    save_docs(islice(docs, min(_DEV_SENTENCES, len(texts) // 5)), work / "corpus" / f"{name}-dev.spacy")
    save_docs(docs, work / "corpus" / f"{name}-train.spacy")


def short_sentences(lines: Iterable[str]) -> Iterator[str]:
    for line in lines:
        words = Surface(line).words({})
        for start, end in words.sentences():
            if end - start in _TOKENS_IN_A_SENTENCE:
                yield line[words.starts[start] : words.ends[end - 1]]
