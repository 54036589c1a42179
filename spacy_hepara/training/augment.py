"""More training pairs, made from the labelled ones, from two translations of one text, and by editing."""

import random
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import srsly

from ..batches import batches
from ..comparison import MIRROR_OF
from ..errors import TrainingError
from ..parse import Parse
from .edits import Sentence, Vocabulary
from .prepare import sample
from .silver import load_parser, short_sentences

Pair = dict[str, Any]
Edit = Callable[[Sentence], bool]

_REWORDINGS: list[Edit] = [
    lambda sentence: sentence.replace_related("synonyms"),
    lambda sentence: sentence.replace_related("acronyms"),
    Sentence.respell_number,
]
# Each with how often it is tried, since some seldom find a place.
_CONFLICTS: dict[str, tuple[Edit, float]] = {
    "negation": (Sentence.negate, 1.0),
    "number": (Sentence.change_number, 3.0),
    "antonym": (lambda sentence: sentence.replace_related("antonyms"), 2.0),
    "alternative": (lambda sentence: sentence.replace_related("alternatives"), 0.7),
    "opposite": (lambda sentence: sentence.replace_related("opposites"), 1.0),
    "sibling": (lambda sentence: sentence.replace_related("siblings"), 1.0),
    "entity": (lambda sentence: sentence.replace_at_random("PROPN"), 1.2),
    "object": (lambda sentence: sentence.replace_at_random("NOUN"), 0.6),
    "modality": (Sentence.add_modality, 0.3),
    "roles": (Sentence.swap_roles, 8.0),
}
_LONGEST_TRANSLATION = 22
_EDITED_SENTENCES, _EDITED_PARAPHRASES = 9000, 7000
_RAW_SENTENCES, _RANDOM_PAIRS = 30_000, 3000


def augment_pairs(data: Path, work: Path, size: float) -> None:
    corpus = work / "corpus"
    chance = random.Random(0)
    labelled = {file.stem: list(srsly.read_jsonl(file)) for file in sorted((corpus / "train").glob("*.jsonl"))}
    translations = sample(_translations(data), size)
    sound = [pair for name in ("contrast", "written") for pair in labelled.get(name, ())] + translations
    paraphrases = [pair for pair in sound if pair["relation"] == "same"]
    paraphrases = chance.choices(paraphrases, k=round(size * _EDITED_PARAPHRASES))
    with (corpus / "raw.txt").open(encoding="utf-8") as lines:
        plain = list(islice(short_sentences(lines), max(200, round(size * _RAW_SENTENCES))))
    plain += sorted({pair[side] for pair in labelled["headlines"] for side in "ab"})
    parse = load_parser(work)
    texts = list(dict.fromkeys([*plain, *(pair[side] for pair in paraphrases for side in "ab")]))
    parses = dict(zip(texts, (found for batch in batches(texts, 1024, len) for found in parse(batch)), strict=True))
    vocabulary = Vocabulary(parses.values())

    def edited(kept: str, changed: str, odds: Sequence[float]) -> Pair | None:
        return _edited_pair(
            kept, parses[changed], chance.choices(("same", "conflict", "a_adds"), odds)[0], vocabulary, chance
        )

    made = [edited(text, text, (0.5, 0.38, 0.12)) for text in chance.choices(plain, k=round(size * _EDITED_SENTENCES))]
    made += [
        edited(kept, changed, (0.3, 0.6, 0.1))
        for kept, changed in (chance.sample([pair["a"], pair["b"]], 2) for pair in paraphrases)
    ]
    made += _random_pairs(plain, round(size * _RANDOM_PAIRS), chance)
    srsly.write_jsonl(
        corpus / "made.jsonl", [*filter(None, made), *implied_pairs(labelled["headlines"]), *translations]
    )


def _random_pairs(texts: Sequence[str], count: int, chance: random.Random) -> list[Pair]:
    """Labelled pairs all look alike. Short texts are favoured here, since they are the likeliest false alarms."""
    drawn = chance.choices(texts, [len(text.split()) ** -2 for text in texts], k=2 * count)
    drawn.sort(key=lambda text: len(text.split()))
    pairs = zip(drawn[::2], drawn[1::2], strict=True)
    return [_pair(a, b, "unrelated", "random") for a, b in pairs if set(a.split()).isdisjoint(b.split())]


def _pair(a: str, b: str, relation: str, kind: str) -> Pair:
    return {"a": a, "b": b, "label": relation, "relation": relation, "kind": kind}


def _edited_pair(kept: str, parse: Parse, relation: str, vocabulary: Vocabulary, chance: random.Random) -> Pair | None:
    """Conflicts are reworded as often as paraphrases are, so that overlap does not give the label away."""
    if len(parse.words.sentence_starts) != 1 or len(parse.words) < 3:
        return None
    for _ in range(6):
        sentence = Sentence(parse, vocabulary, chance)
        kind = (
            chance.choices(list(_CONFLICTS), [odds for _, odds in _CONFLICTS.values()])[0]
            if relation == "conflict"
            else relation
        )
        if kind in _CONFLICTS and kind != "roles" and not _CONFLICTS[kind][0](sentence):
            continue
        changes = sum(edit(sentence) for edit in _REWORDINGS if chance.random() < 0.5)
        if kind in ("roles", "a_adds"):
            if not (sentence.swap_roles() if kind == "roles" else sentence.drop_detail()):
                continue
        elif chance.random() < 0.75:
            changes += sentence.reorder() or sentence.swap_conjuncts()
        if chance.random() < 0.05:
            changes += sentence.add_tag()
        if changes or relation != "same":
            return _pair(kept, sentence.text(), relation, kind)
    return None


def _translations(data: Path) -> list[Pair]:
    files = [data / "external" / f"generaltest2023.en-he.ref.ref{name}.he" for name in "AB"]
    if not all(file.is_file() for file in files):
        raise TrainingError(f"{files[0].parent} lacks the two WMT23 translations. Run the fetch step.")
    first, second = (file.read_text(encoding="utf-8").split("\n") for file in files)
    return [
        _pair(a, b, "same", "translation")
        for a, b in zip(first, second, strict=True)
        if a != b and all(3 <= len(text.split()) <= _LONGEST_TRANSLATION for text in (a, b))
    ]


def implied_pairs(pairs: Sequence[Pair]) -> Iterator[Pair]:
    """If A is a paraphrase of B, it relates to C as B does. Only pairs that two such paths agree on are kept."""
    relations: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for pair in pairs:
        relations[pair["a"]][pair["b"]] = pair["relation"]
        relations[pair["b"]][pair["a"]] = MIRROR_OF[pair["relation"]]
    votes: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
    for a, others in relations.items():
        for b in (other for other, relation in others.items() if relation == "same"):
            for c, relation in relations[b].items():
                if c != a and c not in others:
                    votes[min(a, c), max(a, c)].append(relation if a < c else MIRROR_OF[relation])  # type: ignore[index]
    return (
        _pair(a, c, found[0], "implied") for (a, c), found in votes.items() if len(found) > 1 and len(set(found)) == 1
    )
