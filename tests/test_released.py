"""What users stored with a release still opens. The files under released/ were written by that release."""

import json
import shutil

import pytest
import spacy
from conftest import ACTIVE, PASSIVE, ROOT
from spacy.tokens import DocBin

from spacy_hepara import SearchIndex
from spacy_hepara.pipeline.bundle import BUNDLED_JUDGES

RELEASES = sorted((ROOT / "tests" / "released").iterdir())


def test_the_bundled_judge_is_the_last_one_listed(judge):
    assert judge.fingerprint == BUNDLED_JUDGES[-1]


@pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)
def test_stored_docs_are_compared_by_the_present_judge(nlp, judge, release):
    a, b = DocBin().from_disk(release / "docs.spacy").get_docs(spacy.blank("he").vocab)
    expected = judge.compare(ACTIVE, PASSIVE)
    for result in (a._.compare(b), judge.compare(a, nlp(PASSIVE))):
        assert (result.relation, result.score) == (expected.relation, pytest.approx(expected.score, abs=1e-4))


@pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)
def test_a_judge_that_a_user_trained_answers_as_it_did(release):
    """It was saved without the parser and the encoder, and finds them in the bundle."""
    result = spacy.blank("he").add_pipe("hepara_paraphrase").from_disk(release / "judge").compare(ACTIVE, PASSIVE)
    then = json.loads((release / "comparison.json").read_text(encoding="utf-8"))
    assert (result.score, result.similarity) == pytest.approx((then["score"], then["similarity"]), abs=1e-4)
    assert [(link.a, link.b) for link in result.match] == [(link["a"], link["b"]) for link in then["match"]]


@pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)
def test_a_stored_index_is_searched(nlp, release, tmp_path):
    index = SearchIndex.load(shutil.copy(release / "index.db", tmp_path), nlp)
    (hits,) = index.search([PASSIVE])
    assert [(hit.columns, hit.comparison.b) for hit in hits] == [({"row": 7}, ACTIVE)]
