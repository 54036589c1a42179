import threading
import time
from datetime import UTC, datetime

import pytest

import spacy_hepara
from spacy_hepara.corpus.feeds import Headline
from spacy_hepara.corpus.mine import mine
from spacy_hepara.files.times import TimeReader

pa = pytest.importorskip("pyarrow")
parquet = pytest.importorskip("pyarrow.parquet")
psutil = pytest.importorskip("psutil")


@pytest.fixture(scope="module")
def cluster():
    """Two nodes of one core each, on loopback, and a head that takes no work."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")
        patch.setenv("RAY_USAGE_STATS_ENABLED", "0")
        patch.setenv("RAY_worker_niceness", "0")
        ray = pytest.importorskip("ray")
        patch.setattr("spacy_hepara.cluster.parquet.ROWS_IN_A_BLOCK", 100)
        from ray.cluster_utils import Cluster

        small = {"object_store_memory": 200 << 20, "include_dashboard": False}
        nodes = Cluster(initialize_head=True, head_node_args={"num_cpus": 0, **small})
        for _ in range(2):
            nodes.add_node(num_cpus=1, **small)
        ray.init(nodes.address, log_to_driver=False)
        yield
        ray.shutdown()
        nodes.shutdown()


def write_parts(folder, rows):
    folder.mkdir()
    for part in range(4):
        parquet.write_table(pa.Table.from_pylist(rows[part::4]), folder / f"{part}.parquet")
    return folder


def read_rows(folder):
    return sorted(parquet.read_table(folder).to_pylist(), key=lambda row: row["input"]["id"])


def kill_a_busy_worker(killed):
    deadline = time.monotonic() + 120
    while not killed and time.monotonic() < deadline:
        for process in psutil.Process().children(recursive=True):
            try:
                if "MapBatches(analyse)" in " ".join(process.cmdline()):
                    process.kill()
                    killed.append(process.pid)
                    return
            except psutil.Error:
                continue
        time.sleep(0.02)


def test_dedup_equals_one_machine_though_a_worker_dies(cluster, hepara, nlp, contrast, tmp_path):
    texts = [row[side] for row in contrast for side in "ab"] + [""]
    source = write_parts(tmp_path / "in", [{"id": 10 + row, "text": text} for row, text in enumerate(texts)])
    killed = []
    killer = threading.Thread(target=kill_a_busy_worker, args=(killed,))
    killer.start()
    outcome = hepara("cluster", "dedup", source, "-o", "out")
    killer.join()
    assert (outcome.code, len(killed)) == (0, 1)
    expected = [None if found.keep else 10 + found.duplicate_of for found in spacy_hepara.dedup(texts, nlp=nlp)]
    assert [row["duplicate_of"] for row in read_rows(tmp_path / "out")] == expected
    twice = write_parts(tmp_path / "twice", [{"id": row % 3, "text": f"ירדו {row} טיפות"} for row in range(4)])
    assert "a different value in every row" in hepara("cluster", "dedup", twice, "-o", "new").err


def test_compare_equals_one_machine(cluster, hepara, judge, contrast, tmp_path):
    rows = [{"id": number, "a": row["a"], "b": row["b"], "label": "ours"} for number, row in enumerate(contrast)]
    source = write_parts(tmp_path / "in", [*rows, {"id": len(rows), "a": "שלום", "b": None, "label": "ours"}])
    assert hepara("cluster", "compare", source, "-o", "out").code == 1
    *found, bad = read_rows(tmp_path / "out")
    assert "no words" in bad["error"]
    assert [row["input"] for row in found] == rows
    for row, result in zip(found, judge.compare_many((row["a"], row["b"]) for row in rows), strict=True):
        assert (row["relation"], row["score"]) == (result.relation, pytest.approx(result.score, abs=1e-4))
        assert [(link["a"], link["b"]) for link in row["match"]] == [(link.a, link.b) for link in result.match]
    assert "exists" in hepara("cluster", "compare", source, "-o", "out").err
    assert "no column 'c'" in hepara("cluster", "compare", source, "-o", "new", "--b-column", "c").err


def test_mining_equals_one_machine(cluster, hepara, nlp, contrast, tmp_path):
    titles = list(dict.fromkeys(row[side] for row in contrast for side in "ab"))
    headlines = [Headline(str(row % 3), "", title, "", 1.7e9 + 5000 * row) for row, title in enumerate(titles)]
    rows = [
        {"title": h.title, "source": int(h.source), "published": datetime.fromtimestamp(h.time, UTC)} for h in headlines
    ]
    assert hepara("cluster", "mine", write_parts(tmp_path / "in", rows), "-o", "out").code == 0
    names = ["a", "b", "predicted", "a_published", "b_source"]
    expected = [pair.columns(TimeReader().zone) for pair in mine(headlines, nlp=nlp)]
    found = parquet.read_table(tmp_path / "out").to_pylist()
    assert len(found) > 50
    assert sorted([row[name] for name in names] for row in found) == sorted(
        [row[name] for name in names] for row in expected
    )
    undated = write_parts(tmp_path / "undated", [{"title": "שלום", "published": "soon"}] * 4)
    assert "'soon' is no time" in hepara("cluster", "mine", undated, "-o", "new").err
    assert not (tmp_path / "new").exists()
