"""What each part is worth. Every row trains one small judge briefly, so compare rows with the first, not the bundle."""

import dataclasses
from pathlib import Path
from unittest.mock import patch

import spacy
from common import arguments, show

from spacy_hepara.pipeline.analysis import HebrewAnalysis
from spacy_hepara.training.fit import fit
from spacy_hepara.training.measure import pair_figures
from spacy_hepara.training.thesis import save_ranking_table

ENCODER = "components.hepara_encoder"
JUDGE = {"components.hepara_paraphrase.model.members": 1, "training.max_steps": 1200, "training.eval_frequency": 1200}


def without_tree(parse):
    return dataclasses.replace(parse, heads=list(range(len(parse.heads))), deps=["ROOT"] * len(parse.deps))


def main():
    options = arguments(__doc__)
    work, folder = options.work, options.work / "ablation"
    save_ranking_table(work)
    variants = {
        "everything": {},
        "no parse": {f"{ENCODER}.trees": "balanced"},
        "no autoencoder training": {"training.optimizer.learn_rate.initial_rate": 0.0},
        "no teacher": {"paths.vectors": (work / "vectors" / "ranking").as_posix()},
        "no word lists": {f"{ENCODER}.lexicon": {"@misc": "spacy_hepara.PlainLexicon.v1"}},
    }
    parse_texts, parsed = HebrewAnalysis.parse_texts, {}
    for name, changes in variants.items():

        def parse_once(analysis, texts, name=name):
            missing = [text for text in texts if text not in parsed]
            parsed.update(zip(missing, parse_texts(analysis, missing), strict=True))
            return [without_tree(parsed[text]) if name == "no parse" else parsed[text] for text in texts]

        with patch.object(HebrewAnalysis, "parse_texts", parse_once):
            trees = {"paths.train": (work / "corpus" / "treebank-trees.spacy").as_posix()}
            fit(Path("configs", "encoder.cfg"), folder / "encoder", work, 0.2, **trees, **changes)
            source = {"paths.encoder": (folder / "encoder" / "model-best").as_posix()}
            fit(Path("configs", "paraphrase.cfg"), folder / "judge", work, 1.0, **source, **JUDGE)
            nlp = spacy.load(folder / "judge" / "model-last")
            for test in ("headlines", "contrast"):
                figures = pair_figures(nlp, work / "corpus" / "test" / f"{test}.jsonl")
                show(f"ablation, {name}, {test}", binary=figures["paraphrase_acc"], three_way=figures["label_acc"])


if __name__ == "__main__":
    main()
