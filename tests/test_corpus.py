import time
from contextlib import closing

import pytest
from conftest import ACTIVE, PASSIVE, SHARED, needs_shared, read_jsonl, write_jsonl
from loopback import serving

from spacy_hepara import FileError
from spacy_hepara.corpus import feeds
from spacy_hepara.corpus.agreement import cohens_kappa
from spacy_hepara.corpus.collect import collect, read_collection
from spacy_hepara.corpus.feeds import STARTER_FEEDS, Feed, list_feeds, poll
from spacy_hepara.corpus.labels import Judgement, LabelStore
from spacy_hepara.files.labelled import read_labelled_pairs

RSS = f"""<?xml version="1.0" encoding="windows-1255"?><rss version="2.0"><channel>
<item><title>{ACTIVE}</title><link>x1</link><pubDate>Sun, 01 Mar 2026 10:00:00 +0200</pubDate></item>
<item><title><![CDATA[<b>צה&quot;ל</b> פתח בתרגיל]]></title>
<link>x2</link><pubDate>Sun, 01 Mar 2026 11:00:00 +0200</pubDate></item>
</channel></rss>""".encode("cp1255")
ATOM = f"""<feed xmlns="http://www.w3.org/2005/Atom"><entry><id>1</id><title>{PASSIVE}</title>
<updated>2026-03-01T12:00:00Z</updated></entry></feed>""".encode()


@pytest.fixture
def site():
    asked = []

    def answer(get):
        asked.append(get.path)
        if get.path == "/rss":
            return (304, {}, b"") if get.headers["If-None-Match"] == "v1" else (200, {"ETag": "v1"}, RSS)
        if get.path == "/slow":
            time.sleep(0.5)
        bodies = {"/atom": ATOM, "/page": b"<html>hello</html>", "/huge": b" " * 10_000}
        return (200, {}, bodies[get.path]) if get.path in bodies else (503, {"Retry-After": 900}, b"")

    with serving(answer) as address:
        yield address, asked


def test_collecting_is_polite_and_a_broken_feed_stops_no_other(site, tmp_path, monkeypatch):
    monkeypatch.setattr(feeds, "MAX_FEED_BYTES", 5000)
    monkeypatch.setattr(feeds, "TIMEOUT_SECONDS", 0.3)
    address, asked = site
    names = ["down", "page", "huge", "slow", "rss", "atom"]
    first = collect([Feed(f"{address}/{name}", name) for name in names], tmp_path / "db")
    assert [
        cause in str(error) for cause, error in zip(["503", "not an RSS", "limit", "timed out"], first, strict=False)
    ] == [True] * 4
    assert first[4:] == [2, 1]
    asked.clear()
    again = [Feed(f"{address}/{name}", name) for name in names]
    assert collect(again, tmp_path / "db") == [0] * 6
    assert sorted(asked) == ["/atom", "/rss"]
    assert again[0].not_before > time.time() + 800
    assert [headline.title for headline in read_collection(tmp_path / "db")] == [ACTIVE, 'צה"ל פתח בתרגיל', PASSIVE]


def test_from_feeds_to_mined_pairs_and_stories(hepara, site, tmp_path):
    (tmp_path / "feeds.txt").write_text(f"# ours\n{site[0]}/rss one\n{site[0]}/atom two\n")
    assert hepara("corpus", "collect", "feeds.txt", "--db", "news.db").code == 0
    (pair,) = hepara("corpus", "mine", "news.db", "--format", "jsonl").rows
    assert (pair["a"], pair["b"], pair["b_source"], pair["predicted"]) == (ACTIVE, PASSIVE, "two", "same")
    follow = ["stream", "--feed", "feeds.txt", "--every", 0, "--state", "state.db", "--format", "jsonl"]
    assert [row["story"] for row in hepara(*follow).rows] == [0, 1, 0]
    assert hepara(*follow).rows == []


@pytest.mark.parametrize(
    ("source", "published", "count"), [("y", "2026-03-02", 1), ("x", "2026-03-02", 0), ("y", "2026-03-04", 0)]
)
def test_mined_pairs_are_across_outlets_and_close_in_time(hepara, source, published, count):
    rows = [
        {"title": ACTIVE, "source": "x", "published": "2026-03-01"},
        {"title": PASSIVE, "source": source, "published": published},
    ]
    assert len(hepara("corpus", "mine", write_jsonl("news.jsonl", rows), "--format", "jsonl").rows) == count


def test_the_starter_list_names_its_outlets():
    assert all(
        feed.address.startswith("https://") and feed.source.isalnum() for feed in list_feeds([str(STARTER_FEEDS)])
    )


def test_a_missing_feed_file_is_an_error():
    with pytest.raises(FileError, match=r"absent\.xml"):
        poll(Feed("absent.xml", "absent"))


@needs_shared
def test_real_feeds_come_out_in_hebrew():
    for file in sorted((SHARED / "feeds").iterdir()):
        titles = "".join(headline.title for headline in poll(Feed(str(file), file.stem)))
        assert sum("א" <= character <= "ת" for character in titles) > len(titles) / 3, file.name


def test_kappa():
    assert cohens_kappa([("x", "x")] * 20 + [("x", "y")] * 5 + [("y", "x")] * 10 + [("y", "y")] * 15) == pytest.approx(
        0.4
    )
    assert cohens_kappa([("x", "x")]) is None


def test_agreed_pairs_are_ready_for_training(hepara):
    verdicts = [("same", "same"), ("a_adds", "both_add"), ("same", "b_adds"), ("conflict", "same")]
    with closing(LabelStore("labels.db")) as store:
        for number, relations in enumerate(verdicts):
            for judge, relation in zip("xy", relations, strict=True):
                store.save(Judgement(judge, f"א {number}", "ב", relation, [1], []))
    (figures,) = hepara("corpus", "agree", "labels.db", "-o", "agreed.jsonl", "--format", "jsonl").rows
    assert (figures["agree"], figures["mismatch"], figures["disagree"]) == (2, 1, 1)
    assert [pair.allowed for pair in read_labelled_pairs("agreed.jsonl")] == [
        ["same"],
        ["a_adds", "b_adds", "both_add"],
    ]
    assert read_jsonl("agreed.jsonl")[1]["a_extra"] == [1]
