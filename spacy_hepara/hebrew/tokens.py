"""Surface tokens: words with their prefixes and suffixes still on, numbers and punctuation."""

import re

_LETTER = "[א-ת]"
_FOREIGN = r"[^\W\d_א-ת]"
_FOREIGN_TAIL = r"(?:[^\W_א-ת]|[\u0300-\u036f])"
_PREFIXES = "ו?(?:ל?כש|[שה])?[בכלמ]?ה?"

_TOKEN = re.compile(
    "|".join(
        [
            rf"(?:{_LETTER}\.){{2,}}(?:{_LETTER}(?!{_LETTER}))?",
            # Prefixes before an opening quote: ה"גל", but not the acronyms ש"ח and ל"ג.
            rf"(?={_LETTER}){_PREFIXES}(?=[\"']{_LETTER}'?{_LETTER})",
            rf"{_LETTER}+(?:(?:'\"?|\"){_LETTER}+)*'?",
            r"(?:https?://|www\.)\S*[\w/]",
            r"[a-z0-9][a-z0-9._+-]{0,63}@[a-z0-9-]+(?:\.[a-z0-9-]+)+",
            # A hyphen after a space is a minus, unless a prefix (ב -2024) or a number (2020 -2024) comes before.
            r"(?:(?<![^\s(])(?<!\d )(?<!\b[בלמכהוש] )(?<!\b[וש][בלמכה] )-)?\d+(?:[.,:/]\d+)*",
            rf"{_FOREIGN}{_FOREIGN_TAIL}*(?:['.&]{_FOREIGN_TAIL}+)*",
            r"\.{2,}|-{2,}|\S",
        ]
    )
)


def token_spans(normal: str) -> list[tuple[int, int]]:
    """Character ranges of the tokens of a text in normal form."""
    spans = [match.span() for match in _TOKEN.finditer(normal)]
    return _split_closing_quotes(normal, spans) if "'" in normal else spans


def _split_closing_quotes(normal: str, spans: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """A word keeps its last geresh (ג'ורג', פרופ') unless a single quote is waiting to be closed."""
    result = []
    quote_open = False
    for start, end in spans:
        if normal[end - 1] == "'":
            if end - start == 1:
                quote_open = not quote_open and normal[end : end + 1].isalnum()
            elif quote_open:
                result.append((start, end - 1))
                start, quote_open = end - 1, False
        result.append((start, end))
    return result
