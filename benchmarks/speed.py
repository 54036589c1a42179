"""Speed from raw text, with no headline repeated, beside MiniLM in the same run."""

import random
import statistics
import subprocess
import sys
import time

from common import arguments, show

import spacy_hepara
from spacy_hepara.training.headlines import read_headlines


def seconds(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def in_pairs(items):
    return list(zip(items[::2], items[1::2], strict=False))


def main():
    options = arguments(__doc__, headlines=3000)
    # Neighbours in the files are mostly about one story, as pairs worth comparing are.
    titles = list(dict.fromkeys(text for _, text in read_headlines(options.data).values() if len(text.split()) > 2))
    count = options.headlines
    first, second, third, fourth = (titles[at * count : (at + 1) * count] for at in range(4))
    singles = in_pairs(titles[-200:])
    nlp = spacy_hepara.load(options.model)
    judge = nlp.get_pipe("hepara_paraphrase")
    list(judge.compare_many(in_pairs(titles[-400:-200])))

    with nlp.select_pipes(enable=["hepara_segmenter", "hepara_syntax"]):
        show("segmenting and parsing, as Docs", headlines_per_second=count / seconds(lambda: list(nlp.pipe(first))))
    analysis = judge.encoder.analysis
    show(
        "segmenting and parsing, as in hepara parse",
        headlines_per_second=count
        / seconds(lambda: [analysis.parse_texts(second[at : at + 1024]) for at in range(0, count, 1024)]),
    )
    show("compare_many", pairs_per_second=count / 2 / seconds(lambda: list(judge.compare_many(in_pairs(third)))))
    docs = in_pairs(list(nlp.pipe(fourth)))
    show("encoded Docs", pairs_per_second=len(docs) / seconds(lambda: list(judge.compare_many(docs))))
    show(
        "one pair",
        milliseconds=1000 * statistics.median(seconds(lambda pair=pair: judge.compare(*pair)) for pair in singles),
    )
    for sentences in (10, 100, 300):
        long = [". ".join(random.Random(seed).sample(first[:sentences], sentences)) for seed in (0, 1)]
        show("long texts", characters=len(long[0]), seconds=seconds(lambda long=long: judge.compare(*long)))
    commands = {
        "import spacy, torch": ["-c", "import spacy, torch"],
        "hepara compare": ["-m", "spacy_hepara", "compare", *singles[0]],
    }
    for name, command in commands.items():
        show(
            name,
            seconds=min(
                seconds(
                    lambda command=command: subprocess.run([sys.executable, *command], capture_output=True, check=True)
                )
                for _ in range(2)
            ),
        )

    from peers import MINILM, embedding

    minilm = embedding(MINILM)
    show(
        "MiniLM, one pair",
        milliseconds=1000 * statistics.median(seconds(lambda pair=pair: minilm([pair])) for pair in singles),
    )
    show("MiniLM", pairs_per_second=500 / seconds(lambda: minilm(in_pairs(third)[:500])))


if __name__ == "__main__":
    main()
