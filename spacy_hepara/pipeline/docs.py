"""Between spaCy's Docs and our plain `Words` and `Parse`."""

from typing import Any

import numpy as np
from spacy.attrs import DEP, HEAD, IDX, LEMMA, MORPH, NORM, ORTH, POS, SENT_START, SPACY, TAG
from spacy.parts_of_speech import IDS as POS_IDS
from spacy.tokens import Doc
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
    return np.array([value & 0xFFFFFFFFFFFFFFFF for row in rows for value in row], np.uint64).reshape(len(rows), -1)


def _rows(doc: Doc, *attributes: int) -> list[list[int]]:
    """Reading arrays is several times faster than making a Token for each word."""
    return doc.to_array(list(attributes)).tolist()


def text_of(doc: Doc) -> str:
    strings = doc.vocab.strings
    return "".join([strings[orth] + " " * space for orth, space in _rows(doc, ORTH, SPACY)])


def read_words(doc: Doc) -> tuple[Words, list[int]]:
    """The words of any Doc, and the index of the token that each of them is."""
    strings = doc.vocab.strings
    places, starts, ends, pieces = [], [], [], []
    norms: list[str] = []
    opens: list[int] = []
    opened, marked = True, False
    for place, (orth, space, start, flag) in enumerate(_rows(doc, ORTH, SPACY, IDX, SENT_START)):
        opened = opened or flag == 1
        marked = marked or bool(flag and place)
        form = strings[orth]
        pieces.append(form + " " * space)
        if norm := normalise(form).strip():
            # Prefixes and suffixes make a sentence longer than its count of surface tokens.
            if opened or len(norms) - opens[-1] >= 4 * MAX_SENTENCE_TOKENS:
                opens.append(len(norms))
            opened = False
            places.append(place)
            starts.append(start)
            ends.append(start + len(form))
            norms.append(norm)
    text = "".join(pieces)
    return Words(
        text, starts, ends, norms, opens if marked else find_sentence_starts(text, starts, ends, norms)
    ), places


def read_parse(doc: Doc) -> Parse:
    """The annotation of a Doc. A word whose head is white space is a root."""
    words, places = read_words(doc)
    strings, rows = doc.vocab.strings, _rows(doc, POS, MORPH, LEMMA, DEP)
    pos, morphs, lemmas, deps = ([strings[rows[place][column]] for place in places] for column in range(4))
    offsets = doc.to_array(HEAD).view(np.int64).tolist()
    word_at = {place: word for word, place in enumerate(places)}
    heads = [word_at.get(place + offsets[place], word) for word, place in enumerate(places)]
    return Parse(words, pos, ["" if morph == "_" else morph for morph in morphs], lemmas, heads, deps)


def write_parse(doc: Doc, places: list[int], parse: Parse) -> None:
    """Annotate the tokens at `places`, the Doc's words. White space hangs on the word before it."""
    if not len(doc):
        return
    add, add_morph = doc.vocab.strings.add, doc.vocab.morphology.add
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
