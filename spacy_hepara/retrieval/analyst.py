"""Analyses each text once, keeps it small, and judges pairs of what it has kept."""

import json
import zlib
from collections import OrderedDict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np
from spacy.language import Language

from ..batches import batches
from ..comparison import Comparison
from ..errors import TextError
from ..limits import check_text
from ..parse import Parse, Words
from ..pipeline.analysis import find_component, own_component
from ..pipeline.bundle import private_bundle
from ..pipeline.paraphrase import Paraphrase
from ..pipeline.vectors import WordVectors
from ..threads import in_threads
from ..trees.encoding import Encoding
from .embedding import Embedder

Kept = TypeVar("Kept")

# An encoding is twenty times the size of its parse and quick to make again, so only recent ones are kept.
_MOST_KEPT_LEAVES = 120_000
_FORMAT = 1


@dataclass(frozen=True, slots=True, eq=False)
class Analysed:
    text: str
    packed: bytes
    vector: np.ndarray

    def to_stored(self) -> tuple[bytes, bytes]:
        """The parse as JSON, and the vector."""
        return zlib.decompress(self.packed), self.vector.tobytes()

    @classmethod
    def from_stored(cls, text: str, parse: bytes, vector: bytes) -> "Analysed":
        return cls(text, _compress(parse), np.frombuffer(vector, np.float16))

    def parse(self) -> Parse:
        words, *annotation = json.loads(zlib.decompress(self.packed))
        return Parse(Words(self.text, *words), *annotation)


def _pack(parse: Parse) -> bytes:
    words = parse.words
    tokens = [words.starts, words.ends, words.norms, words.sentence_starts]
    written = json.dumps([tokens, parse.pos, parse.morphs, parse.lemmas, parse.heads, parse.deps], ensure_ascii=False)
    return _compress(written.encode("utf-8", "surrogatepass"))


def _compress(written: bytes) -> bytes:
    """A small window is far quicker to set up, and a sentence needs no more."""
    return zlib.compress(written, level=1, wbits=11)


class Analyst:
    def __init__(self, nlp: Language | None = None, most_kept_leaves: int = _MOST_KEPT_LEAVES) -> None:
        nlp = nlp or private_bundle()
        self.judge: Paraphrase = own_component(nlp, Paraphrase.factory)
        self.encoder, self.comparer = self.judge.encoder, self.judge.comparer
        self.embed = Embedder(find_component(nlp, WordVectors).words, self.encoder.lookup.width)
        # What is stored under another signature must be analysed again.
        self.signature = f"{_FORMAT} {self.encoder.fingerprint}"
        self._recent: OrderedDict[Analysed, Encoding] = OrderedDict()
        self._kept_leaves, self._most_kept_leaves = 0, most_kept_leaves

    def analyse(self, texts: Iterable[str]) -> Iterator[Analysed | TextError]:
        return self.analyse_into(lambda analysed, _: analysed, texts)

    def analyse_into(
        self, keep: Callable[[Analysed, Encoding], Kept], texts: Iterable[str]
    ) -> Iterator[Kept | TextError]:
        """`keep` makes of each text what the caller needs, while its encoding is at hand."""

        def work(texts: Sequence[str]) -> list[tuple[Analysed, Encoding, Kept]]:
            parses = self.encoder.analysis.parse_texts(texts)
            encoded = zip(parses, self.encoder.encode_parses(parses), strict=True)
            found = [(parse, encoding) for parse, encoding in encoded if len(encoding.leaves)]
            results = []
            for (parse, encoding), vector in zip(found, self.embed([encoding for _, encoding in found]), strict=True):
                analysed = Analysed(encoding.text, _pack(parse), vector)
                results.append((analysed, encoding, keep(analysed, encoding)))
            return results

        for batch in batches(texts, 1024, len):
            done = {}
            valid = list(dict.fromkeys(text for text in batch if not check_text(text)))
            for analysed, encoding, kept in self.encoder.spread(work, valid):
                done[analysed.text] = kept
                self._remember(analysed, encoding)
            for text in batch:
                yield done[text] if text in done else check_text(text) or TextError("it has no words to compare.")

    def _remember(self, text: Analysed, encoding: Encoding) -> None:
        self._recent[text] = encoding
        self._kept_leaves += len(encoding.leaves)
        while self._kept_leaves > self._most_kept_leaves:
            self._kept_leaves -= len(self._recent.popitem(last=False)[1].leaves)

    def encodings(self, texts: Sequence[Analysed]) -> list[Encoding]:
        found = {text: self._recent.get(text) for text in texts}
        missing = [text for text, encoding in found.items() if encoding is None]
        for text, encoding in zip(missing, self.encoder.encode_parses([text.parse() for text in missing]), strict=True):
            found[text] = encoding
            self._remember(text, encoding)
        return [encoding for text in texts if (encoding := found[text])]

    def compare(
        self, pairs: Iterable[tuple[Analysed, Analysed]], least_agreement: float = 0.0
    ) -> Iterator[Comparison | None]:
        """None stands for a pair that the pipeline cannot read, such as two different texts in another language."""
        comparer = replace(self.comparer, least_agreement=least_agreement)
        for batch in batches(pairs, 1024, lambda pair: len(pair[0].text) + len(pair[1].text)):
            encodings = self.encodings([text for pair in batch for text in pair])
            for result in in_threads(comparer, list(zip(encodings[::2], encodings[1::2], strict=True))):
                yield None if isinstance(result, TextError) else result
