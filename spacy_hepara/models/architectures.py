"""Registered architectures. Every `Language()` imports this module, so torch loads only on use."""

from importlib import import_module

from spacy.util import registry
from thinc.api import Model


def _wrap(file: str, name: str, **settings: float) -> Model:
    from .wrapper import wrap

    return wrap(getattr(import_module(f"{__package__}.{file}"), name), **settings)


@registry.architectures("spacy_hepara.Segmenter.v1")
def build_segmenter(rows: int = 32768, width: int = 48, hidden: int = 96) -> Model:
    return _wrap("segmenter", "SplitRanker", rows=rows, width=width, hidden=hidden)


@registry.architectures("spacy_hepara.Syntax.v1")
def build_syntax(rows: int = 16384, embed: int = 64, width: int = 160, depth: int = 2, arc: int = 96) -> Model:
    return _wrap("syntax", "TaggerParser", rows=rows, embed=embed, width=width, depth=depth, arc=arc)


@registry.architectures("spacy_hepara.ChartParser.v1")
def build_chart_parser(rows: int = 8192, embed: int = 48, width: int = 112, depth: int = 2) -> Model:
    return _wrap("chart", "ChartParser", rows=rows, embed=embed, width=width, depth=depth)


@registry.architectures("spacy_hepara.RecursiveAutoencoder.v1")
def build_autoencoder() -> Model:
    return _wrap("autoencoder", "RecursiveAutoencoder", unfolding=False)


@registry.architectures("spacy_hepara.UnfoldingAutoencoder.v1")
def build_unfolding_autoencoder() -> Model:
    return _wrap("autoencoder", "RecursiveAutoencoder", unfolding=True)


@registry.architectures("spacy_hepara.MatchJudge.v1")
def build_judge(width: int = 64, members: int = 1) -> Model:
    return _wrap("judge", "MatchJudge", width=width, members=members)


@registry.architectures("spacy_hepara.MatchJudge.v2")
def build_tree_judge(width: int = 64, members: int = 1, temperature: float = 1.3) -> Model:
    return _wrap("judge", "MatchJudge", width=width, members=members, reads_trees=True, temperature=temperature)


@registry.architectures("spacy_hepara.ThesisThreshold.v1")
def build_thesis_threshold() -> Model:
    return _wrap("baselines", "ThesisThreshold")


@registry.architectures("spacy_hepara.DynamicPooling.v1")
def build_dynamic_pooling(grid: int = 15) -> Model:
    return _wrap("baselines", "DynamicPooling", grid=grid)
