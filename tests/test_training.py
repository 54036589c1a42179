"""Each component learns: it fits a handful of examples, and keeps what it learned when saved."""

import numpy as np
import pytest
import spacy
from spacy.tokens import Doc
from spacy.training import Example
from thinc.api import Adam, fix_random_seed

from spacy_hepara import MismatchError, TrainingError
from spacy_hepara.pipeline.constituency import write_phrases
from spacy_hepara.pipeline.pair_examples import pair_example
from spacy_hepara.training.augment import implied_pairs
from spacy_hepara.training.clusters import cluster_pairs
from spacy_hepara.training.phrase_trees import project
from spacy_hepara.training.treebanks import merge_releases, read_treebank
from spacy_hepara.trees.penn import read_penn, write_penn

CONLLU = """\
# text = הכלב ישן בביתו.
1-2	הכלב	_	_	_	_	_	_	_	_
1	ה	ה	DET	_	_	2	det	_	_
2	כלב	כלב	NOUN	_	Number=Sing	3	nsubj	_	_
3	ישן	ישן	VERB	_	_	0	root	_	_
4-6	בביתו	_	_	_	_	_	_	_	SpaceAfter=No
4	ב	ב	ADP	_	_	5	case	_	_
5	בית	בית	NOUN	_	Number=Sing	3	obl	_	_
6	ו	הוא	PRON	_	_	5	nmod:poss	_	_
7	.	.	PUNCT	_	_	3	punct	_	_

"""
PAIRS = [
    ("הכלב ישן בגינה", "בגינה נם הכלב", "same"),
    ("הכלב ישן בגינה", "הכלב ישן", "a_adds"),
    ("המחיר עלה", "המחיר ירד", "conflict"),
    ("המחיר עלה", "הכלב ישן", "unrelated"),
]


@pytest.fixture
def treebank(tmp_path):
    (tmp_path / "tiny.conllu").write_text(CONLLU * 3, encoding="utf-8")
    return tmp_path / "tiny.conllu"


def overfit(nlp, examples, tmp_path, steps=60, optimizer=None):
    fix_random_seed(0)
    nlp.initialize(lambda: examples)
    optimizer = optimizer or Adam(0.005)
    losses = [sum(nlp.update(examples, sgd=optimizer).values()) for _ in range(steps)]
    assert losses[-1] < losses[0] / 2
    nlp.to_disk(tmp_path / "trained")
    return spacy.load(tmp_path / "trained")


def fresh(*names, **config):
    nlp = spacy.blank("he")
    for name in names:
        nlp.add_pipe(f"hepara_{name}", config=config)
    return nlp


def test_the_converter_keeps_the_text_as_written(treebank):
    docs = list(read_treebank(treebank, spacy.blank("he").vocab))
    assert (docs[0].text, len(docs[0]), docs[0][4].head.text) == ("הכלב ישן בביתו.", 7, "ישן")
    assert len(merge_releases(docs)) == 1


def test_segmenter_and_syntax_learn(treebank, tmp_path):
    nlp = fresh("segmenter", "syntax", "encoder")
    docs = list(read_treebank(treebank, nlp.vocab))
    trained = overfit(nlp, [Example(nlp.make_doc(doc.text), doc) for doc in docs], tmp_path)
    said, right = (
        [(t.text, t.pos_, t.lemma_, t.head.i, t.dep_) for t in doc] for doc in (trained(docs[0].text), docs[0])
    )
    assert said == right


def test_constituency_learns(tmp_path):
    nlp = fresh("constituency")
    brackets = "(TOP (S (NP (NN כלב) (JJ שחור)) (VP (VB ישן))))"
    (tree,) = read_penn(brackets)
    doc = Doc(nlp.vocab, tree.words)
    write_phrases(doc, range(len(doc)), tree)
    assert overfit(nlp, [Example(nlp.make_doc(doc.text), doc)], tmp_path)(doc.text)._.penn == [brackets]


@pytest.mark.parametrize("architecture", ["RecursiveAutoencoder", "UnfoldingAutoencoder"])
def test_the_encoder_learns_from_raw_text(nlp, tmp_path, architecture):
    own = fresh("encoder", model={"@architectures": f"spacy_hepara.{architecture}.v1"})
    trained = overfit(own, [Example(own.make_doc(a), own.make_doc(a)) for a, _, _ in PAIRS], tmp_path)
    vectors = trained(PAIRS[0][0])._.node_vectors
    assert np.array_equal(vectors, own(PAIRS[0][0])._.node_vectors)
    assert not np.allclose(vectors, nlp(PAIRS[0][0])._.node_vectors, atol=0.01)


def test_encoder_and_judge_learn_together(tmp_path):
    nlp = fresh("encoder", "paraphrase")
    examples = [pair_example(nlp.vocab, a, b, [relation]) for a, b, relation in PAIRS]
    trained = overfit(nlp, examples, tmp_path)
    assert [trained(a)._.compare(trained(b)).relation for a, b, _ in PAIRS] == [relation for *_, relation in PAIRS]
    assert trained.evaluate(examples)["relation_acc"] == 1
    trained.remove_pipe("hepara_encoder")
    trained.to_disk(tmp_path / "incomplete")
    with pytest.raises(MismatchError, match="hepara_encoder"):
        spacy.load(tmp_path / "incomplete")("שלום")


@pytest.mark.parametrize("architecture", ["ThesisThreshold", "DynamicPooling"])
def test_the_published_judges_learn(tmp_path, architecture):
    nlp = fresh("paraphrase", model={"@architectures": f"spacy_hepara.{architecture}.v1"}, constraints=False)
    texts = [a for a, _, _ in PAIRS[1:3]]
    examples = [pair_example(nlp.vocab, a, b, ["same" if a == b else "unrelated"]) for a in texts for b in texts]
    judge = overfit(nlp, examples, tmp_path, steps=250).get_pipe("hepara_paraphrase")
    assert [judge.compare(texts[0], text).label for text in texts] == ["paraphrase", "negative"]
    assert all(link.kind == "match" for link in judge.compare(*texts).match)


@pytest.mark.parametrize("name", ["syntax", "constituency", "paraphrase"])
def test_data_without_the_annotation_is_refused(name):
    nlp = fresh(name)
    with pytest.raises(TrainingError, match="freeze"):
        nlp.initialize(lambda: [Example(nlp.make_doc("שלום"), nlp.make_doc("שלום"))])


def test_phrases_move_onto_our_segmentation():
    (tree,) = read_penn("(TOP (PP (IN ב) (NP (NP (H ה) (NN בית)) (PP (POS של) (NP (PRP הוא))))))")
    assert write_penn(project(tree, ["ב", "בית", "ו"])) == "(TOP (PP (IN ב) (NP (NP (NN בית)) (PP (NP (PRP ו))))))"


def test_a_pair_is_implied_only_by_two_paths_that_agree():
    known = [("p", "q", "same"), ("p", "r", "same"), ("q", "z", "a_adds"), ("z", "r", "b_adds")]
    pairs = [{"a": a, "b": b, "relation": relation} for a, b, relation in known]
    assert {(pair["a"], pair["b"], pair["relation"]) for pair in implied_pairs(pairs)} == {
        ("p", "z", "a_adds"),
        ("q", "r", "same"),
    }
    assert ("p", "z") not in {(pair["a"], pair["b"]) for pair in implied_pairs(pairs[:3])}


def test_muon_fits_a_judge_and_its_grades(tmp_path):
    nlp, grades = fresh("paraphrase"), [0.0, 0.5, 0.5, 1.0]
    examples = [pair_example(nlp.vocab, a, b, [name], grade=g) for (a, b, name), g in zip(PAIRS, grades, strict=True)]
    optimizer = spacy.registry.optimizers.get("spacy_hepara.Muon.v1")(0.005)
    results = list(
        overfit(nlp, examples, tmp_path, 80, optimizer).get_pipe("hepara_paraphrase").compare_many(p[:2] for p in PAIRS)
    )
    # The grades contradict the labels, and have half the say.
    assert results[0].similarity < 0.6
    assert results[3].similarity > 0.45
    assert [result.relation for result in results[1:]] == [name for *_, name in PAIRS[1:]]


def test_a_cluster_gives_the_pairs_that_its_classes_imply(tmp_path):
    (tmp_path / "few.txt").write_text("A held\nA out\n\nM less\nA one\nA two\nA three\nX other\n", encoding="utf-8")
    found = {(pair["a"], pair["b"]): pair["relation"] for pair in cluster_pairs(tmp_path, "train")}
    implied = {(a, b): name for a in ("one", "two", "three") for b, name in (("less", "a_adds"), ("other", "conflict"))}
    implied |= dict.fromkeys([("one", "two"), ("one", "three"), ("two", "three")], "same")
    assert found.items() <= implied.items()
    assert (len(found), set(found.values())) == (7, {"same", "a_adds", "conflict"})
    assert [pair["a"] for pair in cluster_pairs(tmp_path, "dev")] == ["held"]
