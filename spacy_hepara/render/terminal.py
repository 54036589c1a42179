"""Plain text for a terminal.

Each piece of Hebrew follows a Latin label, which keeps the pieces of a line in order wherever text is reordered
right to left. Nothing depends on colour or on columns lining up.
"""

import re

from ..comparison import Comparison
from .phrases import joined_links

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]+")
_MARKS = {"match": "=", "conflict": "!", "extra": "+"}


def printable(text: str) -> str:
    """Users' text may not move the cursor or turn the rest of a line around."""
    return _CONTROLS.sub(" ", text)


def headline(result: Comparison) -> str:
    return f"{result.label} ({result.relation})  score {result.score:.2f}  similarity {result.similarity:.2f}"


def describe_match(result: Comparison) -> list[str]:
    lines = []
    for link in joined_links(result):
        sides = [f"{name}: {printable(text)}" for name, text in zip("AB", result.phrases(link), strict=True) if text]
        lines.append(f"  {_MARKS[link.kind]} {link.kind:<8}  {'   '.join(sides)}")
    return lines


def describe(result: Comparison) -> str:
    texts = [f"A: {printable(result.a)}", f"B: {printable(result.b)}"]
    return "\n".join([headline(result), *texts, *describe_match(result)])
