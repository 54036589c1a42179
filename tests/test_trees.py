import math
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from strategies import head_lists, typed_text

from spacy_hepara.errors import FileError
from spacy_hepara.trees.binarise import binarise_dependencies, binarise_phrases
from spacy_hepara.trees.eisner import best_heads
from spacy_hepara.trees.penn import read_penn, write_penn
from spacy_hepara.trees.tree import TreeBuilder


def finish(builder, tops, leaves):
    return builder.finish(tops, [(leaf, leaf + 1) for leaf in range(leaves)])


def dependency_tree(heads, deps=None):
    builder = TreeBuilder(len(heads))
    return finish(
        builder, binarise_dependencies(builder, range(len(heads)), heads, deps or ["dep"] * len(heads)), len(heads)
    )


def leaves_under(tree, node):
    if node < tree.n_leaves:
        return [node]
    return [leaf for child in tree.children[node - tree.n_leaves] for leaf in leaves_under(tree, child)]


def assert_each_word_once(tree):
    assert len(tree) == 2 * tree.n_leaves - 1
    assert leaves_under(tree, len(tree) - 1) == list(range(tree.n_leaves))
    for node, (start, end) in enumerate(tree.ranges):
        assert leaves_under(tree, node) == list(range(start, end))


def phrase_of(heads, head):
    words = [head]
    for word in words:
        words += [other for other, its in enumerate(heads) if its == word != other]
    return sorted(words)


def is_projective(heads):
    phrases = [phrase_of(heads, word) for word in range(len(heads))]
    return all(phrase[-1] - phrase[0] + 1 == len(phrase) for phrase in phrases)


def lowest_node_over(tree, first, second):
    inside = [
        (end - start, node)
        for node, (start, end) in enumerate(tree.ranges)
        if start <= min(first, second) and max(first, second) < end
    ]
    return min(inside)[1]


@given(head_lists())
def test_any_parse_gives_each_word_once_and_in_order(heads):
    assert_each_word_once(dependency_tree(heads))


@given(head_lists(7).filter(is_projective))
def test_each_head_relation_has_a_node_of_its_own_over_the_whole_dependent(heads):
    tree = dependency_tree(heads)
    joins = {word: lowest_node_over(tree, word, head) for word, head in enumerate(heads) if head != word}
    assert sorted(joins.values()) == list(range(len(heads), len(tree)))
    for word, node in joins.items():
        assert phrase_of(heads, word) in [leaves_under(tree, child) for child in tree.children[node - len(heads)]]


@given(head_lists(7).filter(is_projective))
def test_what_is_high_in_the_parse_stays_high(heads):
    tree = dependency_tree(heads)
    for word, head in enumerate(heads):
        if head != word and heads[head] != head:
            lower, higher = lowest_node_over(tree, word, head), lowest_node_over(tree, head, heads[head])
            assert set(leaves_under(tree, lower)) < set(leaves_under(tree, higher))


def test_the_object_joins_the_verb_before_the_subject_does():
    assert dependency_tree([1, 1, 3, 1], ["nsubj", "ROOT", "case", "obj"]).brackets("svao") == "(s (v (a o)))"


def test_a_stranded_dependent_passes_to_the_next_head_up():
    assert dependency_tree([1, 1, 0]).brackets("svr") == "(s (v r))"


@given(st.integers(1, 40))
def test_a_flat_phrase_becomes_a_hierarchy_of_logarithmic_depth(leaves):
    builder = TreeBuilder(leaves)
    tree = finish(builder, binarise_phrases(builder, range(leaves), [(0, leaves)]), leaves)
    assert_each_word_once(tree)
    depth = max(sum(start <= leaf < end for start, end in tree.ranges) - 1 for leaf in range(leaves))
    assert depth == math.ceil(math.log2(leaves))


def test_phrases_stay_whole():
    builder = TreeBuilder(5)
    tops = binarise_phrases(builder, range(5), [(0, 5), (1, 4), (1, 4), (2, 4), (4, 5)])
    assert finish(builder, tops, 5).brackets("abcde") == "((a (b (c d))) e)"


@pytest.mark.parametrize("kind", ["dependency", "constituency", "balanced"])
@given(text=typed_text)
def test_a_texts_tree_holds_each_word_once(nlp, kind, text):
    encoder = nlp.get_pipe("hepara_encoder")
    encoder.trees = kind
    try:
        doc = nlp(text)
    finally:
        encoder.trees = "dependency"
    spans = [tuple(span) for span in doc._.tree.spans.tolist()]
    assert spans == sorted(set(spans))
    assert {(token.idx, token.idx + len(token)) for token in doc if token.norm_.isalnum()} <= set(spans)
    assert len(doc._.node_vectors) == len(doc._.tree)
    if spans:
        assert_each_word_once(doc._.tree)


@given(st.integers(1, 4), st.integers(0, 1000))
def test_eisner_finds_the_best_projective_tree(words, seed):
    scores = np.random.default_rng(seed).normal(size=(1, words, words)).astype(np.float32)

    def is_tree(heads):
        roots = [word for word, head in enumerate(heads) if word == head]
        return len(roots) == 1 and len(phrase_of(heads, roots[0])) == words and is_projective(heads)

    trees = filter(is_tree, product(range(words), repeat=words))
    best = max(trees, key=lambda heads: scores[0, range(words), heads].sum())
    assert tuple(best_heads(scores, np.array([words]))[0]) == best


def test_penn_brackets_survive_reading_and_writing():
    text = "(TOP (S (NP (NNPP (NNP דן))) (PRN (yyLRB -LRB-) (VB רץ) (yyRRB -RRB-))))"
    (tree,) = read_penn(text.replace(" (PRN", "\n  (PRN"))
    assert tree.words == ["דן", "(", "רץ", ")"]
    assert write_penn(tree) == text


@pytest.mark.parametrize("text", ["(S (NN א)", "(S (NN א)))", "א"])
def test_broken_brackets_are_refused(text):
    with pytest.raises(FileError):
        list(read_penn(text))
