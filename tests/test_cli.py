import csv
import io
import os
import subprocess
import sys
from pathlib import Path

import conllu
import openpyxl
import pytest
from conftest import ACTIVE, PASSIVE, ROOT, run_python, write_jsonl

HOSTILE = '=HYPERLINK("x") <script>alert(1)</script> \x1b[2J שלום'


@pytest.fixture
def pairs(hepara):
    return write_jsonl(
        "pairs.jsonl",
        [
            {"id": 1, "a": ACTIVE, "b": PASSIVE},
            {"id": 2, "a": "", "b": PASSIVE},
            {"a": HOSTILE, "b": ACTIVE, "label": "x"},
        ],
    )


def test_one_pair(hepara, judge):
    shown = hepara("compare", ACTIVE, PASSIVE)
    assert (shown.code, shown.out.split()[0]) == (0, "paraphrase")
    assert "A: מטוסי קרב   B: מטוסי קרב" in shown.out
    assert hepara("compare", ACTIVE, PASSIVE, "--format", "jsonl").rows == [judge.compare(ACTIVE, PASSIVE).to_dict()]


@pytest.mark.parametrize("trees", ["constituency", "balanced"])
def test_each_kind_of_tree_gives_verdicts(hepara, trees):
    assert hepara("compare", ACTIVE, PASSIVE, "--trees", trees).out.startswith("paraphrase")


def test_a_bad_row_keeps_its_place_and_fails_the_run(hepara, pairs):
    done = hepara("compare", "--pairs", pairs, "--format", "jsonl")
    assert done.code == 1
    assert "line 2: Text A has no words" in done.err
    assert [(row["input"].get("id"), "error" in row) for row in done.rows] == [(1, False), (2, True), (None, False)]


def test_users_text_stays_text(hepara, pairs):
    for name in ("out.csv", "out.xlsx", "out.html", "out.txt"):
        hepara("compare", "--pairs", pairs, "-o", name)
    assert Path("out.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    header, *rows = csv.reader(io.StringIO(Path("out.csv").read_text(encoding="utf-8-sig")))
    assert header[:5] == ["id", "a", "b", "label", "hepara_label"]
    assert (rows[0][1], rows[2][1]) == (ACTIVE, f"'{HOSTILE}")
    cell = openpyxl.load_workbook("out.xlsx").active["B4"]
    assert (cell.data_type, cell.value[:10]) == ("s", HOSTILE[:10])
    assert "<script" not in Path("out.html").read_text(encoding="utf-8")
    assert "\x1b" not in Path("out.txt").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["compare", ACTIVE], "two texts"),
        (["compare", "", ACTIVE], "no words"),
        (["compare", "--pairs", "absent.csv"], "absent.csv cannot be read"),
        (["compare", "--pairs", "pairs.jsonl", "-o", "./pairs.jsonl"], "overwritten"),
        (["compare", ACTIVE, PASSIVE, "-o", "out.pdf"], "cannot write pdf"),
        (["compare", ACTIVE, PASSIVE, "--trees", "oak"], "one of dependency"),
        (["compare", ACTIVE, PASSIVE, "--model", "absent"], "No pipeline"),
        (["evaluate", "pairs.jsonl"], "label"),
    ],
)
def test_bad_input_gets_a_clear_error(hepara, pairs, arguments, cause):
    done = hepara(*arguments)
    assert done.code
    assert cause in done.err
    assert not done.out


def test_evaluate(hepara):
    rows = [(ACTIVE, ACTIVE, "yes"), (ACTIVE, ACTIVE, "no"), ("ירד גשם", "לא ירד גשם", "0"), (PASSIVE, PASSIVE, "כן")]
    write_jsonl("labelled.jsonl", [dict(zip(("a", "b", "label"), row, strict=True)) for row in rows])
    (figures,) = hepara("evaluate", "labelled.jsonl", "--format", "jsonl").rows
    assert (figures["paraphrase_acc"], figures["paraphrase_f"]) == (0.75, 0.8)
    assert "label_acc" not in figures
    assert "three-way" in hepara("evaluate", ROOT / "assets" / "pairs" / "spellings.jsonl").out


TEXT = 'וְהַיֶּלֶד הלך לביתו ב-2024. "צה״ל" השקיע בAI (50%)!\nשורה\tשנייה\n\n\u200fפסקה  חדשה…\n'


def test_parse_passes_the_ud_format_check(hepara):
    Path("text.txt").write_text(TEXT, encoding="utf-8")
    assert hepara("parse", "text.txt", "-o", "out.conllu").code == 0
    sentences = conllu.parse(Path("out.conllu").read_text(encoding="utf-8"))
    assert len(sentences) == 4
    assert "לביתו" in [token["form"] for token in sentences[0] if isinstance(token["id"], tuple)]
    check = run_python("-m", "udtools.cli", "--lang", "he", "--level", "2", "out.conllu")
    assert b"PASSED" in check.stdout + check.stderr, check.stderr.decode()
    assert hepara("parse", "text.txt", "--lines").out.count("# text") == 3


def test_parse_in_other_formats(hepara):
    Path("text.txt").write_text("הילד <b>רץ</b> מהר.", encoding="utf-8")
    assert hepara("parse", "text.txt", "--format", "penn").out.startswith("(TOP (")
    assert hepara("parse", "text.txt", "--format", "jsonl").rows[1]["lemma"] == "ילד"
    page = hepara("parse", "text.txt", "--format", "html").out
    assert page.index("מהר") < page.index("ילד")
    assert "&lt;" in page


def test_help_loads_neither_spacy_nor_torch():
    done = run_python("-X", "importtime", "-m", "spacy_hepara", "--help")
    loaded = {line.split("|")[-1].strip() for line in done.stderr.decode().splitlines()}
    assert b"compare" in done.stdout
    assert not loaded & {"spacy", "torch", "numba", "numpy"}


def test_standard_input_a_console_without_hebrew_and_a_closed_pipe():
    rows = f"{ACTIVE}\t{PASSIVE}\n".encode("cp1255") * 3000
    command = [sys.executable, "-m", "spacy_hepara", "compare", "--pairs", "-"]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command, env=os.environ | {"PYTHONIOENCODING": "ascii"}, **pipes) as process:
        process.stdin.write(rows)
        process.stdin.close()
        assert process.stdout.readline().startswith(b"paraphrase")
        process.stdout.close()
        assert process.stderr.read() == b""


def test_a_missing_extra_names_its_install_command(hepara, monkeypatch):
    monkeypatch.setitem(sys.modules, "uvicorn", None)
    monkeypatch.delitem(sys.modules, "spacy_hepara.server.app", raising=False)
    assert 'pip install ".[serve]"' in hepara("serve").err


def test_a_gpu_that_is_not_there_is_named(hepara):
    done = hepara("compare", "ירד גשם", "ירד שלג", "--gpu-id", "99")
    assert done.code == 1
    assert "GPU 99 cannot be used" in done.err
