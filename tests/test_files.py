import csv
import gzip
import io
import json
from datetime import UTC, datetime

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from strategies import typed_text

from spacy_hepara import FileError
from spacy_hepara.files.database import open_database
from spacy_hepara.files.delimited import split_records
from spacy_hepara.files.destination import open_destination
from spacy_hepara.files.table import read_table
from spacy_hepara.files.times import TimeReader
from spacy_hepara.limits import MAX_LINE_CHARACTERS

PAIRS = [
    ('צה"ל פתח בתרגיל, כך נמסר', "הצבא החל תרגיל"),
    ('"זה נגמר" אמר השר', 'ח"כ לוי התפטר'),
    ("ירד גשם", "הגשם ירד"),
]


def as_csv(rows, delimiter=","):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue()


def as_xlsx(*sheets):
    book, data = openpyxl.Workbook(), io.BytesIO()
    for number, rows in enumerate(sheets):
        sheet = book.create_sheet() if number else book.active
        for row in rows:
            sheet.append(row)
    book.save(data)
    return data.getvalue()


def read(tmp_path, name, content, **wanted):
    (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
    table = read_table(tmp_path / name, wanted or {"a": None, "b": None})
    return [row.error or tuple(table.text(row, role) for role in table.roles) for row in table.rows]


PLAIN = as_csv([("a", "b"), *PAIRS])
RECORDS = [{"a": a, "b": b} for a, b in PAIRS]
SAVED = {
    "plain.csv": PLAIN,
    **{f"{encoding}.csv": PLAIN.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "cp1255")},
    "zipped.csv.gz": gzip.compress(PLAIN.encode("cp1255")),
    "mac.csv": PLAIN.replace("\r\n", "\r"),
    "semicolons.csv": "sep=;\n" + as_csv([(" A ", "B"), *PAIRS], ";"),
    "titled.csv": as_csv([("זוגות לבדיקה", ""), (), ("משפט א'", "משפט ב'"), PAIRS[0], ("", ""), *PAIRS[1:]]),
    "headless.csv": as_csv(PAIRS),
    "other-names.csv": as_csv([("id", "original", "rewrite"), *((n, *pair) for n, pair in enumerate(PAIRS))]),
    "typed.tsv": "".join(f"{a}\t{b}\n" for a, b in PAIRS),
    "unicode-text.txt": as_csv([("a", "b"), *PAIRS], "\t").encode("utf-16"),
    "book.xlsx": as_xlsx([("דוח",), (), (None, "a", "b"), *((None, *pair) for pair in PAIRS)], []),
    "lines.jsonl": "\n\n".join(map(json.dumps, RECORDS)),
    "array.json": json.dumps(RECORDS),
    "pretty.json": json.dumps({"pairs": RECORDS}, indent=2),
    "lists.json": json.dumps(PAIRS, ensure_ascii=False),
    "no-extension": "\n".join(map(json.dumps, RECORDS)),
}


@pytest.mark.parametrize("name", SAVED)
def test_a_file_gives_the_same_rows_however_it_was_saved(tmp_path, name):
    assert read(tmp_path, name, SAVED[name]) == PAIRS


def test_bare_quotes_never_swallow_rows(tmp_path):
    text = 'a,b\n"ציטוט בלי סוף,א\n"דובר צה"ל, הערב",ב\nהמנכ"ל,ג\n"שתי\nשורות",ד\n'
    rows = [('"ציטוט בלי סוף', "א"), ('דובר צה"ל, הערב', "ב"), ('המנכ"ל', "ג"), ("שתי\nשורות", "ד")]
    assert read(tmp_path, "typed.csv", text) == rows


@pytest.mark.parametrize("name", ["list.txt", "list.csv"])
@pytest.mark.parametrize("header", ["", "כותרת\n"])
def test_a_bare_list_is_not_cut_at_its_commas(tmp_path, name, header):
    texts = ["ירד גשם, והכביש הוצף", "השר התפטר, והממשלה נפלה"]
    assert read(tmp_path, name, header + "\n".join(texts), text=None) == [(text,) for text in texts]


def test_a_quotation_left_open_is_not_closed_by_a_later_row(tmp_path):
    rows = [("1", '"לא נוותר, אמר השר'), ("2", "ירד גשם"), ("3", 'השר: זה נגמר"')]
    assert read(tmp_path, "typed.tsv", "a\tb\n" + "\n".join(map("\t".join, rows))) == rows


def test_a_category_is_not_taken_for_a_header(tmp_path):
    rows = [(1, "ירד גשם בצפון", "חדשות"), (2, "איך מבטלים הזמנה", "שאלה"), (3, "כמה זה עולה", "שאלה")]
    assert read(tmp_path, "headless.csv", as_csv(rows), text=None) == [row[1:2] for row in rows]


def test_two_columns_of_text_are_no_evident_choice(tmp_path):
    with pytest.raises(FileError, match="title, content"):
        read(tmp_path, "both.csv", as_csv([("title", "content"), *PAIRS]), text=None)


def test_json_rows_are_found_where_the_columns_are(tmp_path):
    wrapped = {"query": "חדשות היום", "articles": [{"text": "ירד גשם"}, {"text": "היה חם"}]}
    assert read(tmp_path, "api.json", json.dumps(wrapped), text=None) == [("ירד גשם",), ("היה חם",)]
    assert read(tmp_path, "one.json", json.dumps({"text": "שלום", "tags": [{"x": 1}]}), text=None) == [("שלום",)]


def test_a_time_of_day_in_its_own_column_is_used(tmp_path):
    (tmp_path / "news.csv").write_text("כותרת,תאריך,שעה\nירד גשם,01/03/2026,18:00", encoding="utf-8")
    table = read_table(tmp_path / "news.csv", dict.fromkeys(["title", "published", "clock"]))
    assert table.time(next(table.rows)) == "01/03/2026 18:00"


def test_columns_are_listed_when_the_choice_is_not_evident_and_can_be_named(tmp_path):
    text = as_csv([("x", "y", "z"), *((*pair, pair[0]) for pair in PAIRS)])
    with pytest.raises(FileError, match=r"--a-column.*x, y, z"):
        read(tmp_path, "three.csv", text)
    assert read(tmp_path, "three.csv", text, a="Z", b="2") == PAIRS


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("picture.csv", bytes(range(256)) * 9, "not text"),
        ("cut.csv.gz", gzip.compress(PLAIN.encode())[:-20], "cannot be read"),
        ("cut.xlsx", as_xlsx(PAIRS)[:900], "xlsx"),
        ("two.xlsx", as_xlsx(PAIRS, PAIRS), "several sheets"),
        ("cut.json", json.dumps(RECORDS, indent=1)[:-9], "not valid JSON"),
        ("long.txt", "א" * (MAX_LINE_CHARACTERS + 1), "limit"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 20 else "",
)
def test_an_unreadable_file_gets_its_cause_named(tmp_path, name, content, cause):
    with pytest.raises(FileError, match=cause):
        read(tmp_path, name, content)


@given(st.lists(st.lists(typed_text.map(lambda text: text.replace("\r", "")), min_size=2, max_size=3), max_size=5))
def test_whatever_a_csv_writer_wrote_is_read_back(rows):
    lines = io.StringIO(as_csv(rows), newline=None)
    assert [cells for _, cells in split_records(lines, ",")] == rows


@given(
    st.binary(max_size=80) | st.text('אב ,;\t\n"{}[]:ab1', max_size=60), st.sampled_from(["csv", "txt", "json", "xlsx"])
)
def test_any_bytes_give_rows_or_a_clear_error(tmp_path, content, suffix):
    try:
        rows = read(tmp_path, f"fuzz.{suffix}", content)
    except FileError as error:
        assert "fuzz" in str(error)
    else:
        assert all(isinstance(row, str) or len(row) == 2 for row in rows)


@pytest.mark.parametrize(
    "written",
    [
        "2026-04-03T14:05:00",
        "2026-04-03T11:05:00Z",
        "2026-04-03 13:05+02:00",
        "03/04/2026 14:05",
        "3.4.26, 2:05 PM",
        "Fri, 03 Apr 2026 11:05:00 GMT",
        1775214300,
        "14:05, 03.04.2026",
        "Fri, 03/04/2026 - 14:05",
        "Fri Apr 03 2026 13:05:00 GMT+0200 (Somewhere)",
        "Fri, 03 Apr 2026 06:05:00 EST",
    ],
)
def test_times(written):
    assert TimeReader()(written) == datetime(2026, 4, 3, 11, 5, tzinfo=UTC).timestamp()


@pytest.mark.parametrize(
    "written", ["04/13/2026", "", None, "אתמול", "14:05", "7", "0001-01-01", "2026-03-01 08:00 XYZ"]
)
def test_times_are_never_guessed(written):
    with pytest.raises(FileError, match="no time"):
        TimeReader()(written)


def test_a_failed_write_leaves_the_old_file(tmp_path):
    (tmp_path / "out").write_text("old")
    with pytest.raises(KeyboardInterrupt), open_destination(tmp_path / "out") as stream:
        stream.write(b"new")
        raise KeyboardInterrupt
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("out", "old")]


def test_a_database_of_another_kind_or_a_newer_format_is_refused(tmp_path):
    open_database(tmp_path / "db", "test", 2, "CREATE TABLE t (x)").close()
    (tmp_path / "text").write_text("not a database, but long enough to be read as one")
    for name, kind, cause in (
        ("db", "test", "newer"),
        ("db", "other", "not a other"),
        ("text", "test", "cannot be opened"),
    ):
        with pytest.raises(FileError, match=cause):
            open_database(tmp_path / name, kind, 1, "CREATE TABLE t (x)")
