import numpy as np
import pytest
import spacy
from conftest import ROOT, run_python
from test_training import CONLLU

from spacy_hepara.training.vectors import ranking
from spacy_hepara.training.vectors.corpus import segment_corpus

ANIMALS, PLACES = ["כלב", "חתול", "סוס", "נמר"], ["בית", "שדה", "יער", "מטבח"]
TEXT = [f"ה{animal} רץ אל ה{place} ." for animal in ANIMALS for place in PLACES] * 40


@pytest.mark.parametrize(
    ("word", "close"),
    [
        ("תוכנית", "תכנית"),
        ("שָׁלוֹם", "שלום"),
        ("לממשלה", "ממשלה"),
        ("ילדים", "ילד"),
        ("דמוקרטיותיהן", "דמוקרטיות"),
        ("מכונית", "רכב"),
    ],
)
def test_related_forms_land_close_together(nlp, word, close):
    vocab = nlp.vocab
    assert vocab[word].similarity(vocab[close]) > max(0.5, vocab[word].similarity(vocab["מלפפון"]) + 0.2)


def test_tokens_and_lexemes_agree_in_a_blank_pipeline(nlp):
    blank = spacy.blank("he")
    blank.add_pipe("hepara_vectors")
    assert np.array_equal(blank("שָׁלוֹם")[0].vector, nlp.vocab["שלום"].vector)
    assert blank.vocab["קוזמרקלים"].vector.any()


def test_similar(hepara):
    rows = hepara("vectors", "similar", "מכונית", "-n", 5, "--format", "jsonl").rows
    assert len(rows) == 5
    assert "מכוניות" in [row["word"] for row in rows]
    assert "one word" in hepara("vectors", "similar", " ").err


def test_word2vec_text_loads_in_gensim(hepara, nlp):
    from gensim.models import KeyedVectors

    assert hepara("vectors", "export", "-o", "he.vec").code == 0
    loaded = KeyedVectors.load_word2vec_format("he.vec", limit=5000)
    assert np.allclose(loaded["ממשלה"], nlp.vocab["ממשלה"].vector, atol=1e-4)


def test_the_tagger_recipe_goes_from_conllu_to_raw_text(hepara, tmp_path):
    (tmp_path / "own.conllu").write_text(CONLLU * 4, encoding="utf-8")
    assert hepara("convert", "own.conllu", "-o", "own.spacy").code == 0
    assert hepara("vectors", "export", "-o", "vectors").code == 0
    paths = ["--paths.train", "own.spacy", "--paths.dev", "own.spacy", "--paths.vectors", "vectors"]
    steps = ["--training.max_steps", 30, "--training.eval_frequency", 30]
    trained = run_python("-m", "spacy", "train", ROOT / "configs" / "tagger.cfg", "-o", "tagger", *paths, *steps)
    assert trained.returncode == 0, trained.stderr.decode()
    tagger = spacy.load("tagger/model-best")
    tagger.add_pipe("hepara_segmenter", first=True)
    assert [token.tag_ for token in tagger("הכלב ישן")] == ["DET", "NOUN", "VERB"]
    assert "already exists" in hepara("vectors", "export", "-o", "vectors").err


def test_own_vectors_learn_which_words_are_alike(hepara, tmp_path):
    (tmp_path / "text.txt").write_text("\n".join(TEXT), encoding="utf-8")
    assert hepara("vectors", "train", "text.txt", "-o", "own", "--width", 16, "--epochs", 150).code == 0
    nearest = hepara("vectors", "similar", "כלב", "-n", 1, "--model", "own", "--format", "jsonl").rows
    assert nearest[0]["word"] in ANIMALS


def test_a_stopped_run_resumes_to_the_same_vectors(nlp, tmp_path, monkeypatch):
    monkeypatch.setattr(ranking, "CURRICULUM", (4, 8))
    monkeypatch.setattr(ranking, "_CHUNK_BYTES", 5000)
    segment_corpus(TEXT, nlp.get_pipe("hepara_segmenter"), tmp_path)
    whole = ranking.train_ranking(tmp_path, width=8)
    (tmp_path / ranking.CHECKPOINT).unlink()
    learn, sizes = ranking._Learner.learn, []

    def interrupted(self, tokens, frequencies, random):
        sizes.append(len(frequencies))
        if len(sizes) == 7:
            raise KeyboardInterrupt
        return learn(self, tokens, frequencies, random)

    monkeypatch.setattr(ranking._Learner, "learn", interrupted)
    with pytest.raises(KeyboardInterrupt):
        ranking.train_ranking(tmp_path, width=8)
    assert np.allclose(ranking.train_ranking(tmp_path, width=8).vectors, whole.vectors, atol=1e-6)
    assert sizes == sorted(sizes)
    assert len(set(sizes)) == 3
