"""Verdicts, explanations, similarity and false alarms of the pipeline."""

import csv
import random
from difflib import SequenceMatcher

import numpy as np
from common import arguments, pairs, show, texts
from scipy.stats import spearmanr

import spacy_hepara
from spacy_hepara.training.evaluation import word_links
from spacy_hepara.training.headlines import read_headlines
from spacy_hepara.training.measure import pair_figures

RANDOM_PAIRS = 50_000


def points_at_the_change(result):
    """For texts one word apart, whether that word is in a conflict or an extra; otherwise None."""
    a, b = result.a.split(), result.b.split()
    changes = [step for step in SequenceMatcher(None, a, b, autojunk=False).get_opcodes() if step[0] != "equal"]
    if len(changes) != 1 or max(changes[0][2] - changes[0][1], changes[0][4] - changes[0][3]) != 1:
        return None
    _, a_start, a_end, b_start, b_end = changes[0]
    plain = word_links(
        spacy_hepara.Comparison(result.a, result.b, "same", 0, 0, [x for x in result.match if x.kind == "match"], True)
    )
    return not any(a_start <= i < a_end or b_start <= j < b_end for i, j in plain)


def main():
    options = arguments(__doc__, split="test")
    nlp = spacy_hepara.load(options.model)
    judge = nlp.get_pipe("hepara_paraphrase")
    for name in ("headlines", "contrast"):
        show(name, **pair_figures(nlp, options.work / "corpus" / options.split / f"{name}.jsonl"))

    rows = pairs(options, options.split, "contrast")
    judged = list(zip(rows, judge.compare_many(texts(rows)), strict=True))
    hard = [
        result.label != "paraphrase"
        for row, result in judged
        if row["kind"] in ("number", "negation", "roles") and row["label"] != "paraphrase"
    ]
    show("number, negation and roles", rows=len(hard), rejected=np.mean(hard))
    pointed = [
        points_at_the_change(result) for row, result in judged if "paraphrase" not in (row["label"], result.label)
    ]
    pointed = [found for found in pointed if found is not None]
    show("one word changed", rows=len(pointed), pointed_at=np.mean(pointed))

    with (options.data / "external" / "hebrew_stsb_dev.csv").open(encoding="utf-8-sig", newline="") as stream:
        rated = [row for row in csv.DictReader(stream) if row["pair_id"] != "stsb-dev-001461"]
    results = judge.try_many((row["sentence1_he"], row["sentence2_he"]) for row in rated)
    similarities = [getattr(result, "similarity", 0.0) for result in results]
    show("stsb", spearman=spearmanr(similarities, [float(row["gold_score"]) for row in rated]).statistic)

    chance = random.Random(0)
    headlines = chance.sample(sorted(read_headlines(options.data).values()), 4000)
    encoded = [
        (day.month, text)
        for (day, _), text in zip(headlines, judge.encoder.encode([text for _, text in headlines]), strict=True)
    ]
    drawn = (chance.sample(encoded, 2) for _ in range(2 * RANDOM_PAIRS))
    drawn = [(a, b) for (month, a), (other, b) in drawn if month != other][:RANDOM_PAIRS]
    alarms = [
        r
        for at in range(0, len(drawn), 2000)
        for r in judge.comparer(drawn[at : at + 2000])
        if getattr(r, "label", "") == "paraphrase"
    ]
    show("random pairs from different months", pairs=len(drawn), paraphrases=len(alarms))


if __name__ == "__main__":
    main()
