"""The components as citizens of spaCy."""

import copy
import pickle
import shutil

import numpy as np
import pytest
import spacy
import torch
from conftest import ACTIVE, PASSIVE, run_python
from hypothesis import given
from spacy.tokens import Doc, DocBin
from spacy.training import Example
from spacy.vectors import Vectors
from strategies import typed_text

import spacy_hepara
from spacy_hepara import MismatchError, ModelError
from spacy_hepara.models.wrapper import module_of
from spacy_hepara.pipeline import weights
from spacy_hepara.pipeline.extensions import ENCODING_KEY

FACTORIES = ["vectors", "segmenter", "syntax", "constituency", "encoder", "paraphrase"]


def blank_with(*names):
    nlp = spacy.blank("he")
    for name in names:
        nlp.add_pipe(f"hepara_{name}")
    return nlp


@pytest.fixture(scope="module")
def saved(nlp, tmp_path_factory):
    folder = tmp_path_factory.mktemp("pipeline")
    nlp.to_disk(folder)
    return folder


@given(typed_text)
def test_the_text_is_never_changed(nlp, text):
    doc = nlp(text)
    assert doc.text == text
    assert all(token.pos_ and token.dep_ for token in doc)


def test_words_are_split_tagged_and_parsed(nlp):
    doc = nlp("הילדים אכלו תפוחים בביתו. אחר כך ישנו.")
    assert [token.text for token in doc][:7] == ["ה", "ילדים", "אכלו", "תפוחים", "ב", "בית", "ו"]
    assert [(token.lemma_, token.pos_, token.dep_) for token in doc[1:4]] == [
        ("ילד", "NOUN", "nsubj"),
        ("אכל", "VERB", "ROOT"),
        ("תפוח", "NOUN", "obj"),
    ]
    assert doc[2].morph.get("Tense") == ["Past"]
    assert len(list(doc.sents)) == 2


def test_pointed_text_is_split_like_plain_text(nlp):
    pointed, plain = nlp("וְהַיֶּלֶד  יָשֵׁן"), nlp("והילד ישן")
    assert [token.norm_ for token in pointed if not token.is_space] == [token.text for token in plain]


def test_the_segmenter_keeps_what_was_on_the_doc():
    nlp = blank_with("segmenter")
    doc = nlp.make_doc("נסענו לחיפה")
    doc.user_data["id"], doc.cats["travel"], doc.ents = 7, 1.0, [doc.char_span(6, 11, "GPE")]
    doc = nlp(doc)
    assert (doc.user_data["id"], doc.cats, doc.ents[0].text, len(doc)) == (7, {"travel": 1.0}, "לחיפה", 3)
    assert [context for _, context in nlp.pipe([("בבית", 1), ("", 2)], as_tuples=True)] == [1, 2]


@pytest.mark.parametrize("name", FACTORIES)
def test_each_component_works_alone_by_name_and_after_saving(name, tmp_path):
    nlp = blank_with(name)
    nlp.initialize()
    nlp.to_disk(tmp_path)
    for text in ("", " ", "?", "hello", ACTIVE):
        doc = nlp(text)
        assert doc.text == text
    assert spacy.load(tmp_path)(ACTIVE).to_json() == doc.to_json()
    assert blank_with(name).from_bytes(nlp.to_bytes())(ACTIVE).to_json() == doc.to_json()


def test_entry_points_need_no_import_and_load_no_torch_until_used():
    script = (
        "import sys, spacy; nlp = spacy.blank('he'); assert 'numba' not in sys.modules;"
        "nlp.add_pipe('hepara_encoder'); print(nlp('\\u05e9\\u05dc\\u05d5\\u05dd')._.node_vectors.shape[0])"
    )
    assert run_python("-c", script).stdout.strip() == b"1"


def test_added_by_name_they_answer_as_the_bundle_does(nlp, judge):
    assert np.allclose(blank_with("encoder")(PASSIVE)._.node_vectors, nlp(PASSIVE)._.node_vectors, atol=1e-5)
    alone = blank_with("paraphrase")
    assert alone(ACTIVE)._.compare(alone(PASSIVE)) == judge.compare(ACTIVE, PASSIVE)


@pytest.mark.parametrize("width", [300, 128])
def test_the_encoder_leaves_a_users_pipeline_untouched(nlp, width, tmp_path):
    own = spacy.blank("he")
    data = np.random.default_rng(0).normal(size=(2, width)).astype(np.float32)
    own.vocab.vectors = Vectors(strings=own.vocab.strings, data=data.copy(), keys=["רוסיה", "קרב"])
    own.add_pipe("ner").add_label("GPE")
    own.initialize()
    before = own(PASSIVE).to_json()
    own.add_pipe("hepara_vectors")
    own.add_pipe("hepara_encoder")
    own.to_disk(tmp_path)
    for pipeline in (own, spacy.load(tmp_path)):
        doc = pipeline(PASSIVE)
        assert doc.to_json() == before
        assert np.array_equal(pipeline.vocab.vectors.data, data)
        assert pipeline.vocab["שָׁלוֹם"].norm_ == "שָׁלוֹם"
        assert np.allclose(doc._.node_vectors, nlp(PASSIVE)._.node_vectors, atol=1e-5)


def test_training_a_users_own_component_leaves_the_encoder_as_it_was(nlp):
    own = blank_with("encoder")
    own.add_pipe("ner")
    examples = [Example.from_dict(own.make_doc(ACTIVE), {"entities": [(0, 5, "GPE")]})]
    own.update(examples, sgd=own.initialize(lambda: examples))
    assert np.allclose(own(PASSIVE)._.node_vectors, nlp(PASSIVE)._.node_vectors, atol=1e-5)


def test_merging_tokens_before_the_encoder_changes_nothing(nlp):
    doc = nlp.get_pipe("hepara_syntax")(nlp.get_pipe("hepara_segmenter")(nlp.make_doc(ACTIVE)))
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[2:4])
    assert nlp.get_pipe("hepara_encoder")(doc)._.tree == nlp(ACTIVE)._.tree


def test_a_saved_pipeline_gives_the_same_results(judge, saved):
    loaded = spacy.load(saved)
    assert loaded(ACTIVE)._.compare(loaded(PASSIVE)) == judge.compare(ACTIVE, PASSIVE)
    assert loaded.disabled == ["hepara_constituency"]


def test_docs_survive_docbin(nlp, judge):
    data = DocBin(docs=nlp.pipe([ACTIVE, PASSIVE]), store_user_data=True).to_bytes()
    a, b = DocBin().from_bytes(data).get_docs(spacy.blank("he").vocab)
    assert a._.tree == nlp(ACTIVE)._.tree
    assert a._.compare(b).score == pytest.approx(judge.compare(ACTIVE, PASSIVE).score, abs=1e-4)


def test_docs_stored_without_user_data_say_so_and_can_still_be_compared(nlp, judge):
    stored = DocBin(docs=nlp.pipe([ACTIVE, PASSIVE]))
    a, b = stored.get_docs(nlp.vocab)
    assert a._.compare(b) == judge.compare(ACTIVE, PASSIVE)
    a, b = stored.get_docs(spacy.blank("he").vocab)
    with pytest.raises(ModelError, match="store_user_data"):
        a._.compare(b)
    assert judge.compare(a, b) == judge.compare(ACTIVE, PASSIVE)


def test_part_of_a_doc_does_not_inherit_its_tree(nlp):
    assert nlp(ACTIVE)[:2].as_doc(copy_user_data=True)._.tree is None


def test_worker_processes_give_the_same_results(nlp, judge):
    expected = judge.compare(ACTIVE, PASSIVE)
    a, b, empty = nlp.pipe([ACTIVE, PASSIVE, ""], n_process=2, batch_size=1)
    assert a._.compare(b).score == pytest.approx(expected.score, abs=1e-4)
    assert (b._.tree, len(empty)) == (nlp(PASSIVE)._.tree, 0)


def test_a_pipeline_can_be_sent_to_a_spawned_worker(nlp):
    doc = pickle.loads(pickle.dumps(nlp))(ACTIVE)
    assert np.array_equal(doc._.node_vectors, nlp(ACTIVE)._.node_vectors)


def test_two_pipelines_do_not_mix(nlp, saved):
    expected = nlp(ACTIVE)._.compare(nlp(PASSIVE))
    other = spacy_hepara.load(saved)
    changed = other.get_pipe("hepara_paraphrase")
    with torch.no_grad():
        for parameter in module_of(changed.model).readers.parameters():
            parameter.mul_(0.5)
    changed.weights_changed()
    assert other(ACTIVE)._.compare(other(PASSIVE)).score != expected.score
    assert nlp(ACTIVE)._.compare(nlp(PASSIVE)) == expected
    with pytest.raises(MismatchError):
        nlp(ACTIVE)._.compare(other(PASSIVE))


def test_constituency_is_off_until_asked_for(saved):
    nlp = spacy.load(saved)
    assert nlp(ACTIVE)._.penn is None
    nlp.enable_pipe("hepara_constituency")
    doc = Doc(nlp.vocab).from_bytes(nlp("הילד קרא ספר בגינה.  ירד גשם.").to_bytes())
    assert ("PP", "בגינה") in [(span.label_, span.text) for span in doc.spans["phrases"]]
    assert len(doc._.penn) == 2
    assert doc._.penn[0].startswith("(TOP (S (NP (H ה) (NN ילד))")


def test_analyze_pipes_finds_no_problem(nlp):
    analysis = nlp.analyze_pipes()
    assert not any(analysis["problems"].values())
    assert analysis["attrs"]["doc._.tree"]["assigns"] == ["hepara_encoder"]


@pytest.mark.parametrize("file", ["hepara_syntax/weights.npz", "vocab/vectors", "config.cfg", "meta.json"])
def test_a_damaged_pipeline_gets_a_clear_error(saved, tmp_path, file):
    folder = shutil.copytree(saved, tmp_path / "copy")
    (folder / file).write_bytes((folder / file).read_bytes()[:200])
    with pytest.raises(ModelError, match="again"):
        spacy_hepara.load(folder)


def test_newer_formats_are_refused(nlp, monkeypatch):
    doc = nlp(ACTIVE)
    doc.user_data = copy.deepcopy(doc.user_data)
    doc.user_data[ENCODING_KEY]["format"] += 1
    with pytest.raises(ModelError, match="newer"):
        _ = doc._.tree
    with monkeypatch.context() as patch:
        patch.setattr(weights, "FORMAT", weights.FORMAT + 1)
        data = nlp.get_pipe("hepara_encoder").to_bytes()
    with pytest.raises(ModelError, match="newer"):
        blank_with("encoder").get_pipe("hepara_encoder").from_bytes(data)


def test_a_missing_pipeline_is_named(tmp_path):
    with pytest.raises(ModelError, match="No pipeline at"):
        spacy_hepara.load(tmp_path)
