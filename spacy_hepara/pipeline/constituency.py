"""hepara_constituency: phrases in `doc.spans["phrases"]`, and each word's tag in `doc.spans["preterminals"]`."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
from spacy.tokens import Doc, Span
from spacy.training import Example

from ..errors import TrainingError
from ..models.chart import ChartTargets
from ..models.layers import length_buckets
from ..models.reader import SentenceBatch
from ..parse import Words
from ..trees.penn import PhraseTree, chains, split_sentences, write_penn
from .docs import read_words
from .lookup import lookup_for_training
from .sentence_batch import Sentence, sentence_batch
from .trainable import HeparaPipe

PHRASES, PRETERMINALS = "phrases", "preterminals"
_BATCH_TOKENS = 2048


class Constituency(HeparaPipe):
    factory = "hepara_constituency"

    def parse(self, texts: Sequence[Words]) -> list[PhraseTree]:
        """For each text, the phrases of all its sentences."""
        self.ensure_weights()
        trees = [PhraseTree([text.form(word) for word in range(len(text))], [""] * len(text), []) for text in texts]
        sentences = [(index, *span) for index, text in enumerate(texts) for span in text.sentences()]
        for bucket in length_buckets([end - start for _, start, end in sentences], _BATCH_TOKENS):
            spans = [sentences[index] for index in bucket]
            tags, found = self.model.predict((self._batch([(texts[text], start, end) for text, start, end in spans]),))
            names = (self.cfg["tags"][tag] for tag in tags.tolist())
            for text, start, end in spans:
                trees[text].tags[start:end] = [next(names) for _ in range(start, end)]
            for sentence, first, last, chain in found.tolist():
                text, start, _ = spans[sentence]
                labels = self.cfg["labels"][chain].split("+")
                trees[text].phrases.extend((label, start + first, start + last) for label in labels)
        for tree in trees:
            tree.phrases.sort(key=lambda phrase: (phrase[1], -phrase[2]))
        return trees

    def annotate(self, docs: Sequence[Doc]) -> Sequence[Doc]:
        read = [read_words(doc) for doc in docs]
        for doc, (_, places), tree in zip(docs, read, self.parse([words for words, _ in read]), strict=True):
            write_phrases(doc, places, tree)
        return docs

    def _batch(self, sentences: Sequence[Sentence]) -> SentenceBatch:
        batch = sentence_batch(sentences, self.lookup)
        # Penn brackets do not say which leaves were one word.
        return batch._replace(cues=np.zeros_like(batch.cues[:, :1]))

    def start_fresh(self, examples: Sequence[Example], **settings: Any) -> dict[str, Any]:
        trees = [tree for example in examples if (tree := read_phrases(example.reference))]
        if not trees:
            raise TrainingError(f"{self.name} learns from Docs with phrases, and got none. Supply some or freeze it.")
        lookup = lookup_for_training(self.vocab)
        tags = sorted({tag for tree in trees for tag in tree.tags})
        labels = sorted({label for tree in trees for label in chains(tree.phrases).values()})
        self.cfg = {"tags": tags, "labels": labels, "vectors": lookup.fingerprint}
        return {"vector_width": lookup.width, "tags": len(tags), "labels": len(labels)}

    def training_batches(self, examples: Sequence[Example]) -> Iterator[tuple]:
        """Each reference is one sentence."""
        found = [(read_words(eg.reference)[0], tree) for eg in examples if (tree := read_phrases(eg.reference))]
        if not found:
            return
        tag_ids, label_ids = ({name: index for index, name in enumerate(self.cfg[key])} for key in ("tags", "labels"))
        longest = max(len(words) for words, _ in found)
        labels = np.full((len(found), longest, longest), -1)
        for sentence, (_, tree) in enumerate(found):
            for (start, end), label in chains(tree.phrases).items():
                labels[sentence, start, end - 1] = label_ids.get(label, -1)
        tags = np.array([tag_ids.get(tag, -100) for _, tree in found for tag in tree.tags])
        yield self._batch([(words, 0, len(words)) for words, _ in found]), ChartTargets(tags, labels)

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        """Labelled bracket F1, by character offsets, so that it serves for predicted words too."""
        right = total = 0
        for example in examples:
            if PHRASES in example.reference.spans:
                gold, said = (_brackets(doc) for doc in (example.reference, example.predicted))
                right, total = right + (gold & said).total(), total + gold.total() + said.total()
        return {"brackets_f": 2 * right / total if total else None}


def _brackets(doc: Doc) -> Counter[tuple[str, int, int]]:
    return Counter((span.label_, span.start_char, span.end_char) for span in doc.spans.get(PHRASES, ()))


def write_phrases(doc: Doc, places: Sequence[int], tree: PhraseTree) -> None:
    """`places` are the indexes of the tokens that are the tree's words."""
    doc.spans[PHRASES] = [Span(doc, places[start], places[end - 1] + 1, label) for label, start, end in tree.phrases]
    doc.spans[PRETERMINALS] = [Span(doc, place, place + 1, tag) for place, tag in zip(places, tree.tags, strict=True)]


def read_phrases(doc: Doc) -> PhraseTree | None:
    if not doc.spans.get(PRETERMINALS):
        return None
    words = doc.spans[PRETERMINALS]
    starts = {word.start: index for index, word in enumerate(words)}
    ends = {word.end: index + 1 for index, word in enumerate(words)}
    phrases = [(span.label_, starts[span.start], ends[span.end]) for span in doc.spans[PHRASES]]
    return PhraseTree([word.text for word in words], [word.label_ for word in words], phrases)


def penn_brackets(doc: Doc) -> list[str] | None:
    """One tree for each sentence."""
    if PHRASES not in doc.spans:
        return None
    tree = read_phrases(doc)
    return [write_penn(sentence) for sentence in split_sentences(tree)] if tree else []
