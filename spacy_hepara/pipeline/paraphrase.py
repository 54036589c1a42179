"""hepara_paraphrase: compares two texts by the minimal match of their trees."""

from collections import deque
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from typing import Any
from weakref import WeakSet

from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.training import Example
from spacy.util import minibatch
from thinc.api import Model, Optimizer

from ..batches import batches
from ..comparison import Comparison
from ..errors import MismatchError, ModelError, TextError, TrainingError
from ..limits import check_length
from ..matching.features import relation_table
from ..models.pairs import pair_batch
from ..scores import accuracies
from ..trees.encoding import Encoding
from .analysis import find_component
from .bundle import BUNDLED_JUDGES, private_bundle
from .comparer import Comparer
from .encoder import Encoder
from .pair_examples import TrainingPair, pair_targets, read_pairs
from .trainable import HeparaPipe

Text = str | Doc | Span

_LOADED: "WeakSet[Paraphrase]" = WeakSet()
# A Doc may outlive the user's last reference to its pipeline, so the last few in use are kept.
_RECENT: "deque[Paraphrase]" = deque(maxlen=4)


class Paraphrase(HeparaPipe):
    factory = "hepara_paraphrase"
    derived = ("_found",)

    def __init__(self, nlp: Language, model: Model, name: str, *, node_budget: int, constraints: bool) -> None:
        super().__init__(nlp, model, name)
        self.nlp = nlp
        self.node_budget = node_budget
        self.constraints = constraints
        self._training_texts: tuple[str, dict[str, Encoding]] = ("", {})
        _LOADED.add(self)

    @property
    def encoder(self) -> Encoder:
        """Found again whenever the pipeline's components have changed."""
        self.ensure_weights()
        components = [component for _, component in self.nlp.components]
        if self.__dict__.get("_found", (None,))[0] != components:
            self._found = components, find_component(self.nlp, Encoder, self.cfg["encoder"])
        return self._found[1]

    @property
    def comparer(self) -> Comparer:
        lexicon = self.encoder.lexicon
        return Comparer(self.model, self.tables, lexicon, self.node_budget, self.constraints)

    @property
    def signature(self) -> str:
        return f"{self.fingerprint} {self.encoder.trees} {self.node_budget} {self.constraints}"

    def annotate(self, docs: Sequence[Doc]) -> Sequence[Doc]:
        _keep_alive(self)
        for doc in docs:
            self.sign(doc)
        return docs

    def compare(self, a: Text, b: Text) -> Comparison:
        return next(self.compare_many([(a, b)]))

    def compare_many(self, pairs: Iterable[tuple[Text, Text]], *, batch_size: int = 1024) -> Iterator[Comparison]:
        """Lazy and in order. A pair that cannot be compared raises `TextError` when its turn comes."""
        for result in self.try_many(pairs, batch_size=batch_size):
            if isinstance(result, TextError):
                raise result
            yield result

    def try_many(
        self, pairs: Iterable[tuple[Text, Text]], *, batch_size: int = 1024
    ) -> Iterator[Comparison | TextError]:
        """Like `compare_many`, but a pair that cannot be compared gives its error, and the rest go on."""
        for batch in batches(((a, b) for a, b in pairs), batch_size, _characters):
            yield from self.encoder.spread(self._compare_batch, batch)

    def _compare_batch(self, pairs: Sequence[tuple[Text, Text]]) -> list[Comparison | TextError]:
        """Each distinct text is analysed once. A Span is read as a text of its own."""
        signatures = {None, *self.answers_for()}
        keys = [_key(text, signatures) for pair in pairs for text in pair]
        distinct = list({key: None for key in keys if not isinstance(key, TextError)})
        encodings = dict(zip(distinct, self.encoder.encode(distinct), strict=True))
        found = [key if isinstance(key, TextError) else encodings[key] for key in keys]
        return self.comparer(list(zip(found[::2], found[1::2], strict=True)))

    def answers_for(self) -> list[str]:
        """The signatures of the Docs that it compares. The bundled judge takes over those of earlier releases."""
        fingerprint, settings = self.signature.split(" ", 1)
        earlier = BUNDLED_JUDGES[:-1] if fingerprint == BUNDLED_JUDGES[-1] else ()
        return [f"{name} {settings}" for name in (fingerprint, *earlier)]

    def start_fresh(self, examples: Sequence[Example], **settings: Any) -> dict[str, Any]:
        if not read_pairs(examples[:100]):
            raise TrainingError(
                f"{self.name} learns from labelled pairs. Read them with spacy_hepara.Pairs.v1, or freeze it."
            )
        encoder = find_component(self.nlp, Encoder)
        self.cfg = {"encoder": encoder.fingerprint}
        self.tables = relation_table(encoder.lexicon)
        return {"vector_width": encoder.lookup.width}

    def initialize(self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None) -> None:
        super().initialize(get_examples)
        if self.cfg:
            # Found now, since its fingerprint changes if it learns along with this component.
            _ = self.encoder

    def _encode_for_training(self, texts: Sequence[str]) -> list[Encoding]:
        """Each text comes back every epoch, and is encoded again only if the encoder has changed."""
        if self._training_texts[0] != self.encoder.fingerprint:
            self._training_texts = self.encoder.fingerprint, {}
        known = self._training_texts[1]
        for missing in minibatch(dict.fromkeys(text for text in texts if text not in known), size=1024):
            known.update(zip(missing, self.encoder.encode(missing), strict=True))
        return [known[text] for text in texts]

    def _labelled_encodings(self, examples: Iterable[Example]) -> list[tuple[Encoding, Encoding, TrainingPair]]:
        pairs = read_pairs(examples)
        encodings = self._encode_for_training([text for pair in pairs for text in (pair.a, pair.b)])
        found = zip(encodings[::2], encodings[1::2], pairs, strict=True)
        return [(a, b, pair) for a, b, pair in found if len(a.leaves) and len(b.leaves)]

    def training_batches(self, examples: Sequence[Example]) -> Iterator[tuple]:
        pairs = [pair for pair in self._labelled_encodings(examples) if not self.comparer.plan(pair[0], pair[1])]
        if pairs:
            passages = [(a.whole(), b.whole()) for a, b, _ in pairs]
            yield pair_batch(passages, self.tables, self.node_budget), pair_targets(pairs)

    def finish_update(self, sgd: Optimizer) -> None:
        super().finish_update(sgd)
        self.cfg["encoder"] = self.encoder.fingerprint  # the encoder may be learning too

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        pairs = self._labelled_encodings(examples)
        results = zip(self.comparer([(a, b) for a, b, _ in pairs]), pairs, strict=True)
        judged = [(result, pair.allowed) for result, (_, _, pair) in results if isinstance(result, Comparison)]
        return accuracies(*zip(*judged, strict=True)) if judged else {}

    def sign(self, doc: Doc) -> None:
        doc.user_data[self.factory] = self.signature


def _key(text: Text, signatures: Container[str | None]) -> str | Doc | TextError:
    if not isinstance(text, Text):
        return TextError(f"A text must be a str, a Doc or a Span, not {type(text).__name__}.")
    if not isinstance(text, str) and _signature_on(text) not in signatures:
        raise MismatchError("This Doc was made by a pipeline with other weights or settings. Make both with one.")
    if isinstance(text, Doc):
        # Its text is slow to get, and its last token tells its length.
        return check_length((last := text[-1]).idx + len(last.text_with_ws) if len(text) else 0) or text
    return check_length(len(str(text))) or str(text)


def _characters(pair: tuple[Text, Text]) -> int:
    """A Doc's length counts tokens, of about four characters each."""
    return sum(len(text) * (1 if isinstance(text, str) else 4) for text in pair if isinstance(text, Text))


def _signature_on(text: Doc | Span) -> str | None:
    return (text.doc if isinstance(text, Span) else text).user_data.get(Paraphrase.factory)


def _keep_alive(judge: Paraphrase) -> Paraphrase:
    if all(other.signature != judge.signature for other in _RECENT):
        _RECENT.append(judge)
    return judge


def judge_of(text: Doc | Span) -> Paraphrase:
    """`._.compare` is one function for the whole process, so each Doc names the component that answers for it."""
    signature = _signature_on(text)
    if signature is None:
        # Doc.from_docs, Span.as_doc and DocBin drop user data, but the Vocab still tells the pipeline.
        if len(owners := [judge for judge in _LOADED if judge.vocab is text.vocab]) == 1:
            return owners[0]
        raise ModelError(
            "This Doc has not been through hepara_paraphrase. Add that component, "
            "or, if the Doc is from a DocBin, store it with store_user_data=True."
        )
    signer = signature.split()[0]
    for fingerprint in (signer, BUNDLED_JUDGES[-1]):
        for candidates in (_RECENT.copy, _LOADED.copy, _bundled_judge):
            for judge in candidates():
                if judge.fingerprint == fingerprint and signature in judge.answers_for():
                    return _keep_alive(judge)
    raise MismatchError("This Doc was made by a pipeline that is not loaded. Load it, or process the text again.")


def _bundled_judge() -> list[Any]:
    return [private_bundle().get_pipe(Paraphrase.factory)]
