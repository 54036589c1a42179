"""Parses as CoNLL-U, with a multiword token for each word that was split."""

import unicodedata
from collections.abc import Iterator

from ..hebrew.normal import is_hebrew
from ..parse import Parse
from .terminal import printable


def conllu_sentences(parse: Parse, first_id: int) -> Iterator[str]:
    """Each ends with its empty line."""
    words = parse.words
    for number, (start, end) in enumerate(words.sentences(), start=first_id):
        tokens: list[list[int]] = []
        for word in range(start, end):
            if (
                word > start
                and _glued(parse, word - 1)
                and is_hebrew(words.norms[word - 1])
                and words.norms[word][0].isalnum()
            ):
                tokens[-1].append(word)
            else:
                tokens.append([word])
        lines, text = [], ""
        for token in tokens:
            form = "".join(words.form(word) for word in token)
            glued = token[-1] + 1 < end and _glued(parse, token[-1])
            misc = "SpaceAfter=No" if glued else "_"
            text += form + ("" if glued else " ")
            if len(token) > 1:
                lines.append([f"{token[0] - start + 1}-{token[-1] - start + 1}", form, *"_" * 7, misc])
            for word in token:
                lines.append(
                    [*map(str, word_fields(parse, word, start).values()), "_", misc if len(token) == 1 else "_"]
                )
        rows = [f"# sent_id = {number}", f"# text = {printable(text).strip()}"]
        rows += ["\t".join(printable(cell).strip() or "_" for cell in cells) for cells in lines]
        yield unicodedata.normalize("NFC", "\n".join(rows)) + "\n"


def _glued(parse: Parse, word: int) -> bool:
    return parse.words.ends[word] == parse.words.starts[word + 1]


def word_fields(parse: Parse, word: int, start: int) -> dict[str, int | str]:
    """The first eight columns of a word in the sentence that begins at `start`."""
    is_root = parse.heads[word] == word
    return {
        "id": word - start + 1,
        "form": parse.words.form(word),
        "lemma": parse.lemmas[word],
        "upos": parse.pos[word],
        "xpos": parse.pos[word],
        "feats": "|".join(sorted(filter(None, parse.morphs[word].split("|")), key=str.lower)),
        "head": 0 if is_root else parse.heads[word] - start + 1,
        "deprel": "root" if is_root else parse.deps[word],
    }
