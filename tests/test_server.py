"""The API on a real loopback server, and the pages in headless Chromium."""

import os
import shutil
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

import pytest
import requests
import uvicorn
from conftest import ACTIVE, PASSIVE

from spacy_hepara.corpus.labels import LabelStore
from spacy_hepara.limits import MAX_REQUEST_BYTES, MAX_TEXT_CHARACTERS
from spacy_hepara.render.html import comparison_html, page
from spacy_hepara.server.annotation import annotation_routes
from spacy_hepara.server.app import make_app
from spacy_hepara.server.comparing import comparing_routes

MARKUP = "<img src=x onerror=\"document.title='run'\"> שלום"
PAIRS = [(f"{ACTIVE} בקרוב", PASSIVE), (MARKUP, "שלום")]


@contextmanager
def running(routes):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        server = uvicorn.Server(uvicorn.Config(make_app(routes, "127.0.0.1"), log_level="error"))
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            thread.join()


@pytest.fixture(scope="module")
def api(judge):
    with running(comparing_routes(judge)) as address:
        yield address


@pytest.fixture
def labelling(tmp_path):
    with (
        closing(LabelStore(tmp_path / "labels.db")) as store,
        running(annotation_routes(PAIRS, store, "dana")) as address,
    ):
        yield address, store


def test_32_clients_each_get_their_own_right_answer(api, judge, contrast):
    pairs = [{"a": row["a"], "b": row["b"]} for row in contrast[:128]]
    expected = list(judge.compare_many((pair["a"], pair["b"]) for pair in pairs))
    with ThreadPoolExecutor(32) as pool:
        answers = list(pool.map(lambda pair: requests.post(f"{api}/api/compare", json=pair, timeout=60).json(), pairs))
    assert [(answer["b"], answer["relation"]) for answer in answers] == [
        (result.b, result.relation) for result in expected
    ]


def test_batches_errors_and_limits(api):
    def post(path, **options):
        return requests.post(f"{api}/api/{path}", timeout=60, **options)

    good, bad = post("compare/batch", json={"pairs": [{"a": ACTIVE, "b": PASSIVE}, {"a": "", "b": ACTIVE}]}).json()
    assert (good["label"], "no words" in bad["error"]) == ("paraphrase", True)
    assert post("compare", json={"a": "", "b": ACTIVE}).status_code == 422
    assert post("compare", json={"a": "א" * (MAX_TEXT_CHARACTERS + 1), "b": ACTIVE}).status_code == 422
    assert post("compare", json={"a": "x" * MAX_REQUEST_BYTES}).status_code == 413
    assert "/api/compare/batch" in requests.get(f"{api}/openapi.json", timeout=60).json()["paths"]


@pytest.mark.parametrize(
    "headers",
    [{"Origin": "http://other.example"}, {"Origin": "null"}, {"Host": "other.example"}, {"Content-Type": "text/plain"}],
)
def test_no_other_site_can_write_labels(labelling, headers):
    address, store = labelling
    label = {"judge": "x", "a": MARKUP, "b": "שלום", "relation": "same"}
    assert requests.post(f"{address}/api/labels", json=label, headers=headers, timeout=60).status_code in (403, 415)
    assert store.judgements() == []
    assert requests.post(f"{address}/api/labels", json=label, timeout=60).ok


@pytest.fixture(scope="module")
def browser():
    api = pytest.importorskip("playwright.sync_api")
    if not (program := shutil.which("chromium") or os.environ.get("CHROMIUM")):
        pytest.skip("needs chromium")
    with api.sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
        yield playwright.chromium.launch(executable_path=program, args=quiet).new_page()


def test_matched_phrases_run_right_to_left_and_light_up_together(browser, judge):
    browser.set_content("".join(page("test", [comparison_html(judge.compare(ACTIVE, PASSIVE))])))
    first, second = browser.locator("mark", has_text="מטוסי קרב").all()
    assert first.bounding_box()["x"] < second.bounding_box()["x"]
    assert second.evaluate("mark => getComputedStyle(mark).filter") == "none"
    first.hover()
    assert second.evaluate("mark => getComputedStyle(mark).filter") != "none"
    assert browser.locator("svg text").count() >= 12


def test_a_comparison_shows_itself_in_a_notebook(judge):
    shown = judge.compare(MARKUP, "שלום")._repr_html_()
    assert "<svg" in shown
    assert "<img" not in shown


def test_the_page_to_try_pairs(browser, api):
    browser.goto(api)
    browser.fill("[name=b]", MARKUP)
    browser.click("button")
    assert MARKUP in browser.locator(".text").last.inner_text()
    assert browser.title() != "run"


def test_labelling_by_keyboard_saves_each_step(browser, labelling):
    address, store = labelling
    browser.goto(address)
    browser.get_by_text("Pair 1 of 2").wait_for()
    for key in ["ArrowLeft"] * 5 + ["Space", "2", "7"]:
        browser.keyboard.press(key)
    browser.get_by_text("all labelled").wait_for()
    assert [(label.judge, label.relation, label.a_extra) for label in store.judgements()] == [
        ("dana", "a_adds", [5]),
        ("dana", "unrelated", []),
    ]
    assert browser.title() != "run"
