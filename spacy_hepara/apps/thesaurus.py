"""Words and phrases that stand in for each other in matched paraphrases."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from spacy.language import Language

from ..comparison import Comparison
from ..hebrew.normal import normalise
from ..lexicon import relation_bits
from ..matching.features import relations_between
from ..parse import Parse
from ..progress import progress
from ..retrieval.analyst import Analysed, Analyst
from ..retrieval.neighbours import candidate_pairs
from ..trees import leaves as leaf
from ..trees.encoding import Encoding

_NEIGHBOURS, _LEAST_COSINE = 6, 0.5
_LEAST_AGREEMENT = 0.6
_OPPOSED = relation_bits("antonym", "alternative", "sibling")
_LONGEST_PHRASE = 3


@dataclass(frozen=True, slots=True)
class Synonyms:
    """`count` is the number of different texts in which each stood for the other. `confidence` is for ranking."""

    first: str
    second: str
    count: int
    confidence: float
    example: tuple[str, str]


class _Phrase(NamedTuple):
    lemma: str
    pos: str
    rows: np.ndarray
    vector: np.ndarray


def thesaurus(texts: Iterable[str], *, nlp: Language | None = None, min_count: int = 1) -> list[Synonyms]:
    """Most confident first. Texts that cannot be compared are passed over."""
    analyst = Analyst(nlp)
    found = analyst.analyse(progress(list(dict.fromkeys(texts)), "Analysing"))
    analysed = [text for text in found if isinstance(text, Analysed)]
    pairs = [(analysed[a], analysed[b]) for a, b, _ in candidate_pairs(analysed, _NEIGHBOURS, _LEAST_COSINE)]
    sources: defaultdict[tuple[str, str], tuple[set[str], set[str]]] = defaultdict(lambda: (set(), set()))
    examples: dict[tuple[str, str], tuple[float, tuple[str, str]]] = {}
    cosines: dict[tuple[str, str], float] = {}
    for pair, result in zip(progress(pairs, "Comparing", " pairs"), analyst.compare(pairs), strict=True):
        if (
            result is None
            or sum(result.odds[name] for name in ("same", "a_adds", "b_adds", "both_add")) < _LEAST_AGREEMENT
        ):
            continue
        for a, b in _substitutions(analyst, pair, result):
            (first, first_text), (second, second_text) = sorted([(a.lemma, result.a), (b.lemma, result.b)])
            sources[first, second][0].add(first_text)
            sources[first, second][1].add(second_text)
            examples[first, second] = max(
                examples.get((first, second), (0.0, ("", ""))), (result.score, (first_text, second_text))
            )
            cosines[first, second] = max(cosines.get((first, second), 0.0), float(a.vector @ b.vector))

    counts = {key: min(map(len, sides)) for key, sides in sources.items()}
    uses: Counter[str] = Counter()
    for key, count in counts.items():
        uses.update(dict.fromkeys(key, count))
    entries = []
    for key, count in counts.items():
        # A true synonym is a usual replacement, is seen again and again, and has a vector close by.
        loyalty = count / min(uses[key[0]], uses[key[1]])
        confidence = count / (count + 0.7) * loyalty**0.25 * cosines[key]
        if count >= min_count:
            entries.append(Synonyms(*key, count, round(confidence, 4), examples[key][1]))
    return sorted(entries, key=lambda entry: (-entry.confidence, entry.first, entry.second))


def _substitutions(
    analyst: Analyst, pair: tuple[Analysed, Analysed], result: Comparison
) -> Iterator[tuple[_Phrase, _Phrase]]:
    sides = [(text.parse(), encoding) for text, encoding in zip(pair, analyst.encodings(pair), strict=True)]
    tables = analyst.judge.tables
    for link in result.match:
        if link.kind != "match" or link.cost == 0:
            continue
        a, b = (_phrase(*side, spans) for side, spans in zip(sides, (link.a, link.b), strict=True))
        if a is None or b is None or (a.pos != b.pos and len(a.rows) == len(b.rows)):
            continue
        # One root makes an inflection, a voice or a spelling variant, not a synonym.
        akin = any(
            set(a.rows[:, column]) & set(b.rows[:, column]) for column in (leaf.LOOSE, leaf.LOOSE_LEMMA, leaf.ROOT)
        )
        opposed = any(
            relations_between(x, y, tables["pairs"], tables["relations"]) & _OPPOSED for x in a.rows for y in b.rows
        )
        if not akin and not opposed:
            yield a, b


def _phrase(parse: Parse, encoding: Encoding, spans: list[list[int]]) -> _Phrase | None:
    """A word by its lemma; a phrase as written, from its first content word on."""
    starts = encoding.tree.spans[:, 0]
    inside = (starts >= spans[0][0]) & (starts < spans[0][1]) & ((encoding.leaves[:, leaf.FLAGS] & leaf.FUNCTION) == 0)
    rows, places = encoding.leaves[inside], np.flatnonzero(inside)
    if (
        len(spans) > 1
        or not 0 < len(rows) <= _LONGEST_PHRASE
        or (rows[:, leaf.FLAGS] & (leaf.NUMBER | leaf.NEGATOR)).any()
    ):
        return None
    words = parse.words
    first, last = (words.starts.index(starts[place]) for place in (places[0], places[-1]))
    written = " ".join(normalise(words.text[words.starts[first] : words.ends[last]]).split())
    vector = encoding.vectors[places].sum(axis=0)
    return _Phrase(
        parse.lemmas[first] if first == last else written, parse.pos[first], rows, vector / np.linalg.norm(vector)
    )


def solr_line(entry: Synonyms) -> str:
    """A line of a Solr or Elasticsearch synonyms file."""
    return ", ".join(re.sub(r"[\\,=#]", r"\\\g<0>", term) for term in (entry.first, entry.second))
