import gc
import itertools
import json
import multiprocessing
from dataclasses import replace

import numpy as np
import pytest
import torch
from conftest import ACTIVE, PASSIVE, ROOT, read_jsonl
from hypothesis import given
from strategies import sentences

from spacy_hepara import TextError
from spacy_hepara.comparison import LABEL_OF
from spacy_hepara.limits import MAX_TEXT_CHARACTERS
from spacy_hepara.matching.constraints import Constraints, clashing_numbers
from spacy_hepara.matching.sides import Side
from spacy_hepara.models.pairs import Verdicts, pair_batch
from spacy_hepara.threads import in_threads

REPORT = [
    "עיריית חיפה תפתח בקיץ שלוש בריכות חדשות בשכונות המזרחיות של העיר.",
    "ראש העיר אמר כי העבודות יימשכו כחצי שנה וכי הן ימומנו בכספי תרומות.",
    "תושבי השכונה בירכו על ההחלטה אך התלוננו על המחסור במקומות חניה.",
    "משרד הבריאות יבדוק את איכות המים פעם בשבוע ויפרסם את התוצאות באתר שלו.",
    "הכניסה תהיה בחינם לילדים ולגמלאים בכל ימות השבוע.",
]


def assert_covers_each_word_once(result):
    for side, text in (("a", result.a), ("b", result.b)):
        covered = [place for link in result.match for start, end in link[side] for place in range(start, end)]
        assert len(covered) == len(set(covered))
        assert {place for place, character in enumerate(text) if character.isalnum()} <= set(covered)
    for link in result.match:
        assert (link.kind == "extra") == (not link.a or not link.b)
        assert link.cost >= 0


def test_the_main_job(nlp):
    result = nlp(ACTIVE)._.compare(nlp(PASSIVE))
    assert (result.label, result.relation, result.exact) == ("paraphrase", "same", True)
    matched = [result.phrases(link) for link in result.match if link.kind == "match"]
    assert ("תספק", "יסופקו") in matched
    assert ("לסוריה", "לסוריה") in matched
    fields = json.loads(json.dumps(result.to_dict()))
    assert list(fields) == ["a", "b", "label", "relation", "score", "similarity", "match", "exact"]
    assert list(fields["match"][0]) == ["kind", "a", "b", "cost"]


@pytest.mark.parametrize("row", read_jsonl(ROOT / "assets" / "pairs" / "spellings.jsonl"), ids=lambda row: row["kind"])
def test_spellings(judge, row):
    assert judge.compare(row["a"], row["b"]).label == row["label"]


@given(sentences, sentences)
def test_a_result_is_whole_and_consistent(judge, a, b):
    result = judge.compare(a, b)
    assert_covers_each_word_once(result)
    assert result.label == LABEL_OF[result.relation]
    assert (result.label == "paraphrase") == (result.score >= 0.5)
    assert 0 <= result.score <= 1
    assert 0 <= result.similarity <= 1
    assert result.label == "negative" or all(link.kind != "conflict" for link in result.match)


@given(sentences, sentences)
def test_swapping_the_texts_mirrors_the_result(judge, a, b):
    forth, back = judge.compare(a, b), judge.compare(b, a)
    assert forth.relation == {"a_adds": "b_adds", "b_adds": "a_adds"}.get(back.relation, back.relation)
    assert (forth.score, forth.similarity) == (back.score, back.similarity)
    assert sorted((x.kind, x.a, x.b, x.cost) for x in forth.match) == sorted(
        (x.kind, x.b, x.a, x.cost) for x in back.match
    )


@given(sentences)
def test_typing_changes_nothing(judge, text):
    retyped = "\u200f " + text.replace(" ", "\u00a0 ").replace('"', "״").replace("ש", "\ufb2a") + "."
    result = judge.compare(text, retyped)
    assert (result.relation, result.score, sum(link.cost for link in result.match)) == ("same", 1, 0)
    assert_covers_each_word_once(result)


@pytest.mark.parametrize(
    ("template", "first", "second"),
    [
        ("החשבון שלך חויב ב-{} שקלים בחודש שעבר", "1,250", "1,251"),
        ("האינפלציה הגיעה ל-{}%", "6.78", "6.8"),
        ("הזמנה מספר {} נשלחה", "00417", "417"),
        ("הפגישה נדחתה ל-{}", "3/4/2026", "4/3/2026"),
        ("הטמפרטורה בלילה תהיה {} מעלות", "-5", "5"),
        ("לאירוע הגיעו {} אורחים", "שלושים", "ארבעים"),
        ("שר החוץ ייצא מחר לביקור ב{}", "צרפת", "גרמניה"),
        ("{} מונה למנהל המחלקה", "משה כהן", "משה לוי"),
        ("בלילה נמדדו {} מעלות", "5", "5-"),
        ("המשחק נדחה ל-{}", "3.1", "3.10"),
        ("הקבוצה ניצחה {} במשחק", "3-1", "1-3"),
        ("הוא עלה לכיתה {}", "א'", "ב'"),
        ("השר נפגש אתמול עם {}", "אילנה", "אלונה"),
        ("השר נפגש אתמול עם {}", "ירון", "לירון"),
        ("הַמְּנַהֵל {}", "פִּטֵּר", "פֻּטַּר"),
        ("הוועדה {}תתכנס השבוע לדון בתקציב", "", "לא "),
        ("המוצר {}מכיל גלוטן", "", "אינו "),
    ],
)
def test_one_number_name_or_negation_rules_out_a_paraphrase(judge, template, first, second):
    result = judge.compare(template.format(first), template.format(second))
    assert result.relation == "conflict"
    assert result.score < 0.5
    assert any(
        second.split()[-1].split("-")[0] in result.phrases(link)[1] for link in result.match if link.kind != "match"
    )


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("ב -2024", "ב-2024"),
        ("ב-08:00", "ב-8:00"),
        ("ב-1.5.2024", "ב-01/05/2024"),
        ("ב-12,000", "ב-12000"),
        ("מחר...", "מחר"),
    ],
)
def test_numbers_and_marks_typed_otherwise_are_the_same(judge, first, second):
    assert judge.compare(f"החוק יאושר {first}", f"החוק יאושר {second}").score == 1


def test_answers_do_not_move_without_their_questions(judge):
    template = "האם השר התפטר מהממשלה? {}. " + " ".join(REPORT) + " האם הנשיא נעצר בביתו? {}."
    assert judge.compare(template.format("כן", "לא"), template.format("לא", "כן")).label != "paraphrase"


def test_batches_and_inputs_of_every_kind_agree(nlp, judge, contrast):
    pairs = [(row["a"], row["b"]) for row in contrast]
    together = list(judge.compare_many(pairs))
    for others in (judge.compare_many(pairs, batch_size=1), judge.compare_many((nlp(a), nlp(b)) for a, b in pairs)):
        for first, second in zip(together, others, strict=True):
            assert first.relation == second.relation
            assert (first.score, first.similarity) == pytest.approx((second.score, second.similarity), abs=1e-4)
            assert [(x.kind, x.a, x.b) for x in first.match] == [(x.kind, x.a, x.b) for x in second.match]
            assert [x.cost for x in first.match] == pytest.approx([x.cost for x in second.match], abs=1e-4)


def test_compare_many_is_lazy(judge):
    assert next(judge.compare_many(itertools.repeat((ACTIVE, PASSIVE)), batch_size=4)).a == ACTIVE


def test_comparing_texts_leaves_the_vocab_as_it_was(nlp, judge):
    before = len(nlp.vocab.strings)
    judge.compare("הזברנוק קפץ", "הפלפלון רקד")
    assert len(nlp.vocab.strings) == before


def test_a_span_is_compared_as_its_own_text(nlp, judge):
    first, second = nlp(f"{ACTIVE}. {PASSIVE}.").sents
    assert first._.compare(second) == judge.compare(first.text, second.text)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no words"),
        (" \n", "no words"),
        ("?!...", "no words"),
        ("The cat sat", "no Hebrew"),
        (None, "NoneType"),
        ("א" * (MAX_TEXT_CHARACTERS + 1), "limit"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_what_cannot_be_compared_gets_a_clear_error(judge, text, cause):
    with pytest.raises(TextError, match=f"Text B.*{cause}"):
        judge.compare(ACTIVE, text)
    bad, good = judge.try_many([(text, ACTIVE), (ACTIVE, PASSIVE)])
    assert isinstance(bad, TextError)
    assert good.label == "paraphrase"


def test_other_scripts_and_bare_numbers_get_what_can_be_known(judge):
    assert judge.compare("The cat sat", "the cat sat.").relation == "same"
    assert judge.compare("123", "124").label == "negative"


@pytest.mark.parametrize(
    ("other", "relation"),
    [
        (REPORT[::-1], "same"),
        (REPORT[:-1], "a_adds"),
        ([REPORT[0].replace("שלוש", "ארבע"), *REPORT[1:]], "conflict"),
        ([REPORT[0][:-1] + ",", *REPORT[1:]], "same"),
    ],
)
def test_texts_of_several_sentences(judge, other, relation):
    result = judge.compare(" ".join(REPORT), " ".join(other))
    assert result.relation == relation
    assert_covers_each_word_once(result)


@pytest.mark.parametrize("unit", ["שלום ", "א", "של הבית ", "אב גד. ", "ובביתו ", "1 ", "%"])
def test_the_worst_texts_under_the_limit_are_still_compared(judge, unit):
    text = "היום " + unit * (3000 // len(unit))
    assert_covers_each_word_once(judge.compare(text, "מחר " + text))


def test_only_doubtful_pairs_are_put_to_every_member(judge, contrast):
    texts = [sorted((row["a"], row["b"])) for row in contrast]
    pairs = [tuple(judge.encoder.encode(pair)) for pair in texts]
    passages = [(a.whole(), b.whole()) for a, b in pairs]
    glance, full = (
        Verdicts(*judge.model.predict((pair_batch(passages, judge.tables, judge.node_budget, at_a_glance),)))
        for at_a_glance in (True, False)
    )
    assert 0 < glance.doubtful.mean() < 0.5
    assert not full.doubtful.any()
    for least_agreement, asked_again in ((0.0, glance.doubtful), (1.0, False)):
        results = replace(judge.comparer, constraints=False, least_agreement=least_agreement)(pairs)
        expected = np.where(asked_again, full.relations[:, 0], glance.relations[:, 0])
        assert [result.score for result in results] == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("switch", [gc.disable, gc.enable])
def test_a_failed_batch_leaves_garbage_collection_as_it_was(switch):
    switch()
    try:
        with pytest.raises(ZeroDivisionError):
            in_threads(lambda numbers: [1 / number for number in numbers], range(200))
        assert gc.isenabled() == (switch is gc.enable)
    finally:
        gc.enable()


def spread_over_two_threads():
    before = torch.get_num_threads()
    torch.set_num_threads(2)
    try:
        assert in_threads(list, range(200)) == list(range(200))
    finally:
        torch.set_num_threads(before)


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="needs fork")
def test_a_forked_process_gets_threads_of_its_own():
    spread_over_two_threads()
    child = multiprocessing.get_context("fork").Process(target=spread_over_two_threads, daemon=True)
    child.start()
    child.join(60)
    child.kill()
    assert child.exitcode == 0


def test_threads_change_no_result(judge, contrast):
    pairs, before = [(row["a"], row["b"]) for row in contrast], torch.get_num_threads()
    results = []
    try:
        for threads in (1, 3):
            torch.set_num_threads(threads)
            results.append(list(judge.compare_many(pairs)))
            assert torch.get_num_threads() == threads
    finally:
        torch.set_num_threads(before)
    for alone, threaded in zip(*results, strict=True):
        assert (alone.a, alone.b, alone.relation) == (threaded.a, threaded.b, threaded.relation)
        assert alone.score == pytest.approx(threaded.score, abs=1e-4)


@pytest.mark.parametrize(
    ("first", "second", "clash"),
    [("7,300", "7,050", True), ("7,300", "7,280", False), ("300", "312", False), ("1,000", "1,040", False)],
)
def test_only_a_fair_rounding_keeps_two_counts_from_clashing(judge, first, second, clash):
    texts = judge.encoder.encode([f"החברה פיטרה {first} עובדים", f"החברה פיטרה {second} עובדים"])
    assert bool(clashing_numbers(*(Side(text.whole(), np.arange(len(text.leaves))) for text in texts))) == clash


def test_an_opposite_is_left_to_the_judge_where_the_roles_moved_too(judge):
    rules = Constraints(judge.encoder.lexicon, judge.tables)
    texts = judge.encoder.encode(["המחיר עלה אחרי המס", "המחיר עלה לפני המס", "המס עלה לפני המחיר"])
    first, opposite, converse = (Side(text.whole(), np.arange(len(text.leaves))) for text in texts)
    assert rules.lone_difference(first, opposite).relation == "conflict"
    assert rules.lone_difference(first, converse) is None
