"""Limits on input, checked before any work is done."""

from .errors import TextError

MAX_TEXT_CHARACTERS = 20_000
MAX_LINE_CHARACTERS = 1_000_000
MAX_REQUEST_BYTES = 2_000_000
MAX_PAIRS_IN_A_REQUEST = 1_000


def check_text(text: str) -> TextError | None:
    return check_length(len(text))


def check_length(characters: int) -> TextError | None:
    if characters > MAX_TEXT_CHARACTERS:
        return TextError(f"{characters:,} characters is past the limit of {MAX_TEXT_CHARACTERS:,}. Split it up.")
    return None
