"""Registered factories. Every `Language()` imports this module, so the components load only on use."""

from collections.abc import Callable
from typing import Any

from spacy.language import Language
from spacy.util import registry
from thinc.api import Model

from ..lexicon import Lexicon
from ..models import architectures  # noqa: F401 (registers them)


@registry.tokenizers("spacy_hepara.Tokenizer.v1")
def configure_tokenizer() -> Callable[[Language], Any]:
    return _make_tokenizer


def _make_tokenizer(nlp: Language) -> Any:
    from .tokenizer import SurfaceTokenizer

    return SurfaceTokenizer(nlp.vocab)


@Language.factory("hepara_vectors")
def make_vectors(nlp: Language, name: str) -> Any:
    from .vectors import WordVectors

    return WordVectors(nlp.vocab, name)


@Language.factory(
    "hepara_segmenter",
    default_config={"model": {"@architectures": "spacy_hepara.Segmenter.v1"}},
    assigns=["token.norm", "token.is_sent_start", "doc.sents"],
    retokenizes=True,
    default_score_weights={"token_f": 1.0},
)
def make_segmenter(nlp: Language, name: str, model: Model) -> Any:
    from .segmenter import Segmenter

    return Segmenter(nlp, model, name)


@Language.factory(
    "hepara_syntax",
    default_config={"model": {"@architectures": "spacy_hepara.Syntax.v1"}, "reads_tags": False},
    assigns=["token.pos", "token.tag", "token.morph", "token.lemma", "token.head", "token.dep"],
    default_score_weights={"pos_acc": 0.2, "morph_acc": 0.1, "lemma_acc": 0.2, "dep_uas": 0.0, "dep_las": 0.5},
)
def make_syntax(nlp: Language, name: str, model: Model, reads_tags: bool) -> Any:
    from .syntax import Syntax

    return Syntax(nlp, model, name, reads_tags=reads_tags)


@Language.factory(
    "hepara_constituency",
    default_config={"model": {"@architectures": "spacy_hepara.ChartParser.v1"}},
    assigns=["doc.spans", "doc._.penn"],
    default_score_weights={"brackets_f": 1.0},
)
def make_constituency(nlp: Language, name: str, model: Model) -> Any:
    from .constituency import Constituency

    return Constituency(nlp, model, name)


@Language.factory(
    "hepara_encoder",
    default_config={
        "model": {"@architectures": "spacy_hepara.RecursiveAutoencoder.v1"},
        "trees": "dependency",
        "lexicon": {"@misc": "spacy_hepara.HebrewLexicon.v1"},
    },
    assigns=["doc._.tree", "doc._.node_vectors"],
    default_score_weights={"reconstruction": 1.0},
)
def make_encoder(nlp: Language, name: str, model: Model, trees: str, lexicon: Lexicon) -> Any:
    from .encoder import Encoder

    return Encoder(nlp, model, name, trees=trees, lexicon=lexicon)


@Language.factory(
    "hepara_paraphrase",
    default_config={
        "model": {"@architectures": "spacy_hepara.MatchJudge.v2"},
        "node_budget": 2000,
        "constraints": True,
    },
    assigns=["doc._.compare"],
    default_score_weights={"paraphrase_acc": 0.5, "label_acc": 0.5, "relation_acc": 0.0},
)
def make_paraphrase(nlp: Language, name: str, model: Model, node_budget: int, constraints: bool) -> Any:
    from .paraphrase import Paraphrase

    return Paraphrase(nlp, model, name, node_budget=node_budget, constraints=constraints)


@registry.misc("spacy_hepara.HebrewLexicon.v1")
def make_hebrew_lexicon() -> Lexicon:
    from ..hebrew.lexicon import HebrewLexicon

    return HebrewLexicon()


@registry.misc("spacy_hepara.PlainLexicon.v1")
def make_plain_lexicon() -> Lexicon:
    return Lexicon()
