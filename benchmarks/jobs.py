"""dedup, retrieval, search and stream. The stream needs the story files, which are not public."""

from collections import Counter
from datetime import datetime

import numpy as np
import srsly
from common import all_titles, arguments, pairs, show, texts
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

import spacy_hepara
from spacy_hepara.retrieval.analyst import Analysed, Analyst
from spacy_hepara.retrieval.neighbours import candidate_pairs


def dedup_figures(rows, keepers_of):
    """Sentences joined by paraphrase labels are repeats of each other."""
    sentences = list(dict.fromkeys(text for pair in texts(rows) for text in pair))
    ends = np.array([[sentences.index(row[side]) for side in "ab"] for row in rows if row["label"] == "paraphrase"]).T
    count, groups = connected_components(
        coo_array((np.ones(ends.shape[1]), ends), shape=(len(sentences),) * 2), directed=False
    )
    right = [groups[row] == groups[keeper] for row, keeper in enumerate(keepers_of(sentences)) if keeper is not None]
    return {
        "dropped": len(right),
        "true_repeats": np.mean(right),
        "repeats_gone": sum(right) / (len(sentences) - count),
    }


def semhash(sentences):
    from peers import MINILM
    from semhash import SemHash
    from sentence_transformers import SentenceTransformer

    result = SemHash.from_records(sentences, model=SentenceTransformer(MINILM)).self_deduplicate()
    keepers = {found.record: sentences.index(found.duplicate_of) for found in result.filtered}
    return [keepers.get(sentence) for sentence in sentences]


def search_figures(rows, answers_of):
    entries = list(dict.fromkeys(row["a"] for row in rows))
    answers = list(zip(rows, answers_of([row["b"] for row in rows], entries), strict=True))
    return {
        "right_to_paraphrases": np.mean(
            [answer == row["a"] for row, answer in answers if row["label"] == "paraphrase"]
        ),
        "false_to_conflicts": np.mean([answer is not None for row, answer in answers if row["relation"] == "conflict"]),
    }


def labse_search(train):
    """The nearest entry, if its cosine passes the threshold that best tells paraphrases from conflicts in train."""
    from peers import LABSE
    from sentence_transformers import SentenceTransformer

    model = SentenceTransformer(LABSE)
    train = [row for row in train if row["label"] != "partial"][:400]
    cosines = (model.encode([row["a"] for row in train]) * model.encode([row["b"] for row in train])).sum(axis=1)
    same = np.array([row["label"] == "paraphrase" for row in train])
    threshold = max(cosines, key=lambda value: np.mean((cosines >= value) == same))

    def answers(queries, entries):
        return [
            entries[line.argmax()] if line.max() >= threshold else None
            for line in model.encode(queries) @ model.encode(entries).T
        ]

    return answers


def b_cubed(gold, said):
    both, golds, saids = Counter(zip(gold, said, strict=True)), Counter(gold), Counter(said)
    precision = np.mean([both[pair] / saids[pair[1]] for pair in zip(gold, said, strict=True)])
    recall = np.mean([both[pair] / golds[pair[0]] for pair in zip(gold, said, strict=True)])
    return {"precision": precision, "recall": recall, "f": 2 * precision * recall / (precision + recall)}


def retrieval_recall(options, nlp):
    analysed = [text for text in Analyst(nlp).analyse(dict.fromkeys(all_titles(options))) if isinstance(text, Analysed)]
    found = {frozenset([analysed[a].text, analysed[b].text]) for a, b, _ in candidate_pairs(analysed)}
    wanted = texts(row for row in pairs(options, options.split, "headlines") if row["label"] == "paraphrase")
    return {
        "texts": len(analysed),
        "recall": np.mean([frozenset(pair) in found or pair[0] == pair[1] for pair in wanted]),
    }


def main():
    options = arguments(__doc__, split="test", peers=False)
    nlp, rows = spacy_hepara.load(options.model), pairs(options, options.split, "contrast")
    show(
        "dedup",
        **dedup_figures(rows, lambda given: [found.duplicate_of for found in spacy_hepara.dedup(given, nlp=nlp)]),
    )
    show(
        "search",
        **search_figures(
            rows,
            lambda *given: [hits[0].comparison.b if hits else None for hits in spacy_hepara.search(*given, nlp=nlp)],
        ),
    )
    show("retrieval", **retrieval_recall(options, nlp))
    if (stories := options.data / "headlines" / f"stories-{options.split}.jsonl").exists():
        items = sorted(srsly.read_jsonl(stories), key=lambda item: datetime.fromisoformat(item["published"]))
        placed = spacy_hepara.stream([(item["title"], item["published"]) for item in items], nlp=nlp)
        show("stream", **b_cubed([item["gold_story"] for item in items], [found.story for found in placed]))
    if options.peers:
        show("dedup by SemHash with MiniLM", **dedup_figures(rows, semhash))
        show("search by LaBSE", **search_figures(rows, labse_search(pairs(options, "train", "contrast"))))


if __name__ == "__main__":
    main()
