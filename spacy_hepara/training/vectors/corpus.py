"""Raw text to segmented text and word counts, in bounded memory."""

import json
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from spacy.util import minibatch

from ...hebrew.normal import is_hebrew
from ...parse import Words
from ...pipeline.lookup import vector_key
from ...pipeline.segmenter import Segmenter
from ...progress import progress

SEGMENTED = "segmented.txt"
_COUNTS = "counts.json"
_MOST_COUNTED = 2_000_000
_MOST_KEPT = 100_000


class Counts(NamedTuple):
    """Commonest first."""

    words: dict[str, int]
    # A word with its affixes on, a space and its stem.
    affixed: dict[str, int]

    @classmethod
    def load(cls, folder: Path) -> "Counts":
        return cls(**json.loads((folder / _COUNTS).read_text(encoding="utf-8")))


def is_segmented(folder: Path) -> bool:
    return (folder / _COUNTS).exists()


def segment_corpus(lines: Iterable[str], segmenter: Segmenter, folder: Path) -> None:
    """Write one sentence a line. The counts come last, so they mark the work as complete."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / _COUNTS).unlink(missing_ok=True)
    counters: dict[str, Counter[str]] = {"words": Counter(), "affixed": Counter()}
    with (folder / SEGMENTED).open("w", encoding="utf-8", newline="\n") as output:
        for batch in minibatch(progress(lines, "Segmenting", " lines"), size=1000):
            for words in segmenter.segment(batch):
                keys = vector_key(" ".join(words.norms)).split(" ") if words.norms else []
                output.writelines(" ".join(keys[start:end]) + "\n" for start, end in words.sentences())
                counters["words"].update(keys)
                counters["affixed"].update(_affixed_words(words))
            for name, counter in counters.items():
                if len(counter) > _MOST_COUNTED:
                    counters[name] = Counter(dict(counter.most_common(_MOST_COUNTED // 2)))
    kept = {name: dict(counter.most_common(_MOST_KEPT)) for name, counter in counters.items()}
    partial = folder / f"{_COUNTS}.partial"
    partial.write_text(json.dumps(kept, ensure_ascii=False), encoding="utf-8")
    partial.replace(folder / _COUNTS)


def _affixed_words(words: Words) -> list[str]:
    runs: list[list[str]] = []
    run_end = -1
    for start, end, norm in zip(words.starts, words.ends, words.norms, strict=True):
        if is_hebrew(norm):
            if start == run_end:
                runs[-1].append(norm)
            else:
                runs.append([norm])
            run_end = end
    return [f"{''.join(run)} {max(run, key=len)}" for run in runs if len(run) > 1]
