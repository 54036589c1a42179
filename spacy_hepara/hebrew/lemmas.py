"""Lemma rules: rewritings learned from one word that carry over to others of its pattern."""

import re
from difflib import SequenceMatcher
from functools import lru_cache

from .normal import FINALS

Rule = tuple[str, str]
UNCHANGED: Rule = ("(.+)", "{}")
_TO_FINAL = dict(zip("כמנפצ", "ךםןףץ", strict=True))


@lru_cache(maxsize=100_000)
def find_rule(form: str, lemma: str) -> Rule:
    """A pattern and a template: מדברים and דיבר give מ(.)(.+)ימ and {}י{}."""
    if form == lemma:
        return UNCHANGED
    form, lemma = form.translate(FINALS), lemma.translate(FINALS)
    steps = SequenceMatcher(None, form, lemma, autojunk=False).get_opcodes()
    longest = max((step for step in steps if step[0] == "equal"), key=lambda s: s[2] - s[1], default=None)
    pattern, template = "", ""
    for step in steps:
        kind, start, end, lemma_start, lemma_end = step
        if kind == "equal":
            pattern += "(.+)" if step is longest else f"({'.' * (end - start)})"
            template += "{}"
        else:
            pattern += re.escape(form[start:end])
            template += lemma[lemma_start:lemma_end].replace("{", "{{").replace("}", "}}")
    return pattern, template


_compiled = lru_cache(maxsize=None)(re.compile)


def apply_rule(rule: Rule, form: str) -> str | None:
    if rule == UNCHANGED:
        return form
    match = _compiled(rule[0]).fullmatch(form.translate(FINALS))
    lemma = rule[1].format(*match.groups()) if match else ""
    if len(lemma) < 2:
        return lemma or None
    return lemma[:-1] + _TO_FINAL.get(lemma[-1], lemma[-1])
