"""Words and phrases that stand in for each other in matched paraphrases."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from typing import NamedTuple

import numpy as np
from spacy.language import Language

from ..comparison import Comparison
from ..geometry import unit
from ..hebrew.normal import normalise
from ..lexicon import relation_bits
from ..matching.features import relations_between
from ..parse import Parse
from ..progress import progress
from ..retrieval.analyst import Analysed, Analyst
from ..retrieval.neighbours import candidate_pairs
from ..trees import leaves as leaf
from ..trees.encoding import Encoding

_NEIGHBOURS, _LEAST_COSINE = 8, 0.45
_LEAST_AGREEMENT = 0.6
_OPPOSED = relation_bits("antonym", "alternative", "sibling")
_EQUIVALENT = relation_bits("synonym", "near synonym", "abbreviation")
_ABBREVIATED = relation_bits("abbreviation")
_LONGEST_PHRASE = 3
_MOST_SHARED_LETTERS = 0.75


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


@dataclass(slots=True)
class _Evidence:
    texts: tuple[set[str], set[str]] = field(default_factory=lambda: (set(), set()))
    best: tuple[float, tuple[str, str]] = (0.0, ("", ""))
    closeness: float = 0.0

    @property
    def count(self) -> int:
        return min(map(len, self.texts))


def thesaurus(texts: Iterable[str], *, nlp: Language | None = None, min_count: int = 1) -> list[Synonyms]:
    """Most confident first. Texts that cannot be compared are passed over."""
    analyst = Analyst(nlp)
    found = analyst.analyse(progress(list(dict.fromkeys(texts)), "Analysing"))
    analysed = [text for text in found if isinstance(text, Analysed)]
    pairs = [(analysed[a], analysed[b]) for a, b, _ in candidate_pairs(analysed, _NEIGHBOURS, _LEAST_COSINE)]
    gathered: defaultdict[tuple[str, str], _Evidence] = defaultdict(_Evidence)
    for pair, result in zip(progress(pairs, "Comparing", " pairs"), analyst.compare(pairs), strict=True):
        if result and result.label != "negative" and result.agreement + result.odds["both_add"] >= _LEAST_AGREEMENT:
            for a, b, closeness in _substitutions(analyst, pair, result):
                lemmas, example = zip(*sorted([(a, result.a), (b, result.b)]), strict=True)
                evidence = gathered[lemmas]
                for side, text in zip(evidence.texts, example, strict=True):
                    side.add(text)
                evidence.best = max(evidence.best, (result.score, example))
                evidence.closeness = max(evidence.closeness, closeness)

    uses: Counter[str] = Counter()
    for lemmas, evidence in gathered.items():
        uses.update(dict.fromkeys(lemmas, evidence.count))
    entries = []
    for lemmas, evidence in gathered.items():
        # A true synonym is close in meaning, is seen again and again, is a usual replacement, and keeps a paraphrase.
        count, (score, example) = evidence.count, evidence.best
        loyalty = count / min(uses[lemma] for lemma in lemmas)
        confidence = evidence.closeness * count / (count + 0.4) * loyalty**0.15 * (0.7 + 0.3 * score)
        if count >= min_count:
            entries.append(Synonyms(*lemmas, count, round(confidence, 4), example))
    return sorted(entries, key=lambda entry: (-entry.confidence, entry.first, entry.second))


def _substitutions(
    analyst: Analyst, pair: tuple[Analysed, Analysed], result: Comparison
) -> Iterator[tuple[str, str, float]]:
    """Two lemmas, and how close they are by their vectors and by the word lists."""
    sides = [(text.parse(), encoding) for text, encoding in zip(pair, analyst.encodings(pair), strict=True)]
    tables = analyst.judge.tables
    for link in result.match:
        if link.kind != "match" or len(set(result.phrases(link))) == 1:
            continue
        a, b = (_phrase(*side, spans) for side, spans in zip(sides, (link.a, link.b), strict=True))
        if a is None or b is None or (a.pos != b.pos and len(a.rows) == len(b.rows)):
            continue
        # One root, or nearly all the letters, makes an inflection, a voice or a spelling variant, not a synonym.
        akin = any(set(a.rows[:, column]) & set(b.rows[:, column]) for column in (leaf.LOOSE_LEMMA, leaf.ROOT))
        if akin or SequenceMatcher(None, a.lemma, b.lemma).ratio() > _MOST_SHARED_LETTERS:
            continue
        related = [relations_between(x, y, tables["pairs"], tables["relations"]) for x in a.rows for y in b.rows]
        if len(related) == 1 and related[0] & _ABBREVIATED:  # an acronym and just one word of what it stands for
            continue
        cosine = max(float(a.vector @ b.vector), 0.0)
        if all(found & _EQUIVALENT for found in related):
            yield a.lemma, b.lemma, 0.5 + cosine / 2
        elif (
            not any(found & _OPPOSED for found in related)
            and not (np.vstack([a.rows, b.rows])[:, leaf.FLAGS] & leaf.NAME).any()
        ):
            yield a.lemma, b.lemma, 0.8 * cosine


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
    return _Phrase(parse.lemmas[first] if first == last else written, parse.pos[first], rows, unit(vector))


def solr_line(entry: Synonyms) -> str:
    """A line of a Solr or Elasticsearch synonyms file."""
    return ", ".join(re.sub(r"[\\,=#]", r"\\\g<0>", term) for term in (entry.first, entry.second))
