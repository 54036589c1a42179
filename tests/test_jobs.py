"""dedup, search, stream, summarize, thesaurus and train."""

import json
import subprocess
import sys
from pathlib import Path
from unittest.mock import patch

import pytest
from conftest import ACTIVE, PASSIVE, read_jsonl, write_jsonl

import spacy_hepara
from spacy_hepara.apps import dedup as dedup_module
from spacy_hepara.apps.stream import StoryStream

RAIN, STRIKE = "גשם כבד ירד הלילה בצפון", "המורים ישבתו מחר בכל בתי הספר"
FULLER = f"{STRIKE} בגלל הקיצוץ בשכר"


def keepers(texts, nlp, **options):
    return [decision.duplicate_of for decision in spacy_hepara.dedup(texts, nlp=nlp, **options)]


@pytest.mark.parametrize("block", [1, 2, 1024])
def test_dedup_drops_repeats_and_names_their_keepers(nlp, monkeypatch, block):
    monkeypatch.setattr(dedup_module, "_BLOCK", block)
    texts = [ACTIVE, RAIN, PASSIVE, "", RAIN, PASSIVE, f"{RAIN}.", "", "hello there", "goodbye now", "Hello there"]
    assert keepers(texts, nlp) == [None, None, 0, None, 1, 0, 1, None, None, None, 8]


@pytest.mark.parametrize(
    "texts",
    [
        ["הריבית עלתה ל-6.78%", "הריבית עלתה ל-6.8%"],
        ["23 נפצעו בתאונה", "עשרות נפצעו בתאונה"],
        ["הישיבה תתקיים מחר", "הישיבה תתקיים ביום שלישי"],
        ["ראש הממשלה יטוס לפריז", "נתניהו יטוס לפריז"],
        ["החבילה נשלחה לרחוב הזית", "החבילה נשלחה לרחוב הגפן"],
        ["הזמנה AB123 בוטלה", "הזמנה AB124 בוטלה"],
        ["3 הרוגים ו-5 פצועים", "5 הרוגים ו-3 פצועים"],
        ["היתרה בחשבון היא 500- שקל", "היתרה בחשבון היא 500 שקל"],
        ["הקוד הוא aB3x", "הקוד הוא Ab3X"],
        ["הפגישה נקבעה ל-1.10", "הפגישה נקבעה ל-1.1"],
        ["הוא גר בהרצל 5 כניסה ב", "הוא גר בהרצל 5 כניסה ה"],
        ["הפגישה היום ולא מחר", "הפגישה מחר ולא היום"],
        ["סוג הדם הוא A+", "סוג הדם הוא A-"],
        ["הניסוי לא הצליח", "הניסוי נכשל"],
    ],
)
@pytest.mark.parametrize("subsumed", [False, True])
def test_rows_that_differ_in_a_fact_are_both_kept(nlp, texts, subsumed):
    assert keepers(texts, nlp, threshold=0.5, subsumed=subsumed) == [None, None]


def test_there_are_no_chains(nlp, contrast):
    texts = [row[side] for row in contrast for side in "ab"]
    decisions = spacy_hepara.dedup(texts, nlp=nlp, subsumed=True)
    dropped = [(text, decision) for text, decision in zip(texts, decisions, strict=True) if not decision.keep]
    assert dropped
    for text, decision in dropped:
        assert decisions[decision.duplicate_of].keep
        assert (decision.comparison.a, decision.comparison.b) == (texts[decision.duplicate_of], text)


def test_dedup_options(nlp):
    assert keepers([STRIKE, FULLER], nlp) == [None, None]
    assert keepers([STRIKE, FULLER], nlp, subsumed=True) == [1, None]
    assert keepers([RAIN, RAIN, PASSIVE, STRIKE], nlp, against=[STRIKE, ACTIVE]) == [None, None, 1, 0]
    assert keepers([RAIN] * 3, nlp, groups="xyx") == [None, None, 0]
    assert keepers([], nlp) == []


def test_dedup_command_writes_the_original_rows(hepara):
    lines = ["id;כותרת", f"1;{ACTIVE}", "2;", f"3;{PASSIVE}", f"4;{ACTIVE};stray", f"5;{RAIN}"]
    Path("in.csv").write_bytes("\r\n".join(lines).encode("cp1255"))
    done = hepara("dedup", "in.csv", "--kept", "kept.csv", "--dropped", "dropped.csv", "--format", "jsonl", "--explain")
    assert done.code == 1
    assert [(row["keep"], row["duplicate_of"]) for row in done.rows] == [(True, None)] * 2 + [(False, 0)] + [
        (True, None)
    ] * 2
    assert done.rows[2]["match"]
    assert Path("kept.csv").read_text(encoding="utf-8-sig").splitlines() == lines[:3] + lines[4:]
    assert Path("dropped.csv").read_text(encoding="utf-8-sig").splitlines() == [lines[0], lines[3]]
    assert "Row 0 is kept" in hepara("dedup", "in.csv", "--format", "html").out
    assert all(row["keep"] for row in hepara("dedup", "in.csv", "--within", "id", "--format", "jsonl").rows)


def test_search_answers_paraphrases_and_not_conflicts(nlp):
    hits = spacy_hepara.search(
        [PASSIVE, ACTIVE.replace("תספק", "לא תספק"), "מתכון לעוגת גבינה", ""], [RAIN, ACTIVE], nlp=nlp
    )
    assert [[hit.columns["row"] for hit in found] for found in hits] == [[1], [], [], []]


def test_a_saved_index_can_be_extended_and_outlives_the_weights(hepara, nlp, monkeypatch):
    write_jsonl("first.jsonl", [{"question": ACTIVE, "answer": "כן"}])
    write_jsonl("second.jsonl", [{"question": ACTIVE, "answer": "כן"}, {"question": RAIN, "answer": "לא"}])
    Path("queries.txt").write_text(f"{RAIN}\n{PASSIVE}\n{STRIKE}", encoding="utf-8")
    hepara("search", "--in", "first.jsonl", "--index", "faq.db")
    assert "2 entries" in hepara("search", "--in", "second.jsonl", "--index", "faq.db").err
    for _ in range(2):
        rows = hepara("search", "queries.txt", "--index", "faq.db", "--format", "jsonl").rows
        assert [[hit["columns"]["answer"] for hit in row["hits"]] for row in rows] == [["לא"], ["כן"], []]
        monkeypatch.setattr("spacy_hepara.retrieval.analyst._FORMAT", -1)
    assert "no match" in hepara("search", "queries.txt", "--in", "first.jsonl").out
    assert "hit1_answer" in hepara("search", "queries.txt", "--index", "faq.db", "--format", "csv").out


NEWS = [
    {"title": FULLER, "published": "2026-03-01T09:00:00+00:00"},
    {"title": STRIKE, "published": "01/03/2026 10:00"},
    {"title": RAIN, "published": "2026-03-02"},
    {"title": STRIKE, "published": "2026-05-01"},
    {"title": RAIN, "published": "never"},
]


def test_stream_goes_by_time_and_answers_in_input_order(hepara):
    done = hepara("stream", write_jsonl("news.jsonl", NEWS), "--format", "jsonl")
    assert [(row.get("story"), row.get("first")) for row in done.rows] == [
        (0, False),
        (0, True),
        (1, True),
        (2, True),
        (None, None),
    ]
    assert [FULLER[start:end] for start, end in done.rows[0]["adds"]] in (["הקיצוץ בשכר"], ["בגלל הקיצוץ בשכר"])
    assert "line 5" in done.err
    assert "Story 2" in hepara("stream", "news.jsonl", "--format", "html").out


def test_stream_resumes_after_a_kill_with_nothing_lost_or_doubled(hepara):
    news = [NEWS[1], NEWS[1], NEWS[2], NEWS[0]]
    command = [sys.executable, "-m", "spacy_hepara", "stream", "-", "--state", "state.db", "--format", "jsonl"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        before = []
        for item in news[:3]:
            process.stdin.write(json.dumps(item).encode() + b"\n")
            process.stdin.flush()
            before.append(json.loads(process.stdout.readline()))
        assert "another run" in hepara("stream", write_jsonl("news.jsonl", news), "--state", "state.db").err
        process.kill()
    resumed = hepara("stream", "news.jsonl", "--state", "state.db", "--format", "jsonl").rows
    assert resumed[:3] == before
    assert resumed == hepara("stream", "news.jsonl", "--format", "jsonl").rows


def test_a_streams_memory_holds_only_its_window_and_a_late_item_still_finds_its_story(nlp):
    with StoryStream(nlp, window_hours=24) as stories:
        stories.place([stories.item(RAIN, 0), *(stories.item(STRIKE, day * 86400) for day in range(20))])
        assert sum(len(period.members) for period in stories._periods.values()) <= 3
        assert stories.place([stories.item(RAIN, 60)])[0].story == 0


def test_a_stream_places_a_batch_as_it_places_its_items_one_by_one(nlp, contrast):
    # Every seventh item is a day late, and so in another period than its neighbours.
    titles = [row[side] for row in contrast[:25] for side in "ab"]
    news = [(title, 3600 * (100 + at - 24 * (at % 7 == 0))) for at, title in enumerate(titles)]
    with StoryStream(nlp, window_hours=12) as together, StoryStream(nlp, window_hours=12) as apart:
        placed = together.place([together.item(*item) for item in news])
        assert placed == [apart.place([apart.item(*item)])[0] for item in news]
    assert {placement.first for placement in placed} == {True, False}


def test_an_interrupted_batch_leaves_no_trace_in_a_stream(nlp):
    with StoryStream(nlp) as stories:
        with patch.object(stories.store, "add", side_effect=KeyboardInterrupt), pytest.raises(KeyboardInterrupt):
            stories.place([stories.item(RAIN, 0), stories.item(STRIKE, 1)])
        (placement,) = stories.place([stories.item(STRIKE, 2)])
    assert (placement.story, placement.first) == (0, True)


def test_summarize_keeps_the_fuller_sentence_in_its_place(hepara):
    Path("one.txt").write_text(f"{STRIKE}. {ACTIVE}.", encoding="utf-8")
    Path("two.txt").write_text(f"{PASSIVE}. {RAIN}.\n\n{FULLER}.", encoding="utf-8")
    assert hepara("summarize", "one.txt", "two.txt").out.split() == f"{PASSIVE}. {RAIN}. {FULLER}.".split()
    assert hepara("summarize", "one.txt", "two.txt", "--explain").out.count("Left out") == 2
    assert [row["duplicate_of"] for row in hepara("summarize", "one.txt", "two.txt", "--format", "jsonl").rows] == [
        4,
        2,
        None,
        None,
        None,
    ]


def test_thesaurus_lists_synonyms_and_no_inflections_or_antonyms(hepara):
    frames = ["העירייה {} שלושה אוטובוסים חדשים", "החברה {} מפעל גדול בדרום", "המשפחה {} דירה במרכז העיר"]
    texts = [frame.format(verb) for frame in frames for verb in ("קנתה", "רכשה", "מכרה", "קונה")]
    Path("texts.txt").write_text("\n".join(texts), encoding="utf-8")
    assert hepara("thesaurus", "texts.txt", "--format", "solr").out == "קנה, רכש\n"
    assert hepara("thesaurus", "texts.txt", "--format", "jsonl").rows[0]["count"] >= 3


def test_train_learns_a_users_own_rule_from_yes_and_no(hepara, contrast, monkeypatch, tmp_path):
    monkeypatch.undo()  # training changes the pipeline, so it gets one of its own
    monkeypatch.chdir(tmp_path)
    rows = [{"a": row["a"], "b": row["b"], "label": "no" if row["label"] == "negative" else "yes"} for row in contrast]
    done = hepara("train", write_jsonl("own.jsonl", rows), "-o", "adapted", "--format", "jsonl")
    assert done.rows[0]["after"]["paraphrase_acc"] > done.rows[0]["before"]["paraphrase_acc"]
    before, after = (
        hepara("compare", STRIKE, FULLER, "--format", "jsonl", *m).rows[0] for m in ([], ["--model", "adapted"])
    )
    assert after["score"] > 2 * before["score"]
    assert "at least 20" in hepara("train", write_jsonl("few.jsonl", read_jsonl("own.jsonl")[:5]), "-o", "other").err


def test_a_template_with_other_numbers_hides_no_repeat(nlp):
    crowd = [f"ההזמנה שלך על סך {amount} שקלים נשלחה היום" for amount in range(100, 1300)]
    again = ["היום נשלחה ההזמנה שלך על סך 137 שקלים", "ההזמנה שלך על סך 1,200 שקלים נשלחה היום."]
    decisions = spacy_hepara.dedup([*crowd, *again], nlp=nlp, threshold=0.6)
    assert [found.duplicate_of for found in decisions] == [None] * len(crowd) + [37, 1100]


def test_dates_typed_otherwise_are_repeats(nlp):
    texts = [
        "הדיון יתקיים ב-1.5.2026 בשעה 8:00",
        "הדיון יתקיים ב-01/05/2026 בשעה 08:00",
        "הדיון יתקיים ב-10.5.2026 בשעה 8:00",
    ]
    assert [found.duplicate_of for found in spacy_hepara.dedup(texts, nlp=nlp)] == [None, 0, None]


def test_a_pointed_number_word_hides_no_repeat(nlp):
    assert keepers(["שְׁמֹנָה אנשים נפצעו בתאונה", "שמונה אנשים נפצעו בתאונה"], nlp) == [None, 0]
