from decimal import Decimal

import pytest
from hypothesis import given
from strategies import typed_text

from spacy_hepara.hebrew.lemmas import apply_rule, find_rule
from spacy_hepara.hebrew.lexicon import HebrewLexicon
from spacy_hepara.hebrew.normal import normalise, normalise_with_offsets
from spacy_hepara.hebrew.pointed import full_spelling
from spacy_hepara.hebrew.sentences import MAX_SENTENCE_TOKENS
from spacy_hepara.hebrew.surface import Surface


@pytest.mark.parametrize(
    ("typed", "normal"),
    [
        ("שָׁלוֹם", "שלום"),
        *[(f"צה{mark}ל", 'צה"ל') for mark in ("״", "”", "“", "''", "׳׳", "’’")],
        *[(f"ג{mark}ירפה", "ג'ירפה") for mark in "׳’‘`´"],
        ("בית־ספר", "בית-ספר"),
        ("\u200fשלום\u200e\u202c", "שלום"),
        ("\ufb20יר \ufb2aלום \ufb4f", "עיר שלום אל"),
        ("תװך", "תווך"),
        ("א\u00a0ב", "א ב"),
        ("10²", "10²"),
    ],
)
def test_normal_forms(typed, normal):
    assert normalise(typed) == normal


@given(typed_text)
def test_offsets_lead_back_to_the_text(text):
    normal, offsets = normalise_with_offsets(text)
    assert len(offsets) == len(normal) + 1
    assert list(offsets) == sorted(offsets)
    assert offsets[-1] == len(text)


@given(typed_text)
def test_tokens_hold_all_but_the_white_space(text):
    words = Surface(text).words({})
    assert "".join(words.norms) == "".join(normalise(text).split())
    assert all(start < end for start, end in zip(words.starts, words.ends, strict=True))
    assert all(end <= start for end, start in zip(words.ends, words.starts[1:], strict=False))


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("ב-2024 ובAI", "ב - 2024 וב ai"),
        ("ג'ורג' ופרופ' לוי", "ג'ורג' ופרופ' לוי"),
        ("אמר 'שלום' והלך", "אמר ' שלום ' והלך"),
        ('ה"גל" עלה 5 ש"ח', 'ה " גל " עלה 5 ש"ח'),
        ('המנכ"לית והח"כים', 'המנכ"לית והח"כים'),
        ("12,000.5 ב-20:30, מינוס -5%", "12,000.5 ב - 20:30 , מינוס -5 %"),
        ("ראו https://example.org/a?b=1.", "ראו https://example.org/a?b=1 ."),
    ],
)
def test_surface_tokens(text, tokens):
    assert Surface(text).tokens.norms == tokens.split()


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("ירד גשם. השמש זרחה! מה עכשיו?", 3),
        ('אמר: "די." והלך.', 2),
        ("ש. לוי שילם 3.5 שקלים", 1),
        ("שורה\nשנשברה", 1),
        ("כותרת\r\n\r\nפסקה", 2),
        ("מילה " * (2 * MAX_SENTENCE_TOKENS), 2),
    ],
)
def test_sentences(text, count):
    assert len(Surface(text).tokens.sentences()) == count


@pytest.mark.parametrize(
    ("words", "values"),
    [
        ("12,000", [12000]),
        ("12 אלף", [12000]),
        ("שלוש מאות עשרים ו חמישה אלף", [325000]),
        ("מיליון ו חצי", [1500000]),
        ("שניים ו חצי מיליון", [2500000]),
        ("אלף ו מאתיים", [1200]),
        ("שנים עשר", [12]),
        ("חמישה - עשר", [15]),
        ("שלושה ו ארבעה", [3, 4]),
        ("מאות אנשים", []),
        ("007", []),
    ],
)
def test_numbers(words, values):
    norms = words.split()
    found = HebrewLexicon().numbers(norms, ["NUM"] * len(norms))
    assert sorted(set(found.values())) == [Decimal(value) for value in values]


@pytest.mark.parametrize(("pointed", "full"), [("חֻלְצָה", "חולצה"), ("סִפּוּר", "סיפור"), ("בֹּקֶר", "בוקר"), ("רֹאשׁ", "ראש")])
def test_full_spelling(pointed, full):
    assert full_spelling(pointed) == full


def test_a_lemma_rule_carries_over_to_its_pattern():
    rule = find_rule("מדברים", "דיבר")
    assert apply_rule(rule, "משלמים") == "שילם"
    assert apply_rule(rule, "ספר") is None
