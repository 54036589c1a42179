"""A text as surface tokens in normal form, with the way back to the text as typed."""

from collections.abc import Mapping, Sequence

from ..parse import Words
from .normal import normalise_with_offsets
from .sentences import find_sentence_starts
from .tokens import token_spans


class Surface:
    def __init__(self, text: str, *, one_sentence: bool = False) -> None:
        self.text = text
        self.normal, self.offsets = normalise_with_offsets(text)
        spans = token_spans(self.normal)
        starts, ends = [start for start, _ in spans], [end for _, end in spans]
        norms = [self.normal[start:end] for start, end in spans]
        opens = find_sentence_starts(self.normal, starts, ends, norms, at_stops=not one_sentence)
        self.tokens = Words(self.normal, starts, ends, norms, opens)

    def words(self, cuts: Mapping[int, Sequence[int]]) -> Words:
        """The pieces in the text as typed, given the offsets at which to cut some of the tokens."""
        normal, offsets = self.normal, self.offsets
        if not cuts and normal == self.text:
            return self.tokens
        words = Words(self.text, [], [], [], [])
        opens = set(self.tokens.sentence_starts)
        pending = ""
        for token, (first, last) in enumerate(zip(self.tokens.starts, self.tokens.ends, strict=True)):
            if token in opens:
                words.sentence_starts.append(len(words))
            start = first
            for cut in (*cuts.get(token, ()), last - first):
                end = first + cut
                pending += normal[start:end]
                # One typed character, such as a ligature, cannot be cut in two.
                if offsets[end] > offsets[start]:
                    words.starts.append(offsets[start])
                    words.ends.append(offsets[end])
                    words.norms.append(pending)
                    pending = ""
                start = end
        return words
