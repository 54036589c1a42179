"""hepara_segmenter: splits prefixes and suffixes off words, and marks sentences."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import srsly
from spacy.language import Language
from spacy.parts_of_speech import IDS as POS_IDS
from spacy.scorer import Scorer
from spacy.tokens import Doc, Span
from spacy.training import Example
from spacy.util import filter_spans

from ..errors import TrainingError
from ..hebrew.splits import COUNT_FEATURES, IDENTITY_FEATURES, Splits, WordCounts, candidate_splits, cuts_of
from ..hebrew.surface import Surface
from ..models.layers import length_buckets
from ..models.segmenter import SplitBatch, SplitTargets
from ..parse import Words
from .docs import conventions_of, make_doc, text_of
from .trainable import HeparaPipe

_BATCH_TOKENS = 4096
_TAGS = {name: index for index, name in enumerate(sorted(POS_IDS))}
_UNKNOWN = -100


class Segmenter(HeparaPipe):
    factory = "hepara_segmenter"

    def segment(self, texts: Iterable[str], *, one_sentence: bool = False) -> list[Words]:
        self.ensure_weights()
        surfaces = [Surface(text, one_sentence=one_sentence) for text in texts]
        cuts: list[dict[int, tuple[int, ...]]] = [{} for _ in surfaces]
        sentences = [(text, *span) for text, surface in enumerate(surfaces) for span in surface.tokens.sentences()]
        for bucket in length_buckets([end - start for _, start, end in sentences], _BATCH_TOKENS):
            spans = [sentences[index] for index in bucket]
            batch, splits = self._batch([surfaces[text].tokens.norms[start:end] for text, start, end in spans])
            (slots,) = self.model.predict((batch,))
            affixes = zip(*splits.affixes[splits.bounds[batch.words] + slots].T.tolist(), strict=True)
            for text, start, end in spans:
                norms = surfaces[text].tokens.norms
                for token, (prefix, suffix) in zip(range(start, end), affixes, strict=False):
                    if prefix or suffix:
                        cuts[text][token] = cuts_of(prefix, suffix, len(norms[token]))
        return [surface.words(found) for surface, found in zip(surfaces, cuts, strict=True)]

    def annotate(self, docs: Sequence[Doc]) -> list[Doc]:
        segmented = self.segment(map(text_of, docs))
        made = [_carry_over(doc, make_doc(doc.vocab, words)) for doc, words in zip(docs, segmented, strict=True)]
        for doc in made:
            self.sign(doc)
        return made

    def _batch(self, sentences: Sequence[Sequence[str]]) -> tuple[SplitBatch, Splits]:
        distinct: dict[str, int] = {}
        words = [distinct.setdefault(norm, len(distinct)) for norms in sentences for norm in norms]
        splits = candidate_splits(list(distinct), WordCounts(**self.tables))
        lengths = np.array([len(norms) for norms in sentences])
        return SplitBatch(splits.hashes, splits.counts, splits.bounds, np.array(words), lengths, 0 * lengths), splits

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        word_counts: str | None = None,
    ) -> None:
        """`word_counts` names a JSON file that counts the surface tokens of raw text."""
        self._initialize(get_examples, word_counts=word_counts)

    def start_fresh(self, examples: Sequence[Example], **settings: Any) -> dict[str, Any]:
        if not any(len(example.reference) for example in examples):
            raise TrainingError(f"{self.name} learns from segmented Docs, and got none.")
        if path := settings.get("word_counts"):
            counts = srsly.read_json(Path(path))
        else:
            counts = Counter(norm for example in examples for norm in Surface(example.text).tokens.norms)
        self.tables = WordCounts.from_counts(counts)._asdict()
        return {"count_features": COUNT_FEATURES, "identity": IDENTITY_FEATURES, "tags": len(_TAGS)}

    def training_batches(self, examples: Sequence[Example]) -> Iterator[tuple]:
        found = [(gold, conventions_of(eg.reference)) for eg in examples for gold in _gold_sentences(eg.reference)]
        if not found:
            return
        sentences, conventions = zip(*found, strict=True)
        batch, splits = self._batch([[norm for norm, _, _ in sentence] for sentence in sentences])
        tokens = [token for sentence in sentences for token in sentence]
        right = np.zeros((len(tokens), np.diff(splits.bounds).max()), bool)
        affixes, bounds = splits.affixes.tolist(), splits.bounds.tolist()
        for row, (word, (norm, cuts, _)) in enumerate(zip(batch.words.tolist(), tokens, strict=True)):
            for slot, (prefix, suffix) in enumerate(affixes[bounds[word] : bounds[word + 1]]):
                if cuts_of(prefix, suffix, len(norm)) == cuts:
                    right[row, slot] = True
        yield (
            batch._replace(conventions=np.array(conventions)),
            SplitTargets(right, np.array([tag for _, _, tag in tokens])),
        )

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        return Scorer.score_tokenization(examples)


def _gold_sentences(reference: Doc) -> Iterator[list[tuple[str, tuple[int, ...], int]]]:
    """Each surface token's norm, its right cuts, and the tag of its longest piece."""
    surface = Surface(reference.text)
    gold = [(bisect_left(surface.offsets, token.idx), len(token), token.pos_) for token in reference]
    gold_starts = [start for start, _, _ in gold]
    tokens = []
    for start, end, norm in zip(surface.tokens.starts, surface.tokens.ends, surface.tokens.norms, strict=True):
        pieces = gold[bisect_left(gold_starts, start) : bisect_left(gold_starts, end)]
        cuts = tuple(at - start for at, _, _ in pieces if at > start)
        pos = max(pieces, key=lambda piece: piece[1])[2] if pieces else ""
        tokens.append((norm, cuts, _TAGS[pos] if pos else _UNKNOWN))
    for start, end in surface.tokens.sentences():
        yield tokens[start:end]


def _carry_over(old: Doc, new: Doc) -> Doc:
    """Keep what earlier components and the user put on the Doc. Extensions are keyed by offset, so they hold."""
    new.user_data, new.cats, new._context = old.user_data, old.cats, old._context
    new.user_hooks, new.user_span_hooks = old.user_hooks, old.user_span_hooks
    new.user_token_hooks = old.user_token_hooks

    def moved(spans: Iterable[Span]) -> list[Span]:
        found = (
            new.char_span(s.start_char, s.end_char, s.label, s.kb_id, alignment_mode="expand", span_id=s.id)
            for s in spans
        )
        return [span for span in found if span is not None]

    if old.ents:
        new.ents = filter_spans(moved(old.ents))  # type: ignore[assignment]
    for key, group in old.spans.items():
        new.spans[key] = moved(group)
        new.spans[key].attrs = group.attrs
    return new
