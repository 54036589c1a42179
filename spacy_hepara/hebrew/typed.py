"""Which differences between two texts are only a matter of typing."""

import re
import unicodedata
from functools import lru_cache

from ..lexicon import TypedWord
from .normal import POINTS, Translation, normalise
from .pointed import full_spelling
from .surface import Surface

_NOT_SKELETON = re.compile(r"[\W_וי0]")
# A comma, a colon or a question mark can change the sense. These cannot.
_IDLE_MARK = re.compile(r"[-.\"'!]+")
_NUMBER = re.compile(r"-?\d[\d.,:/]*")
_CODE = re.compile(r"[A-Za-z]+\d[A-Za-z\d]*")
_LETTER_NUMERAL = re.compile(r"[א-ת]'|ה?'?תש[א-ת]?\"[א-ת]")
_SIGN_AFTER = re.compile(r"-(?![\w-])")
_SKELETONS = Translation(lambda character: _NOT_SKELETON.sub("", unicodedata.normalize("NFD", normalise(character))))


def skeleton(text: str) -> str:
    return text.translate(_SKELETONS)


@lru_cache(maxsize=20_000)
def spelling(word: str) -> str:
    return full_spelling(word) if POINTS.search(unicodedata.normalize("NFD", word)) else normalise(word)


def typed_words(text: str) -> list[TypedWord]:
    words = Surface(text).words({})
    typed = []
    for start, end, norm in zip(words.starts, words.ends, words.norms, strict=True):
        if _IDLE_MARK.fullmatch(norm):
            continue
        form = text[start:end]
        # Typed right to left, a minus lands after its number.
        minus = "-" * bool(norm.isascii() and norm[-1].isalnum() and _SIGN_AFTER.match(normalise(text[end : end + 2])))
        if _NUMBER.fullmatch(norm):
            before = normalise(text[max(start - 2, 0) : start]).rjust(2)
            sign = "-" if minus or norm[0] == "-" or before == "--" else ""
            key = sign + _plain_number(("0." if before == " ." else "") + norm.lstrip("-"))
            typed.append(TypedWord(start, end, key, key, is_label=True))
        elif minus or _CODE.fullmatch(form):
            key = (form if _CODE.fullmatch(form) else norm) + minus
            typed.append(TypedWord(start, end, key, key, is_label=True))
        else:
            letters = unicodedata.normalize("NFC", norm).removesuffix("'") or norm
            pointed = POINTS.search(unicodedata.normalize("NFD", form))
            full = full_spelling(form).removesuffix("'") if pointed else None
            typed.append(TypedWord(start, end, letters, full, is_label=bool(_LETTER_NUMERAL.fullmatch(norm))))
    return typed


def _plain_number(number: str) -> str:
    """One form for 12,000 and 12000, for 08:00 and 8:00, and for 1.5.2026 and 01/05/2026."""
    if re.fullmatch(r"\d{1,3}(,\d{3})+(\.\d+)?", number):
        number = number.replace(",", "")
    if ":" in number or "/" in number or number.count(".") > 1:
        return re.sub(r"(?<!\d)0+(?=\d)", "", number.replace(".", "/"))
    # 3.50 is 3.5, but 3.10 may be a date and 3.500 a number of thousands.
    return re.sub(r"(\.[2-9])0$|\.00?$", r"\1", number)
