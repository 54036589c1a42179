"""Each ingredient's share in the word vectors: the table is built again without it."""

from pathlib import Path

from common import arguments, show

from spacy_hepara.training.vectors import relations
from spacy_hepara.training.vectors.blend import INGREDIENTS, blend
from spacy_hepara.training.vectors.corpus import Counts
from spacy_hepara.training.vectors.ngrams import fit_table
from spacy_hepara.training.vectors.similarity import rank_correlation, read_ratings


def main():
    options = arguments(__doc__)
    ratings = read_ratings(options.data / "lexical" / "simlex-hebrew.txt")
    dev = read_ratings(Path("assets", "lexical", "similarity-dev.tsv"))
    listed = {*relations.listed("synonyms"), *relations.listed("antonyms")}
    unlisted = [rating for rating in ratings if tuple(sorted(rating[:2])) not in listed]
    show("simlex", pairs=len(ratings), in_no_list=len(unlisted))
    counts = Counts.load(options.work / "vectors")
    choices = [
        INGREDIENTS,
        ["ranking"],
        ["teacher"],
        *([name for name in INGREDIENTS if name != left] for left in ("ranking", "wordnet", "lists")),
    ]
    for ingredients in choices:
        table = fit_table(blend(options.work, options.data / "lexical", ingredients), counts)
        scores = {
            name: rank_correlation(table, rated)
            for name, rated in (("simlex", ratings), ("in_no_list", unlisted), ("dev", dev))
        }
        show(" + ".join(ingredients), **scores)


if __name__ == "__main__":
    main()
