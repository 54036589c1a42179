"""The bundled pipeline's tokenizer."""

from spacy.tokens import Doc
from spacy.util import DummyTokenizer
from spacy.vocab import Vocab

from ..hebrew.surface import Surface
from .docs import make_doc


class SurfaceTokenizer(DummyTokenizer):
    """Gives surface tokens, with norms and sentence starts. It has no state to save."""

    def __init__(self, vocab: Vocab) -> None:
        self.vocab = vocab

    def __call__(self, text: str) -> Doc:
        return make_doc(self.vocab, Surface(text).words({}))
