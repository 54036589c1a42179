"""Headlines and labelled pairs. The project ships its labels without the outlets' text, and joins them here."""

import unicodedata
from datetime import date, datetime
from pathlib import Path

import srsly

from ..errors import TrainingError
from .clusters import cluster_pairs
from .prepare import sample

UPSTREAM_FILES = ("tok-cann-all-headlines.txt", "headlines.txt")
# Dev and test pairs come from the days after this one.
LAST_TRAINING_DAY = date(2015, 2, 8)
SPLITS = ("train", "dev", "test")


def read_headlines(data: Path) -> dict[str, tuple[date, str]]:
    """Each headline's day and text, by its `file:line` reference."""
    headlines = {}
    for name in UPSTREAM_FILES:
        path = data / "headlines" / name
        if not path.is_file():
            raise TrainingError(f"{path} is missing. Run the fetch step.")
        # Not splitlines: one headline holds a Unicode line separator.
        for number, line in enumerate(path.read_bytes().decode("utf-8-sig").split("\n"), start=1):
            columns = line.split("\t")
            if len(columns) >= 4:
                visible = "".join(c for c in columns[3] if unicodedata.category(c) != "Cf")
                day = datetime.strptime(columns[0][3:13], "%m-%d-%Y").date()
                headlines[f"{name}:{number}"] = (day, " ".join(visible.split()))
    return headlines


def training_headlines(headlines: dict[str, tuple[date, str]]) -> list[str]:
    return list(dict.fromkeys(text for day, text in headlines.values() if day <= LAST_TRAINING_DAY and text))


def prepare_pairs(headlines: dict[str, tuple[date, str]], assets: Path, corpus: Path, size: float) -> None:
    """Each file NAME-SPLIT.jsonl of our labels and pairs becomes SPLIT/NAME.jsonl, beside the clusters' pairs."""
    for split in SPLITS:
        (corpus / split).mkdir(parents=True, exist_ok=True)
        for file in [file for folder in ("labels", "pairs") for file in (assets / folder).glob(f"*-{split}.jsonl")]:
            rows = [_with_text(row, headlines) for row in srsly.read_jsonl(file)]
            srsly.write_jsonl(corpus / split / file.name.replace(f"-{split}", ""), sample(rows, size))
        if split != "test":
            clustered = list(cluster_pairs(assets / "clusters", split))
            srsly.write_jsonl(corpus / split / "clusters.jsonl", sample(clustered, size))


def _with_text(row: dict, headlines: dict[str, tuple[date, str]]) -> dict:
    references = {side: row.pop(f"{side}_ref") for side in "ab" if side not in row}
    if missing := [reference for reference in references.values() if reference not in headlines]:
        raise TrainingError(f"Headline {missing[0]} is missing, so that file is damaged. Fetch it again.")
    return {side: headlines[reference][1] for side, reference in references.items()} | row
