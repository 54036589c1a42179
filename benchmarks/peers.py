"""Off-the-shelf peers, each with a logistic regression fitted on part of the matching train set."""

import random
import time

import numpy as np
import torch
from common import arguments, pairs, show, texts
from sentence_transformers import SentenceTransformer
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from spacy_hepara.training.evaluation import bootstrap_interval

MINILM = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
LABSE = "sentence-transformers/LaBSE"
NLI = "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7"


def character_tfidf(train):
    vectorizer = TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 4), sublinear_tf=True)
    vectorizer.fit(text for pair in train for text in pair)

    def features(batch):
        a, b = map(vectorizer.transform, zip(*batch, strict=True))
        return np.asarray(a.multiply(b).sum(axis=1))

    return features


def embedding(name):
    model = SentenceTransformer(name)

    def features(batch):
        vectors = model.encode([text for pair in batch for text in pair], normalize_embeddings=True, batch_size=64)
        return (vectors[::2] * vectors[1::2]).sum(axis=1, keepdims=True)

    return features


def entailment():
    tokenizer, model = (
        AutoTokenizer.from_pretrained(NLI),
        AutoModelForSequenceClassification.from_pretrained(NLI).float(),
    )

    @torch.inference_mode()
    def features(batch):
        order = np.argsort([len(a) + len(b) for a, b in batch])
        both = [pair for at in order for pair in (batch[at], batch[at][::-1])]
        chunks = (
            tokenizer(*map(list, zip(*both[at : at + 32], strict=True)), padding=True, return_tensors="pt")
            for at in range(0, len(both), 32)
        )
        odds = torch.cat([model(**chunk).logits.log_softmax(1) for chunk in chunks]).view(len(batch), 2, 3)
        return torch.cat([odds.amin(1), odds.amax(1)], dim=1).numpy()[np.argsort(order)]

    return features


def main():
    options = arguments(__doc__, peers="tfidf,minilm,labse,nli", fitted=400)
    every_pair = texts(pairs(options, "train", "headlines") + pairs(options, "train", "contrast"))
    makers = {
        "tfidf": lambda: character_tfidf(every_pair),
        "minilm": lambda: embedding(MINILM),
        "labse": lambda: embedding(LABSE),
        "nli": entailment,
    }
    for peer in options.peers.split(","):
        features = makers[peer]()
        for name in ("headlines", "contrast"):
            train, test = (
                random.Random(0).sample(pairs(options, "train", name), options.fitted),
                pairs(options, "test", name),
            )
            known = features(texts(train))
            start = time.perf_counter()
            unseen = features(texts(test))
            rate = len(test) / (time.perf_counter() - start)
            right = {}
            for task, label in (
                ("binary", lambda row: row["label"] == "paraphrase"),
                ("three_way", lambda row: row["label"]),
            ):
                fitted = make_pipeline(StandardScaler(), LogisticRegression()).fit(known, list(map(label, train)))
                right[task] = fitted.predict(unseen) == np.array(list(map(label, test)))
            figures = {task: found.mean() for task, found in right.items()}
            show(f"{peer}, {name}", **figures, interval=bootstrap_interval(right["binary"]), pairs_per_second=rate)


if __name__ == "__main__":
    main()
