"""displaCy's picture of a parse, right to left."""

from spacy import displacy
from spacy.tokens import Doc, Span

_OPTIONS = {"distance": 130, "collapse_punct": False}


def dependency_svg(sentence: Doc | Span) -> str:
    """displaCy's own right-to-left mode turns the labels upside down in Chromium, so it gets a mirrored parse."""
    parsed = displacy.parse_deps(sentence, _OPTIONS)
    last = len(parsed["words"]) - 1
    arcs = [
        {
            **arc,
            "start": last - arc["end"],
            "end": last - arc["start"],
            "dir": "left" if arc["dir"] == "right" else "right",
        }
        for arc in parsed["arcs"]
    ]
    mirrored = {"words": parsed["words"][::-1], "arcs": arcs, "settings": {"lang": "he", "direction": "ltr"}}
    return displacy.render(mirrored, manual=True, options=_OPTIONS, jupyter=False)
