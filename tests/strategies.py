"""Hypothesis strategies for trees and text."""

from hypothesis import strategies as st

from spacy_hepara.trees.tree import TreeBuilder

TYPED = "אבגהוילמםנשת  \n\t.,:?\"'״׳”’־-–0159%aZ\u05b8\u05bc\u05c1\u200f\u202b\u00a0\ufb2a\ufb4f\u05f0…é😀"
typed_text = st.text(st.sampled_from(TYPED) | st.characters(exclude_categories=["Cs"]), max_size=40)

WORDS = [
    "השר",
    "הממשלה",
    "לא",
    "אישרה",
    "דחה",
    "את",
    "התקציב",
    "בירושלים",
    "מחיפה",
    "לאשדוד",
    "12",
    "שלושה",
    "ילדים",
    "וביתו",
    "של",
    'צה"ל',
    ":",
    ",",
    "?",
    "AI",
]
sentences = st.lists(st.sampled_from(WORDS), max_size=9).map(lambda words: " ".join(["היום", *words]))


@st.composite
def binary_trees(draw, most_leaves):
    leaves = draw(st.integers(1, most_leaves))
    builder, nodes = TreeBuilder(leaves), list(range(leaves))
    while len(nodes) > 1:
        at = draw(st.integers(0, len(nodes) - 2))
        nodes[at : at + 2] = [builder.join(*nodes[at : at + 2])]
    return builder.finish(nodes, [(leaf, leaf + 1) for leaf in range(leaves)])


@st.composite
def head_lists(draw, most_words=12):
    """Any dependency tree, projective or not. The root is its own head."""
    order = draw(st.permutations(range(draw(st.integers(1, most_words)))))
    heads = {word: draw(st.sampled_from(order[:place])) if place else word for place, word in enumerate(order)}
    return [heads[word] for word in range(len(order))]
