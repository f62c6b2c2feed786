from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ner_reasoning import DataError, Document, Entity
from ner_reasoning.inference.tagging.tuning import Coverage
from ner_reasoning.redaction.placeholders import STYLES, replaced, reversed_replacements
from ner_reasoning.redaction.redactor import Redactor
from ner_reasoning.redaction.threshold import (
    HIGHEST_THRESHOLD,
    default_threshold,
    expected_coverage,
)
from ner_reasoning.text.document import Span
from tests.redaction.helpers import labelled, redacted


def test_one_entity_has_one_placeholder():
    text = "Joren Talbeck sued Oskway. Mira Voskell saw Mr Talbeck. Oskway paid Joren Talbeck."
    document = labelled(text, PER=["Joren Talbeck", "Mira Voskell", "Mr Talbeck"], ORG=["Oskway"])
    assert redacted(document) == "[PER 1] sued [ORG 1]. [PER 2] saw [PER 1]. [ORG 1] paid [PER 1]."
    assert redacted(document, labels=["ORG"]) == text.replace("Oskway", "[ORG 1]")
    assert (
        redacted(document, style="mask") == "█████ sued █████. █████ saw █████. █████ paid █████."
    )


def test_a_placeholder_is_never_one_that_the_text_holds():
    document = labelled("[PER 1] and ［PER 2］ met Voskell.", PER=["Voskell"])
    assert redacted(document) == "[PER 1] and ［PER 2］ met [PER 3]."


@pytest.mark.parametrize(
    ("form", "expected"),
    [
        ("ZOË VOSKELL", "[PER 1]"),
        ("zoe voskell", "[PER 1]"),
        ("Zoe\u0308\u00a0Vos\u00adkell", "[PER 1]"),
        ("Zoë\r\nVoskell", "[PER 1]"),
        ("Ｖｏｓｋｅｌｌ", "[PER 1]"),
        ("V O S K E L L", "[PER 1]"),
        ("Vos-\nkell", "[PER 1]"),
        ("voskell", "[PER 1]"),
        ("Voskell’s, the Voskells", "[PER 1]’s, the [PER 1]s"),
        ("Voskell, Zoë", "[PER 1], [PER 1]"),
        ("ZoeVoskell2.docx", "[PER 1]2.docx"),
        ("https://example.org/zo%C3%AB%20voskell?a", "https://example.org/[PER 1]?a"),
        ("www.voskelllaw.example", "www.[PER 1]law.example"),
        (r"C:\Users\zvoskell", r"C:\Users\z[PER 1]"),
        ("Zoetrope and Voskellian", "Zoetrope and Voskellian"),
    ],
)
def test_a_hidden_name_is_hidden_in_its_other_forms(form, expected):
    document = labelled(f"Zoë Voskell wrote: {form}", PER=["Zoë Voskell"])
    assert redacted(document) == f"[PER 1] wrote: {expected}"


def test_ordinary_words_that_are_also_names_stay():
    text = "Will May of the US says he will, and will, and will tell us, as he may in two years."
    document = labelled(f"{text} For two years.", PER=["Will May"], LOC=["US"], TIME=["two years"])
    assert redacted(document) == (
        "[PER 1] of the [LOC 1] says he will, and will, and will tell us, as he may in [TIME 1]."
        " For two years."
    )


def test_overlaps_and_overruled_entities_are_hidden_as_their_union():
    text = "At Tarnwick Savings Bank Limited today"
    document = labelled(text, LOC=["Tarnwick"], ORG=["Tarnwick Savings Bank", "Bank Limited"])
    assert redacted(document) == "At [ORG 1] today"

    _, longer, shorter = document.entities
    never = Entity(33, 38, "today", "ORG")
    corrected = Document(text, [replace(shorter, correction="always")], removed=[longer, never])
    assert redacted(corrected) == "At [ORG 1] today"


def test_a_models_doubts_give_one_placeholder_and_leave_the_stop():
    text = "Oskway sued. Oskway won. Oskway."
    found = [(0, 6, "ORG", 0.9), (13, 19, "LOC", 0.6), (25, 31, "ORG", 0.9), (25, 32, "LOC", 0.1)]
    entities = [Entity(start, end, text[start:end], *rest) for start, end, *rest in found]
    assert redacted(Document(text, entities)) == "[ORG 1] sued. [ORG 1] won. [ORG 1]."


def test_listed_names_stay_unless_a_party_shares_them():
    text = "Judge Anne Dorrow heard Piet Dorrow and Ulric Marsh. ANNE DORROW, Dorrow, Mr Marsh."
    people = ["Judge Anne Dorrow", "Piet Dorrow", "Ulric Marsh", "Mr Marsh"]
    assert redacted(labelled(text, PER=people), leave=["Anne Dorrow", "Ulric Marsh"]) == (
        "Judge Anne Dorrow heard [PER 1] and Ulric Marsh. ANNE DORROW, [PER 1], Mr Marsh."
    )
    assert redacted(labelled("Piet Dorrow", PER=["Piet Dorrow"]), leave=["Dorrow"]) == "[PER 1]"


def test_chinese_names_keep_their_surnames():
    text = "张建国、张丽和欧阳文静诉晴川公司。李某与李明作证，张 建 国和張麗到庭。约翰·史密斯未到。"
    people = ["张建国", "张丽", "欧阳文静", "李明", "约翰·史密斯"]
    assert redacted(labelled(text, PER=people, ORG=["晴川公司"]), style="surname") == (
        "张某1、张某2和欧阳某诉[ORG 1]。李某与李某1作证，张某1和张某2到庭。[PER 1]未到。"
    )


def test_the_check_fails_on_a_name_that_is_left_or_a_text_that_differs():
    result = Redactor()(labelled("Mira Voskell, and VOSKELL", PER=["Mira Voskell"]))
    faulty = replace(result, replacements=result.replacements[:1])
    with pytest.raises(DataError, match="a hidden name is still"):
        faulty.check(faulty.text)
    with pytest.raises(DataError, match="is not the redacted text"):
        result.check(result.text + ".")
    assert "Voskell" not in repr(result)


WORDS = [
    "Mira",
    "mira",
    "VOSKELL",
    "Mr",
    "张",
    "建国",
    "某",
    "1",
    "[PER 1]",
    "%20",
    "_",
    " ",
    "\n\n",
    ".",
]


@settings(max_examples=150, derandomize=True, deadline=None)
@given(
    st.lists(st.sampled_from(WORDS), min_size=1, max_size=20), st.sampled_from(STYLES), st.data()
)
def test_every_marked_character_is_hidden_and_the_text_can_be_restored(words, style, data):
    document = Document("".join(words))
    offsets = st.integers(0, len(document.text))
    pairs = data.draw(st.lists(st.tuples(offsets, offsets), max_size=4))
    document.add_entities(Span(min(pair), max(pair), "PER") for pair in pairs)
    result = Redactor(style)(document)
    hidden = {at for found in result.replacements for at in range(found.start, found.end)}
    marked = {at for entity in document.entities for at in range(entity.start, entity.end)}
    assert all(document.text[at].isspace() for at in marked - hidden)
    assert replaced(result.text, reversed_replacements(result.replacements)) == document.text
    result.check(result.text)


def test_the_default_threshold_hides_three_tenths_more_than_the_entities():
    rows = [Coverage(0.5, 0.8, 1.0), Coverage(0.02, 0.95, 1.2), Coverage(0.005, 0.99, 1.4)]
    assert default_threshold(rows) == 0.01
    assert default_threshold(rows[:2]) == 0.02
    assert (
        default_threshold([]) == default_threshold([Coverage(0.5, 0.6, 1.5)]) == HIGHEST_THRESHOLD
    )
    assert expected_coverage(rows, 0.01) == rows[1]
    assert expected_coverage(rows, 0.9) is None
