"""Speed and accuracy beside the fastest peer in one run: from raw text, on all cores, with no sentence repeated."""

import os
import random
import statistics
import tempfile
import time

import minilm
import numpy as np
from common import all_titles, arguments, pairs, process_figures, show, texts
from semhash import SemHash
from sklearn.linear_model import LogisticRegression

import spacy_hepara


def seconds(work, *given):
    start = time.perf_counter()
    work(*given)
    return time.perf_counter() - start


def milliseconds_each(work, items):
    """The median of the second half. Runtimes prepare a kernel when they first meet a length."""
    return 1000 * statistics.median([seconds(work, item) for item in items][len(items) // 2 :])


def fresh_pairs(rows):
    """Labelled pairs look alike, so they are slower to judge than random ones."""
    seen = set()
    for a, b in texts(rows):
        if a != b and seen.isdisjoint((a, b)):
            seen.update((a, b))
            yield a, b


def is_paraphrase(rows):
    return np.array([row["label"] == "paraphrase" for row in rows])


def time_ours(nlp, warm, bulk, singles, test):
    judge = nlp.get_pipe("hepara_paraphrase")
    list(judge.compare_many(warm))
    rate = len(bulk) / seconds(lambda: list(judge.compare_many(bulk)))
    one = milliseconds_each(lambda pair: judge.compare(*pair), singles)
    said = [result.label == "paraphrase" for result in judge.compare_many(texts(test))]
    show("spacy-hepara", pairs_per_second=rate, one_pair_ms=one, accuracy=np.mean(said == is_paraphrase(test)))
    docs = list(nlp.pipe(text for pair in bulk for text in pair))
    encoded = list(zip(docs[::2], docs[1::2], strict=True))
    show("encoded Docs", pairs_per_second=len(bulk) / seconds(lambda: list(judge.compare_many(encoded))))


def time_peers(forms, warm, bulk, singles, train, test):
    """Returns the fastest."""
    rates = {}
    for name, peer in forms.items():
        fitted = LogisticRegression(C=100).fit(peer.cosines(texts(train)), is_paraphrase(train))
        peer.cosines(warm[:20])
        rates[name] = len(bulk) / seconds(peer.cosines, bulk)
        one = milliseconds_each(peer.cosines, [[pair] for pair in singles])
        accuracy = fitted.score(peer.cosines(texts(test)), is_paraphrase(test))
        show(f"MiniLM in {name}", pairs_per_second=rates[name], one_pair_ms=one, accuracy=accuracy)
    return forms[max(rates, key=rates.get)]


def time_other_work(nlp, titles):
    with nlp.select_pipes(enable=["hepara_segmenter", "hepara_syntax"]):
        show("parsing into Docs", headlines_per_second=3000 / seconds(lambda: list(nlp.pipe(titles[-3000:]))))
    for count in (100, 300):
        long = [". ".join(random.Random(seed).sample(titles[:count], count)) for seed in (0, 1)]
        show("long texts", characters=len(long[0]), seconds=seconds(nlp.get_pipe("hepara_paraphrase").compare, *long))


def time_processes(pair):
    compare = ["-m", "spacy_hepara", "compare", *pair]
    with tempfile.TemporaryDirectory() as empty:
        show("hepara compare, first run", **process_figures(*compare, env=os.environ | {"NUMBA_CACHE_DIR": empty}))
    for name, command in {"hepara compare": compare, "import spacy, torch": ["-c", "import spacy, torch"]}.items():
        show(name, seconds=min(process_figures(*command)["seconds"] for _ in range(3)))


def main():
    options = arguments(__doc__)
    train, test = pairs(options, "train", "headlines"), pairs(options, "test", "headlines")
    fresh = list(fresh_pairs(train))
    warm, singles, bulk = fresh[:200], fresh[200:400], fresh[400:]
    nlp, titles = spacy_hepara.load(options.model), all_titles(options)
    time_ours(nlp, warm, bulk, singles, test)
    time_other_work(nlp, titles)
    show("dedup", rows=len(titles), seconds=seconds(lambda: spacy_hepara.dedup(titles, nlp=nlp)))
    time_processes(singles[0])
    fitted_on = random.Random(0).sample(train, 300)
    fastest = time_peers(minilm.forms(options.work / "peers"), warm, bulk[:600], singles, fitted_on, test)
    show("SemHash with MiniLM", seconds=seconds(lambda: SemHash.from_records(titles, model=fastest).self_deduplicate()))


if __name__ == "__main__":
    main()
