import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ner_reasoning import Document
from ner_reasoning.files.source_file import TableColumn
from ner_reasoning.inference.tagging.tuning import Coverage
from ner_reasoning.redaction.deciding import Decider
from ner_reasoning.redaction.name_pool import NamePool
from ner_reasoning.redaction.other_mentions import MentionFinder
from ner_reasoning.redaction.placeholders import STYLES, Numbering
from ner_reasoning.redaction.plan import Decisions, Mark, Plan
from ner_reasoning.redaction.threshold import (
    MAX_THRESHOLD,
    default_threshold,
    expected_coverage,
)
from ner_reasoning.redaction.whole_columns import judge_columns
from ner_reasoning.text.document import Span
from ner_reasoning.text.replacements import replaced, reversed_replacements
from tests.redaction.helpers import copy_of, labelled, plan_of, redacted


def test_one_entity_has_one_placeholder():
    text = "Joren Talbeck sued Oskway. Mira Voskell saw Mr Talbeck. Oskway paid Joren Talbeck."
    document = labelled(text, PER=["Joren Talbeck", "Mira Voskell", "Mr Talbeck"], ORG=["Oskway"])
    assert redacted(document) == "[PER 1] sued [ORG 1]. [PER 2] saw [PER 1]. [ORG 1] paid [PER 1]."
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
        ("Voskell’s, the Voskells", "[PER 1]’s, the [PER 1]"),
        ("Voskell, Zoë", "[PER 1]"),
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


def test_marks_that_overlap_are_hidden_as_one():
    text = "At Tarnwick Savings Bank Limited today"
    document = labelled(text, LOC=["Tarnwick"], ORG=["Tarnwick Savings Bank", "Bank Limited"])
    assert redacted(document) == "At [ORG 1] today"


def test_a_name_with_two_labels_has_one_placeholder():
    text = "Oskway sued. Oskway won."
    plan = Plan([Mark(0, 6, "Oskway", "ORG", 0.9), Mark(13, 19, "Oskway", "LOC", 0.6)])
    assert copy_of(text, plan) == "[ORG 1] sued. [ORG 1] won."


def test_a_persons_decisions_overrule_the_plan_and_the_pool():
    text = "Mira Voskell met Jo Talbeck. Voskell, or Mimi, left Oskway."
    plan, pool = plan_of(labelled(text, PER=["Mira Voskell", "Jo Talbeck", "Mimi"])), NamePool()
    pool.add(plan)

    def decided(**decisions):
        saved = json.loads(json.dumps([plan.to_json(), Decisions(**decisions).to_json()]))
        return copy_of(
            text, Plan.from_json(saved[0]), pool=pool, **vars(Decisions.from_json(saved[1]))
        )

    assert decided() == "[PER 1] met [PER 2]. [PER 1], or [PER 3], left Oskway."
    assert (
        decided(keep=["Mira Voskell"])
        == "Mira Voskell met [PER 1]. Voskell, or [PER 2], left Oskway."
    )
    assert ". [PER 2], or" in decided(keep=["Mira Voskell"], hide={"Voskell": "PER"})
    assert decided(hide={"oskway": "ORG"}).endswith("left [ORG 1].")
    assert "[PER 1], or [PER 1]," in decided(entities={"mimi": "mira voskell"})
    assert "[PER 3], or [PER 4]," in decided(entities={"Voskell": "her father"})
    assert "met [ORG 1]." in decided(labels={"jo talbeck": "ORG"})
    plan.kept.append((29, 36))
    assert decided() == "[PER 1] met [PER 2]. Voskell, or [PER 3], left Oskway."


def test_a_kept_name_stays_inside_a_longer_mark():
    document = labelled("At Tarnwick County Court", ORG=["Tarnwick County Court"])
    assert redacted(document, keep=["County Court"]) == "At [ORG 1] County Court"


def test_a_name_that_is_sure_in_one_file_is_hidden_in_all_with_one_number():
    documents = [
        labelled("Ask castellan, or P. Castellan, in May."),
        labelled("Will May met Priya Castellan.", PER=["Will May", "Priya Castellan"]),
        labelled("Will Mr Renwick see WILL MAY?", PER=["Renwick"]),
        labelled("Tobias Renwick did.", PER=["Tobias Renwick"]),
    ]
    pool, numbering = NamePool(), Numbering()
    for document in documents:
        pool.add(plan_of(document))
    assert [redacted(document, pool=pool, numbering=numbering) for document in documents] == [
        "Ask [PER 1], or [PER 1], in May.",
        "[PER 2] met [PER 1].",
        "Will Mr [PER 3] see [PER 2]?",
        "[PER 3] did.",
    ]


def test_a_column_is_judged_as_a_whole():
    rows = [
        ["Mira Voskell", "3 May 1970", "3 May 2020", "rang Jo Talbeck about the rota"],
        ["Hope Best", "4 June 1971", "4 May 2020", "paid"],
    ]
    text = "\n".join("\t".join(row) for row in rows)
    columns = [
        TableColumn(heading, [(text.index(c), text.index(c) + len(c)) for c in cells])
        for heading, *cells in zip(["Who", "Date of birth", "Hired", "Note"], *rows, strict=True)
    ]
    plan = judge_columns(text, plan_of(labelled(text, PER=["Mira Voskell", "Jo Talbeck"])), columns)
    assert copy_of(text, plan) == (
        "[PER 1]\t[BIRTH_DATE 1]\t3 May 2020\trang [PER 2] about the rota\n"
        "[PER 3]\t[BIRTH_DATE 2]\t4 May 2020\tpaid"
    )


def test_listed_names_stay_unless_a_party_shares_them():
    text = "Judge Anne Dorrow heard Piet Dorrow and Ulric Marsh. ANNE DORROW, Dorrow, Mr Marsh."
    people = ["Anne Dorrow", "Piet Dorrow", "Ulric Marsh", "Mr Marsh"]
    assert redacted(labelled(text, PER=people), keep=["Anne Dorrow", "Ulric Marsh"]) == (
        "Judge Anne Dorrow heard [PER 1] and Ulric Marsh. ANNE DORROW, [PER 1], Mr Marsh."
    )
    assert redacted(labelled("Piet Dorrow", PER=["Piet Dorrow"]), keep=["Dorrow"]) == "[PER 1]"


def test_chinese_names_keep_their_surnames():
    text = "张建国、张丽和欧阳文静诉晴川公司。李某与李明作证，张 建 国和張麗到庭。约翰·史密斯未到。"
    people = ["张建国", "张丽", "欧阳文静", "李明", "约翰·史密斯"]
    assert redacted(labelled(text, PER=people, ORG=["晴川公司"]), style="surname") == (
        "张某1、张某2和欧阳某诉[ORG 1]。李某与李某1作证，张某1和张某2到庭。[PER 1]未到。"
    )


def test_hidden_names_are_found_in_markup():
    names = MentionFinder(plan_of(labelled("Mira Voskell", PER=["Mira Voskell"])).marks).matcher
    assert names.occurs_in("VoskellHeading")
    assert not names.occurs_in("Admiral")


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
    marks = Decider().decide(document.text, plan_of(document))
    replacements = Numbering(style).replacements(document.text, marks)
    hidden = {at for found in replacements for at in range(found.start, found.end)}
    marked = {at for entity in document.entities for at in range(entity.start, entity.end)}
    assert not any(document.text[at].isalnum() for at in marked - hidden)
    copy = replaced(document.text, replacements)
    assert replaced(copy, reversed_replacements(replacements)) == document.text


def test_the_default_threshold_hides_three_tenths_more_than_the_entities():
    rows = [Coverage(0.5, 0.8, 1.0), Coverage(0.02, 0.95, 1.2), Coverage(0.005, 0.99, 1.4)]
    assert default_threshold(rows) == 0.01
    assert default_threshold(rows[:2]) == 0.02
    assert default_threshold([]) == default_threshold([Coverage(0.5, 0.6, 1.5)]) == MAX_THRESHOLD
    assert expected_coverage(rows, 0.01) == rows[1]
    assert expected_coverage(rows, 0.9) is None


def test_no_mark_covers_a_files_own_syntax():
    document = labelled("Mira Voskell: Voskell, Mira", PER=["Mira Voskell"])
    marks = Decider().decide(document.text, plan_of(document), fixed=[(21, 23)])
    assert [mark.text for mark in marks] == ["Mira Voskell", "Voskell", "Mira"]
