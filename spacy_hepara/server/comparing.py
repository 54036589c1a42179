"""The page to try pairs on, and the JSON API."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

from fastapi import APIRouter
from fastapi.responses import HTMLResponse
from pydantic import BaseModel, Field

from ..comparison import Comparison, Kind, Label, Relation
from ..errors import TextError
from ..limits import MAX_PAIRS_IN_A_REQUEST
from ..pipeline.paraphrase import Paraphrase
from ..render.html import comparison_html
from .app import render_page


class Pair(BaseModel):
    a: str
    b: str


class Batch(BaseModel):
    pairs: list[Pair] = Field(max_length=MAX_PAIRS_IN_A_REQUEST)


class MatchItem(BaseModel):
    kind: Kind
    a: list[tuple[int, int]]
    b: list[tuple[int, int]]
    cost: float


class Result(BaseModel):
    a: str
    b: str
    label: Label
    relation: Relation
    score: float
    similarity: float
    match: list[MatchItem]
    exact: bool


class Failure(BaseModel):
    error: str


def comparing_routes(judge: Paraphrase) -> APIRouter:
    routes = APIRouter()
    # One thread owns the pipeline. It takes all the single pairs that are waiting as one batch.
    worker = ThreadPoolExecutor(1)
    waiting: list[tuple[Pair, asyncio.Future]] = []
    turn = asyncio.Lock()
    worker.submit(judge.compare, "השרת מוכן", "מוכן השרת").result()

    async def compare_all(pairs: list[Pair]) -> list[Comparison | TextError]:
        return await asyncio.wrap_future(worker.submit(list, judge.try_many((pair.a, pair.b) for pair in pairs)))

    async def compare_one(pair: Pair) -> Comparison:
        answer = asyncio.get_running_loop().create_future()
        waiting.append((pair, answer))
        async with turn:
            if not answer.done():
                taken = waiting[:]
                waiting.clear()
                try:
                    results = await compare_all([pair for pair, _ in taken])
                    for (_, future), result in zip(taken, results, strict=True):
                        future.set_result(result)
                except Exception as error:
                    for _, future in taken:
                        future.set_exception(error)
        if isinstance(answer.result(), TextError):
            raise answer.result()
        return answer.result()

    @routes.get("/", include_in_schema=False)
    def page() -> HTMLResponse:
        return render_page("try.html", title="Compare two Hebrew texts")

    @routes.post("/view", include_in_schema=False)
    async def view(pair: Pair) -> HTMLResponse:
        return HTMLResponse(comparison_html(await compare_one(pair)))

    @routes.post("/api/compare", response_model=Result)
    async def compare(pair: Pair) -> dict:
        """Compare two texts."""
        return (await compare_one(pair)).to_dict()

    @routes.post("/api/compare/batch", response_model=list[Result | Failure])
    async def compare_batch(batch: Batch) -> list[dict]:
        """Compare many pairs. One that cannot be compared gets an error in its place."""
        results = await compare_all(batch.pairs)
        return [{"error": str(result)} if isinstance(result, TextError) else result.to_dict() for result in results]

    return routes
