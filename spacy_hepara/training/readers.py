"""Corpus readers for `spacy train`."""

from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from itertools import chain, islice, tee
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc, DocBin
from spacy.training import Example
from spacy.util import registry
from spacy.vocab import Vocab

from ..comparison import LABEL_OF

Reader = Callable[[Language], Iterator[Example]]


@registry.readers("spacy_hepara.GoldWords.v1")
def make_gold_word_reader(path: Path) -> Reader:
    """Docs as they are segmented in the file. A teacher also gets their tags."""
    return partial(_gold_words, Path(path))


def _gold_words(path: Path, nlp: Language) -> Iterator[Example]:
    reads_tags = any(getattr(component, "reads_tags", False) for _, component in nlp.components)
    given: list[int | str] = ["NORM", "SENT_START", *(["POS", "MORPH", "LEMMA"] if reads_tags else [])]
    for reference in DocBin().from_disk(path).get_docs(nlp.vocab):
        words = _bare_copy(reference, nlp)
        yield Example(words.from_array(given, reference.to_array(given)), reference)  # type: ignore[arg-type]


@registry.readers("spacy_hepara.Sentences.v1")
def make_sentence_reader(path: Path, limit: int = 0) -> Reader:
    """Parsed sentences for the encoder, which learns from the reference alone."""
    return partial(_sentences, Path(path), limit)


def _sentences(path: Path, limit: int, nlp: Language) -> Iterator[Example]:
    for reference in _parsed_docs(path, limit, path.stat().st_mtime_ns):
        yield Example(_bare_copy(reference, nlp), reference)


@lru_cache(maxsize=2)
def _parsed_docs(path: Path, limit: int, modified: int) -> list[Doc]:
    """Reading Docs takes longer than learning from them, and the thesis's experiments read one corpus ten times."""
    return list(islice(DocBin().from_disk(path).get_docs(Vocab()), limit or None))


def _bare_copy(doc: Doc, nlp: Language) -> Doc:
    return Doc(nlp.vocab, [token.text for token in doc], [bool(token.whitespace_) for token in doc])


@registry.readers("spacy_hepara.Pairs.v1")
def make_pair_reader(
    path: Path,
    more: Path | None = None,
    twice: Path | None = None,
    graded: Path | None = None,
    partial_is_paraphrase: bool = False,
) -> Reader:
    """Labelled pairs from files of any format that `hepara evaluate` reads. A folder stands for its files.

    `more` names further pairs, and `twice` some of the same pairs again, to give them more weight. The `graded` pairs,
    which teach `similarity`, count twice too.
    """
    labelled = partial(_pairs, [Path(name) for name in (path, more, twice) if name], partial_is_paraphrase)
    return (lambda nlp: chain(labelled(nlp), *tee(_graded(Path(graded), nlp)))) if graded else labelled


def _graded(path: Path, nlp: Language) -> Iterator[Example]:
    from ..pipeline.pair_examples import pair_example
    from .graded import graded_pairs

    for a, b, allowed, grade in graded_pairs(path, "train"):
        yield pair_example(nlp.vocab, a, b, allowed, grade=grade)


def _pairs(paths: list[Path], partial_is_paraphrase: bool, nlp: Language) -> Iterator[Example]:
    from ..files.labelled import read_labelled_pairs
    from ..pipeline.pair_examples import pair_example

    for file in (file for path in paths for file in (sorted(path.iterdir()) if path.is_dir() else [path])):
        for a, b, allowed, links in read_labelled_pairs(file):
            is_partial = all(LABEL_OF[relation] == "partial" for relation in allowed)
            yield pair_example(nlp.vocab, a, b, ["same"] if is_partial and partial_is_paraphrase else allowed, links)
