import bz2
import hashlib
import re
from urllib.parse import urlsplit

import pytest
from conftest import ROOT, SHARED, needs_shared, read_jsonl, run_python
from loopback import serving
from test_training import CONLLU

from spacy_hepara import TrainingError
from spacy_hepara.training.fetch import check, fetch, read_sources
from spacy_hepara.training.headlines import prepare_pairs, read_headlines, training_headlines
from spacy_hepara.training.prepare import prepare_text, prepare_treebanks

SOURCES = read_sources(ROOT / "assets" / "sources.csv")
ARTICLE = "'''החתול''' הוא [[יונק|חיה]] שגרה בבתים של אנשים רבים.<ref>הערה</ref>\n{{תבנית}}\n[[קטגוריה:חיות]]"
PAGE = "<page><title>א</title><ns>{}</ns><revision><text>{}</text></revision></page>"
PAGES = PAGE.format(4, "דף עזרה שאין לקחת ממנו אף מילה") + PAGE.format(0, ARTICLE.replace("<", "&lt;")) * 500
HEADLINES = (
    "Sun02-01-2015_01-45AM\tYNET\t7\t\u200fכותרת\u2028מוקדמת\tכותרת\nMon02-09-2015_06-15AM\tMAKO\t1\tכותרת מאוחרת\n"
)


def upstream_shaped(source):
    if source.url.endswith(".bz2"):
        return bz2.compress(
            f'<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/">{PAGES}</mediawiki>'.encode()
        )
    if source.path.endswith(".conllu"):
        return (CONLLU.replace("כלב", "חתול") if "train" in source.path else CONLLU).encode()
    return (HEADLINES if source.path.startswith("headlines") else "שורה של טקסט\n").encode()


@pytest.fixture
def upstream():
    """The project's own list of addresses, with small files behind them."""
    files = {urlsplit(source.url).path: upstream_shaped(source) for source in SOURCES}
    sources = [
        source._replace(sha256=source.sha256 and hashlib.sha256(upstream_shaped(source)).hexdigest(), least_lines="1")
        for source in SOURCES
    ]
    headers = {}
    with serving(lambda get: (200, headers, files[get.path]) if get.path in files else (404, {}, b"")) as address:
        yield sources, files, headers, address


def test_every_repository_address_is_pinned_by_commit():
    assert all(re.search("/[0-9a-f]{40}/", source.url) for source in SOURCES if "github" in source.url)


def test_fetched_files_are_ready_for_the_next_step(upstream, tmp_path):
    sources, files, _, address = upstream
    fetch(sources, tmp_path, wikipedia_words=80, mirror=address)
    article = (tmp_path / "text" / "wikipedia_dump.txt").read_text(encoding="utf-8")
    assert article == "החתול הוא חיה שגרה בבתים של אנשים רבים.\n" * 10
    prepare_treebanks(tmp_path, tmp_path / "corpus", ["wiki", "knesset", "htb"], 1)
    prepare_text(tmp_path, tmp_path / "corpus", training_headlines(read_headlines(tmp_path)), 1)
    raw = (tmp_path / "corpus" / "raw.txt").read_text(encoding="utf-8")
    assert "כותרת מוקדמת" in raw
    assert "מאוחרת" not in raw
    files.clear()
    fetch(sources, tmp_path, wikipedia_words=80, mirror=address)


@pytest.mark.parametrize(
    ("path", "damage", "message"),
    [
        ("headlines/headlines.txt", None, "404"),
        ("headlines/headlines.txt", lambda data: data + b"x", "checksum"),
        ("treebank/he_iahltwiki-ud-train.conllu", lambda data: data[:-30], "cut short"),
        ("text/wikipedia_dump.txt", lambda data: data[:100], "could not be fetched"),
    ],
)
def test_a_missing_or_damaged_file_fails_and_is_not_kept(upstream, tmp_path, path, damage, message):
    sources, files, _, address = upstream
    key = next(urlsplit(source.url).path for source in sources if source.path == path)
    data = files.pop(key)
    if damage:
        files[key] = damage(data)
    with pytest.raises(TrainingError, match=message):
        fetch(sources, tmp_path, wikipedia_words=80, mirror=address)
    assert not (tmp_path / path).exists()


def test_a_download_cut_short_fails(upstream, tmp_path):
    sources, _, headers, address = upstream
    headers["Content-Length"] = 100_000
    with pytest.raises(TrainingError, match="could not be fetched"):
        fetch([source for source in sources if "svlm" in source.path], tmp_path, wikipedia_words=1, mirror=address)


def test_the_step_exits_with_an_error(upstream, tmp_path):
    step = run_python(
        "-m", "spacy_hepara.training", "fetch", tmp_path, "--into", tmp_path, "--mirror", upstream[3], cwd=ROOT
    )
    assert step.returncode == 1
    assert b"checksum is wrong" in step.stderr


def test_without_a_constituency_treebank_the_step_says_what_to_supply_and_succeeds(tmp_path):
    step = run_python("-m", "spacy_hepara.training", "constituency", tmp_path, tmp_path)
    assert step.returncode == 0
    assert b"train.ptb" in step.stderr


@needs_shared
def test_labels_by_reference_give_back_the_pairs(tmp_path):
    check(SOURCES, SHARED)
    prepare_pairs(read_headlines(SHARED), ROOT / "assets", tmp_path, 1)
    for split in ("train", "dev", "test"):
        rebuilt, given = (
            [(row["a"], row["b"], row["relation"]) for row in read_jsonl(path)]
            for path in (tmp_path / split / "headlines.jsonl", SHARED / "pairs" / f"headlines-{split}.jsonl")
        )
        assert rebuilt == given
