"""hepara_syntax: tags, morphology, lemmas and a dependency parse, in one pass."""

import random
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.scorer import Scorer
from spacy.tokens import Doc
from spacy.training import Example
from thinc.api import Model

from ..errors import TrainingError
from ..hebrew.hashing import word_hashes
from ..hebrew.normal import is_hebrew
from ..models.layers import length_buckets
from ..models.reader import SentenceBatch
from ..models.syntax import UNKNOWN, SyntaxTargets
from ..parse import Parse, Words
from .docs import conventions_of, read_parse, read_words, write_parse
from .lemmatiser import Lemmatiser, learn_lemmas
from .lookup import lookup_for_training
from .sentence_batch import sentence_batch
from .trainable import HeparaPipe

_BATCH_TOKENS = 2048
# Treebank sentences end in a full stop; headlines and queries do not.
_SHARE_WITHOUT_STOP = 0.35


class Syntax(HeparaPipe):
    """With `reads_tags` it is a teacher: it takes a Doc's tags and lemmas as given and adds the tree."""

    factory = "hepara_syntax"
    derived = ("lemmatiser",)

    def __init__(self, nlp: Language, model: Model, name: str, *, reads_tags: bool) -> None:
        super().__init__(nlp, model, name)
        self.reads_tags = reads_tags

    @cached_property
    def lemmatiser(self) -> Lemmatiser:
        return Lemmatiser(**self.cfg["lemmas"])

    def parse(self, texts: Sequence[Words]) -> list[Parse]:
        parses = [Parse(w, [""] * len(w), [""] * len(w), [""] * len(w), [0] * len(w), [""] * len(w)) for w in texts]
        self._fill(parses)
        return parses

    def annotate(self, docs: Sequence[Doc]) -> Sequence[Doc]:
        read = [read_words(doc) for doc in docs]
        if self.reads_tags:
            parses = [read_parse(doc) for doc in docs]
            self._fill(parses)
        else:
            parses = self.parse([words for words, _ in read])
        for doc, (_, places), parse in zip(docs, read, parses, strict=True):
            write_parse(doc, places, parse)
            self.sign(doc)
        return docs

    def _fill(self, parses: Sequence[Parse]) -> None:
        self.ensure_weights()
        dep_names = self.cfg["deps"]
        sentences = [(parse, *span) for parse in parses for span in parse.words.sentences()]
        for bucket in length_buckets([end - start for _, start, end in sentences], _BATCH_TOKENS):
            spans = [sentences[index] for index in bucket]
            found = self.model.predict((self._batch(spans),))
            # One flat list of rules, since a list for each word would keep the garbage collector busy.
            (tags, rules, heads, deps), offered = (part.ravel().tolist() for part in found), found[1].shape[1]
            row = 0
            for parse, start, end in spans:
                for word in range(start, end):
                    parse.heads[word] = head = start + heads[row]
                    parse.deps[word] = "ROOT" if head == word else dep_names[deps[row]]
                    if not self.reads_tags:
                        self._tag(parse, word, tags[row], rules[row * offered : (row + 1) * offered])
                    row += 1

    def _tag(self, parse: Parse, word: int, tag: int, rules: list[int]) -> None:
        pos, parse.morphs[word] = self.cfg["tags"][tag]
        parse.pos[word] = pos
        norm = parse.words.norms[word]
        if is_hebrew(norm):
            parse.lemmas[word] = self.lemmatiser.lemma(norm, pos, rules)
        else:
            parse.lemmas[word] = parse.words.form(word)

    def _batch(self, sentences: Sequence[tuple[Parse, int, int]], conventions: Sequence[int] = ()) -> SentenceBatch:
        spans = [(parse.words, start, end) for parse, start, end in sentences]
        if not self.reads_tags:
            return sentence_batch(spans, self.lookup, conventions)
        # A teacher parses treebanks whose trees it has never seen, so it learns no conventions of theirs.
        batch = sentence_batch(spans, self.lookup)
        tags = [(parse.pos[word], parse.morphs[word]) for parse, start, end in sentences for word in range(start, end)]
        facts = [_tag_facts(pos, morph) for pos, morph in tags]
        hashes = word_hashes([fact for word in facts for fact in word]).astype(np.int64).reshape(len(facts), -1)
        return batch._replace(cues=np.hstack([batch.cues, hashes]))

    def start_fresh(self, examples: Sequence[Example], **settings: Any) -> dict[str, Any]:
        parses = [read_parse(example.reference) for example in examples]
        counts = Counter(tag for parse in parses for tag in zip(parse.pos, parse.morphs, strict=True) if tag[0])
        deps = sorted({dep for parse in parses for dep in parse.deps} - {"", "ROOT"})
        if not counts or not deps:
            raise TrainingError(
                f"{self.name} learns from tagged and parsed Docs, and got none. Supply some or freeze it."
            )
        pos_names = sorted({pos for pos, _ in counts})
        tags = sorted({tag for tag, count in counts.items() if count >= 3} | {(pos, "") for pos in pos_names})
        lookup = lookup_for_training(self.vocab)
        self.cfg = {
            "tags": [list(tag) for tag in tags],
            "deps": deps,
            "lemmas": learn_lemmas(parses),
            "vectors": lookup.fingerprint,
        }
        return {
            "vector_width": lookup.width,
            "pos_of_tag": [pos_names.index(pos) for pos, _ in tags],
            "rules": len(self.cfg["lemmas"]["rules"]),
            "deps": len(deps),
        }

    def training_batches(self, examples: Sequence[Example]) -> Iterator[tuple]:
        tag_ids = {(pos, morph): index for index, (pos, morph) in enumerate(self.cfg["tags"])}
        dep_ids = {dep: index for index, dep in enumerate(self.cfg["deps"])}
        sentences, conventions, rows = [], [], []
        for example in examples:
            parse = read_parse(example.reference)
            for start, end in parse.words.sentences():
                if end - start > 1 and parse.words.norms[end - 1] == "." and random.random() < _SHARE_WITHOUT_STOP:
                    end -= 1
                sentences.append((parse, start, end))
                conventions.append(conventions_of(example.reference))
                for word in range(start, end):
                    head, dep = parse.heads[word], parse.deps[word]
                    rule = self.lemmatiser.rule_id(parse.words.norms[word], parse.lemmas[word])
                    rows.append(
                        (
                            tag_ids.get((parse.pos[word], parse.morphs[word]), UNKNOWN),
                            UNKNOWN if rule is None else rule,
                            head - start if dep and start <= head < end else UNKNOWN,
                            dep_ids.get(dep, UNKNOWN),
                        )
                    )
        if rows:
            targets = SyntaxTargets(*np.array(rows).T.copy())
            if self.reads_tags:
                targets.tags[:] = targets.rules[:] = UNKNOWN
            yield self._batch(sentences, conventions), targets

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        examples = list(examples)
        scores = Scorer.score_deps(examples, "dep", getter=_main_relation)
        del scores["dep_las_per_type"]
        for attribute in ("pos", "morph", "lemma"):
            scores |= Scorer.score_token_attr(examples, attribute, getter=_as_text)
        return scores


def _main_relation(token: Any, attribute: str) -> str:
    return token.dep_.split(":")[0]


def _as_text(token: Any, attribute: str) -> str:
    return str(token.morph) or "_" if attribute == "morph" else getattr(token, f"{attribute}_")


def _tag_facts(pos: str, morph: str) -> list[str]:
    features = dict(feature.split("=") for feature in morph.split("|") if feature)
    groups = [(), ("Gender", "Number"), ("Definite", "PronType", "Case"), ("VerbForm", "Voice")]
    return [" ".join([pos, *(f"{name}={features.get(name)}" for name in group)]) for group in groups]
