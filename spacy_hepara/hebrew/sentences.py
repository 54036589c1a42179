"""Sentence boundaries."""

from collections.abc import Sequence

from .normal import is_hebrew

# Parsing takes cubic time, so text without full stops is cut into stretches of this many tokens.
MAX_SENTENCE_TOKENS = 120

_STOPS = frozenset(".?!")
_CLOSERS = frozenset("\"')]")
_PAUSES = frozenset(",;:")


def find_sentence_starts(
    text: str, starts: Sequence[int], ends: Sequence[int], norms: Sequence[str], *, at_stops: bool = True
) -> list[int]:
    """Indexes of the tokens that open a sentence: after a stop and a space, or after an empty line."""
    found = [0] if norms else []
    stopped, last_pause = False, 0
    for index in range(1, len(norms)):
        previous = norms[index - 1]
        if previous in _STOPS:
            stopped = at_stops and not _closes_initial(norms, index - 1, found[-1])
        elif previous not in _CLOSERS:
            stopped = False
        if previous in _PAUSES:
            last_pause = index
        gap = starts[index] - ends[index - 1]
        if (stopped and gap and norms[index] not in _STOPS and norms[index] not in _PAUSES) or (
            gap > 1 and text.count("\n", ends[index - 1], starts[index]) > 1
        ):
            found.append(index)
            stopped = False
        elif index - found[-1] >= MAX_SENTENCE_TOKENS:
            found.append(last_pause if last_pause > found[-1] else index)
    return found


def _closes_initial(norms: Sequence[str], index: int, sentence_start: int) -> bool:
    """Whether this stop is the dot of an initial (ש. עגנון) or of a list item's number."""
    if norms[index] != "." or index == 0:
        return False
    word = norms[index - 1]
    return (len(word) == 1 and is_hebrew(word)) or (word.isdigit() and index - 1 == sentence_start)
