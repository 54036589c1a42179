"""Time and peak memory of whole commands as their input grows. --runs picks among the functions below."""

import random
import re
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import islice

import requests
import srsly
from common import all_titles, arguments, pairs, process_figures, show, texts

import spacy_hepara

_ITEMS_IN_A_DAY = 2000
_HAS_HEBREW = re.compile("[א-ת]")
_TEMPLATE = "ההזמנה שלך על סך {} שקלים נשלחה היום מהמחסן"
_REWORDED = "היום נשלחה מהמחסן ההזמנה שלך על סך {} שקלים"


def made_texts(options, count):
    """The raw text, cut twice over into pieces as long as headlines. The cuts overlap as reports of one event do."""
    chance = random.Random(0)

    def pieces():
        with (options.work / "corpus" / "raw.txt").open(encoding="utf-8") as lines:
            for words in map(str.split, lines):
                for start in (0, 4):
                    while len(piece := words[start : start + chance.randint(6, 12)]) >= 4:
                        yield " ".join(piece)
                        start += len(piece)

    found = list(islice(filter(_HAS_HEBREW.search, pieces()), count))
    if len(found) < count:
        raise SystemExit(f"The raw text gives only {len(found):,} pieces.")
    return found


def dated(titles, in_a_day=_ITEMS_IN_A_DAY):
    step = 86400 // in_a_day
    return (
        {"title": title, "published": 1_600_000_000 + row * step, "source": row % 7} for row, title in enumerate(titles)
    )


def model_option(options):
    return ["--model", options.model] if options.model else []


def run(options, name, rows, *command):
    """Returns the path of the results."""
    folder = options.work / "scale" / name.replace(" ", "-")
    folder.mkdir(parents=True, exist_ok=True)
    source, target = folder / "in.jsonl", folder / "out.jsonl"
    srsly.write_jsonl(source, rows)
    figures = process_figures("-m", "spacy_hepara", *command, source, "--output", target, *model_option(options))
    with target.open("rb") as lines:
        show(name, **figures, rows_written=sum(1 for _ in lines))
    return target


def compare(options):
    for count in (3_000, 30_000):
        given = made_texts(options, 2 * count)
        rows = ({"a": a, "b": b} for a, b in zip(given[::2], given[1::2], strict=True))
        run(options, f"compare {count}", rows, "compare", "--pairs")


def stream(options):
    for count in (1_000, 10_000):
        run(options, f"stream {count}", dated(all_titles(options)[:count], 100), "stream")


def dedup(options):
    titles = all_titles(options)
    for given in (titles[: len(titles) // 10], titles):
        run(options, f"dedup {len(given)}", ({"text": text} for text in given), "dedup")


def crowded(options):
    """200K rows, half of them exact repeats or one template. Repeats found without that crowd must still be found."""
    chance = random.Random(0)
    planted = list(dict.fromkeys(text for pair in texts(pairs(options, "test", "contrast")) for text in pair))
    planted += [form.format(number) for form in (_TEMPLATE, _REWORDED) for number in range(1000, 51_000, 250)]
    plain = made_texts(options, 100_000 - len(planted))
    crowd = plain + chance.choices(plain, k=50_000) + [_TEMPLATE.format(n + 0.5) for n in range(1000, 51_000)]
    rows = [(chance.random(), text, False) for text in crowd]
    rows = sorted(rows + [(place / len(planted), text, True) for place, text in enumerate(planted)])
    results = srsly.read_jsonl(run(options, "dedup crowded", ({"text": text} for _, text, _ in rows), "dedup"))
    dropped = {text for (_, text, is_planted), row in zip(rows, results, strict=True) if is_planted and not row["keep"]}
    alone = spacy_hepara.dedup(planted, nlp=spacy_hepara.load(options.model))
    wanted = {text for text, found in zip(planted, alone, strict=True) if not found.keep}
    show("planted repeats", found_alone=len(wanted), of_those_in_the_crowd=len(wanted & dropped))


def others(options):
    rows = [{"text": text} for text in all_titles(options)[:5000]]
    entries = run(options, "parse", rows, "parse", "--lines").with_name("in.jsonl")
    run(options, "search", rows[::5], "search", "--in", entries)
    run(options, "thesaurus", rows, "thesaurus")
    run(options, "summarize", rows[:1000], "summarize")


def server(options):
    given = [{"a": a, "b": b} for a, b in texts(pairs(options, "test", "headlines"))]
    command = [sys.executable, "-m", "spacy_hepara", "serve", "--port", "0", *model_option(options)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            address = re.search(r"http://[\d.:]+", process.stderr.readline())[0]

            def rate(path, bodies, clients, count):
                start = time.perf_counter()
                with ThreadPoolExecutor(clients) as pool:
                    for response in pool.map(lambda body: requests.post(address + path, json=body), bodies):
                        response.raise_for_status()
                return count / (time.perf_counter() - start)

            rate("/api/compare", given[:5], 1, 5)
            one, many = rate("/api/compare", given[:100], 1, 100), rate("/api/compare", given[100:400], 16, 300)
            batch = rate("/api/compare/batch", [{"pairs": given[400:]}], 1, len(given[400:]))
            show("server, pairs a second", one_client=one, sixteen_clients=many, one_batch=batch)
        finally:
            process.terminate()


def huge_dedup(options):
    run(options, "dedup huge", ({"text": text} for text in made_texts(options, options.huge)), "dedup")


def huge_mine(options):
    run(options, "mine huge", dated(made_texts(options, options.huge)), "corpus", "mine")


def main():
    options = arguments(__doc__, runs="compare,stream,dedup,crowded,others,server", huge=1_400_000)
    runs = {
        function.__name__: function
        for function in (compare, stream, dedup, crowded, others, server, huge_dedup, huge_mine)
    }
    for name in options.runs.split(","):
        runs[name](options)


if __name__ == "__main__":
    main()
