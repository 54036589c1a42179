"""From the data folder to the corpora that the training steps read."""

import gzip
import random
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import product
from pathlib import Path
from typing import TypeVar

import spacy
import srsly
from spacy.tokens import Doc

from ..errors import TrainingError
from ..hebrew.normal import is_hebrew, normalise
from ..hebrew.tokens import token_spans
from ..pipeline.docs import CONVENTIONS_KEY
from ..progress import progress
from .treebanks import merge_releases, read_treebank, save_docs, sentence_key, treebank_files

Item = TypeVar("Item")

# One genre must not drown the others: legislation alone can be half of the text.
_MOST_WORDS_OF_A_GENRE = {"legislation": 1_500_000}


def sample(items: Sequence[Item], size: float, at_least: int = 50) -> list[Item]:
    """A share of the items, in their order, the same on every run."""
    count = min(len(items), max(at_least, round(size * len(items))))
    return [items[index] for index in sorted(random.Random(0).sample(range(len(items)), count))]


def prepare_treebanks(data: Path, corpus: Path, names: Sequence[str], size: float) -> None:
    vocab = spacy.blank("he").vocab
    docs: dict[str, list[Doc]] = {"train": [], "dev": [], "test": []}
    for (split, found), (number, name) in product(docs.items(), enumerate(names)):
        for file in treebank_files(data, split, name):
            for doc in read_treebank(file, vocab):
                doc.cats[CONVENTIONS_KEY] = number
                found.append(doc)
    held_out = {sentence_key(doc) for doc in docs["dev"] + docs["test"]}
    train = merge_releases(doc for doc in docs["train"] if sentence_key(doc) not in held_out)
    train = sample(train, size)
    save_docs(train, corpus / "treebank-train.spacy")
    save_docs([doc for doc in train if doc.has_annotation("DEP")], corpus / "treebank-trees.spacy")
    save_docs(sample(docs["dev"], size), corpus / "treebank-dev.spacy")


def prepare_text(data: Path, corpus: Path, headlines: Sequence[str], size: float) -> None:
    """Write the raw text, shuffled and without repeated lines, and count its surface words."""
    lines = list(dict.fromkeys([*_text_lines(data / "text", size), *sample(headlines, size)]))
    random.Random(0).shuffle(lines)
    (corpus / "raw.txt").write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    counts: Counter[str] = Counter()
    for normal in map(normalise, progress(lines, "Counting words", " lines")):
        counts.update(normal[start:end] for start, end in token_spans(normal))
    srsly.write_json(corpus / "word-counts.json", {word: count for word, count in counts.items() if is_hebrew(word)})


def _text_lines(folder: Path, size: float) -> Iterator[str]:
    files = sorted([*folder.glob("*.txt"), *folder.glob("*.txt.gz")])
    if not files:
        raise TrainingError(f"{folder} has no .txt or .txt.gz file. Run the fetch step, or add your own text.")
    for file in files:
        with (gzip.open if file.suffix == ".gz" else open)(file, "rt", encoding="utf-8-sig") as stream:
            lines = [" ".join(line.split()) for line in stream if line.strip()]
        words = sum(line.count(" ") + 1 for line in lines)
        cap = _MOST_WORDS_OF_A_GENRE.get(file.name.split(".")[0], words)
        yield from sample(lines, size * min(1.0, cap / max(words, 1)))
