"""Between spaCy's Docs and our plain `Words` and `Parse`."""

from typing import Any

import numpy as np
from spacy.attrs import DEP, HEAD, LEMMA, MORPH, NORM, POS, SENT_START, TAG
from spacy.parts_of_speech import IDS as POS_IDS
from spacy.tokens import Doc, Span, Token
from spacy.vocab import Vocab

from ..hebrew.normal import normalise
from ..hebrew.sentences import MAX_SENTENCE_TOKENS, find_sentence_starts
from ..parse import Parse, Words

CONVENTIONS_KEY = "treebank"


def conventions_of(doc: Doc) -> int:
    """Which of the training treebanks a Doc is from, counted from 0."""
    return int(doc.cats.get(CONVENTIONS_KEY, 0))


def make_doc(vocab: Vocab, words: Words) -> Doc:
    """A Doc with the very same text. What is more than one space between words becomes a token."""
    text = words.text
    forms, spaces, rows = [], [], []
    done = 0
    opens = set(words.sentence_starts[1:])
    for index, (start, end, norm) in enumerate(zip(words.starts, words.ends, words.norms, strict=True)):
        if start > done:
            forms.append(text[done:start])
            spaces.append(False)
            rows.append((0, -1))
        forms.append(text[start:end])
        spaces.append(text[end : end + 1] == " ")
        rows.append((vocab.strings.add(norm), 1 if index in opens else -1))
        done = end + spaces[-1]
    if done < len(text):
        forms.append(text[done:])
        spaces.append(False)
        rows.append((0, -1))
    doc = Doc(vocab, words=forms, spaces=spaces)
    if rows:
        rows[0] = (rows[0][0], 1)
        doc.from_array([NORM, SENT_START], _attribute_array(rows))
    return doc


def parsed_doc(vocab: Vocab, parse: Parse) -> Doc:
    doc = make_doc(vocab, parse.words)
    write_parse(doc, read_words(doc)[1], parse)
    return doc


def _attribute_array(rows: list) -> Any:
    """spaCy wants hashes and negative offsets side by side as unsigned integers."""
    return np.array([[value & 0xFFFFFFFFFFFFFFFF for value in row] for row in rows], np.uint64)


def read_words(doc: Doc | Span) -> tuple[Words, list[Token]]:
    """The words of any Doc or Span, and the token that each of them is."""
    tokens, starts, ends = [], [], []
    norms: list[str] = []
    opens: list[int] = []
    offset = doc[0].idx if len(doc) else 0
    opened = True
    marked = False
    for token in doc:
        flag = token.is_sent_start
        opened = opened or bool(flag)
        marked = marked or (flag is not None and token.i > 0)
        form = token.text
        norm = normalise(form).strip()
        if norm:
            # Prefixes and suffixes make a sentence longer than its count of surface tokens.
            if opened or len(norms) - opens[-1] >= 4 * MAX_SENTENCE_TOKENS:
                opens.append(len(norms))
            opened = False
            tokens.append(token)
            starts.append(token.idx - offset)
            ends.append(starts[-1] + len(form))
            norms.append(norm)
    text = doc.text
    if not marked:
        opens = find_sentence_starts(text, starts, ends, norms)
    return Words(text, starts, ends, norms, opens), tokens


def read_parse(doc: Doc | Span) -> Parse:
    """The annotation of a Doc or Span. A word whose head lies outside it is a root."""
    words, tokens = read_words(doc)
    places = {token.i: index for index, token in enumerate(tokens)}
    return Parse(
        words,
        pos=[token.pos_ for token in tokens],
        morphs=[str(token.morph) for token in tokens],
        lemmas=[token.lemma_ for token in tokens],
        heads=[places.get(token.head.i, index) for index, token in enumerate(tokens)],
        deps=[token.dep_ for token in tokens],
    )


def write_parse(doc: Doc, tokens: list[Token], parse: Parse) -> None:
    """Annotate `tokens`, the Doc's words. White space hangs on the word before it."""
    if not len(doc):
        return
    add, add_morph = doc.vocab.strings.add, doc.vocab.morphology.add
    places = [token.i for token in tokens]
    words = {place: index for index, place in enumerate(places)}
    host = places[0] if places else 0
    rows = []
    for place in range(len(doc)):
        if (word := words.get(place)) is None:
            pos, morph, lemma, head = "SPACE", "", doc[place].text, host
            dep = "ROOT" if head == place else "dep"
        else:
            pos, morph, lemma, dep = parse.pos[word], parse.morphs[word], parse.lemmas[word], parse.deps[word]
            head, host = places[parse.heads[word]], place
        rows.append((POS_IDS[pos], add(pos), add_morph(morph), add(lemma), head - place, add(dep)))
    doc.from_array([POS, TAG, MORPH, LEMMA, HEAD, DEP], _attribute_array(rows))
