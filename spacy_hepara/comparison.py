"""The result types."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal, get_args

if TYPE_CHECKING:
    from .trees.tree import BinaryTree

Label = Literal["paraphrase", "partial", "negative"]
Relation = Literal["same", "a_adds", "b_adds", "both_add", "conflict", "same_story", "unrelated"]
Kind = Literal["match", "conflict", "extra"]

LABELS: tuple[Label, ...] = get_args(Label)
RELATIONS: tuple[Relation, ...] = get_args(Relation)
LABEL_OF: dict[Relation, Label] = {
    "same": "paraphrase",
    "a_adds": "partial",
    "b_adds": "partial",
    "both_add": "partial",
    "conflict": "negative",
    "same_story": "negative",
    "unrelated": "negative",
}
AGREEING: tuple[Relation, ...] = ("same", "a_adds", "b_adds")
MIRROR_OF: dict[Relation, Relation] = {name: name for name in RELATIONS} | {"a_adds": "b_adds", "b_adds": "a_adds"}


@dataclass(frozen=True, slots=True)
class Link:
    """One item of a match. `a` and `b` hold `[start, end]` character offsets; one is empty for an extra."""

    kind: Kind
    a: list[list[int]]
    b: list[list[int]]
    cost: float

    def to_dict(self) -> dict[str, Any]:
        return {"kind": self.kind, "a": self.a, "b": self.b, "cost": self.cost}

    def __getitem__(self, name: str) -> Any:
        """Code written for the JSON form works on the object too."""
        return self.to_dict()[name]


@dataclass(frozen=True, slots=True)
class Comparison:
    """A verdict on two texts, and the match that it follows from."""

    a: str
    b: str
    relation: Relation
    score: float
    similarity: float
    match: list[Link]
    exact: bool
    odds: dict[Relation, float] = field(default_factory=dict, compare=False, repr=False)
    trees: "tuple[BinaryTree, BinaryTree] | None" = field(default=None, compare=False, repr=False)

    @property
    def label(self) -> Label:
        return LABEL_OF[self.relation]

    @property
    def agreement(self) -> float:
        """The probability that one of the texts says all that the other does."""
        return sum(self.odds[name] for name in AGREEING)

    def phrases(self, link: Link) -> tuple[str, str]:
        """The words of each text that a link covers."""
        return (
            " ".join(self.a[start:end] for start, end in link.a),
            " ".join(self.b[start:end] for start, end in link.b),
        )

    def mirrored(self) -> "Comparison":
        """The result for the texts the other way round."""
        match = in_reading_order([Link(link.kind, link.b, link.a, link.cost) for link in self.match])
        odds = {name: self.odds[MIRROR_OF[name]] for name in self.odds}
        trees = self.trees and (self.trees[1], self.trees[0])
        return Comparison(
            self.b, self.a, MIRROR_OF[self.relation], self.score, self.similarity, match, self.exact, odds, trees
        )

    def _repr_html_(self) -> str:
        from .render.html import notebook_html

        return notebook_html(self)

    def to_dict(self) -> dict[str, Any]:
        return {
            "a": self.a,
            "b": self.b,
            "label": self.label,
            "relation": self.relation,
            "score": self.score,
            "similarity": self.similarity,
            "match": [link.to_dict() for link in self.match],
            "exact": self.exact,
        }


def in_reading_order(links: list[Link]) -> list[Link]:
    """In the order of text A, and then what only B has."""
    return sorted(links, key=lambda link: (not link.a, link.a, link.b))
