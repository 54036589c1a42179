"""The page for labelling pairs. It never shows the model's verdict or another judge's."""

from collections.abc import Sequence

from fastapi import APIRouter, HTTPException
from fastapi.responses import HTMLResponse
from pydantic import BaseModel, Field

from ..comparison import RELATIONS, Relation
from ..corpus.labels import GUIDELINES, Judgement, LabelStore
from .app import render_page


class Label(BaseModel):
    """A label names its texts, so that a page left open from another set cannot mislabel this one."""

    judge: str = Field(min_length=1, max_length=100)
    a: str
    b: str
    relation: Relation
    a_extra: list[int] = []
    b_extra: list[int] = []


def annotation_routes(pairs: Sequence[tuple[str, str]], store: LabelStore, judge: str) -> APIRouter:
    routes = APIRouter()
    known = set(pairs)

    @routes.get("/", include_in_schema=False)
    def page() -> HTMLResponse:
        guidelines = GUIDELINES.read_text(encoding="utf-8")
        return render_page(
            "annotate.html", title="Label pairs", judge=judge, relations=RELATIONS, guidelines=guidelines
        )

    @routes.get("/api/pairs")
    def pair(judge: str, number: int | None = None) -> dict:
        """A pair, with this judge's label if there is one. By default, the first without."""
        labels = {(label.a, label.b): label for label in store.judgements(judge)} if judge else {}
        if number is None:
            number = next((index for index, texts in enumerate(pairs) if texts not in labels), len(pairs) - 1)
        number = min(max(number, 0), len(pairs) - 1)
        a, b = pairs[number]
        counts = {"number": number, "total": len(pairs), "done": len(known & labels.keys())}
        label = labels.get((a, b))
        return counts | {"a": a, "b": b, "words": [a.split(), b.split()], "label": label and label._asdict()}

    @routes.post("/api/labels")
    def save(label: Label) -> dict:
        if (label.a, label.b) not in known:
            raise HTTPException(409, "This pair is not in the set being served. Reload the page.")
        marks = ((label.a, label.a_extra), (label.b, label.b_extra))
        if any(not 0 <= word < len(text.split()) for text, words in marks for word in words):
            raise HTTPException(422, "A marked word is not in its text.")
        store.save(Judgement(**label.model_dump()))
        return {"saved": True}

    return routes
