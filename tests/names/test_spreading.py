import pytest
from hypothesis import given
from hypothesis import strategies as st

from ner_reasoning import DataError, Document
from ner_reasoning.names.row_names import with_known_names
from ner_reasoning.names.searching import FoldedText, NameMatcher
from ner_reasoning.names.spreading import spread
from ner_reasoning.text.document import Span
from ner_reasoning.text.view import View
from tests.helpers import named
from tests.names.marked import document_of, unmarked


@pytest.mark.parametrize(
    "marked",
    [
        "{Talbeck} lost. [Joren Talbeck] said that {Talbeck}'s and {Joren}'s were Talbeckian.",
        "[Joren Talbeck]: {JOREN  TALBECK}, {Joren\nTalbeck}, {joren talbeck}, {J. R. Talbeck}",
        "[Mr Joren Peter Talbeck] is {Joren Talbeck}, or {Tal\u00adbeck}. Mr Other is not.",
        "[Niall O'Dervan] or {O’Dervan}; [Gündüz] or {GUNDUZ} or {Gu\u0308ndu\u0308z}",
        "[Will Rose] will pick a rose, and write to {rose}@example.org.",
        "[Anna van Dijk] drove a van. Van Halen played for {Van Dijk}.",
        "[Prince Bo King] was a prince. {King} and [Anh Le] met {Le}.",
        "[LEE] and [Bo Talbeck]: {Lee} met the {Talbecks}.",
        "[李明]起诉。审判员 {李\u3000明}，{李\n明}",
        "[Lech Wałęsa] or {Walesa}, {LechWalesa} or {Wa%C5%82%C4%99sa}, but no Walesan",
        "[Anna Strauß] signs {STRAUSS}.",
        "[US|LOC] law binds us. Us? The {US|LOC}.",
        "[Norvane Energy Holdings Ltd|ORG], {Norvane Energy Holdings|ORG}, {Norvane|ORG}",
        "[Norvane Energy Holdings|ORG] is {NEH|ORG}, not neh or Norvane Shipping.",
        "[National Bank|ORG] is no National.",
        "[New York|LOC] is not York or New.",
        "[7|NUM] of 7 in [1995|DATE], {1995|DATE} and 19950; [5 May 2001|DATE] is not May.",
        "[Oslo|LOC] has the [Bank of Oslo|ORG].",
        "[欧阳书怡]到了。{歐陽書怡}说，{欧阳女士}就是{书怡}，住在欧洲。",
        "[晴川能源有限公司|ORG]成立，{晴川能源|ORG}上市。",
        "[iPhone|MISC]很好，买{iPhone|MISC}了",
    ],
)
def test_what_spreads(marked):
    before, after = map(document_of, unmarked(marked))
    assert spread(before).spans() == after.spans()


def test_a_mention_says_where_it_came_from_and_a_half_found_name_grows():
    document = spread(document_of("[Joren Talbeck] met Joren [Talbeck]."))
    assert [entity.to_json() for entity in document.entities] == [
        {"start": 0, "end": 13, "text": "Joren Talbeck", "label": "PER"},
        {"start": 18, "end": 31, "text": "Joren Talbeck", "label": "PER", "spread_from": (0, 13)},
    ]


def test_what_is_not_allowed_does_not_spread():
    document = spread(
        document_of("[May Lee] left in May, Lee said."), lambda text, _: text != "May"
    )
    assert named(document) == [("May Lee", "PER"), ("Lee", "PER")]


@given(
    st.lists(st.sampled_from(["Ann", "Lee", "Bo", "of", "Ltd"]), min_size=1, max_size=12),
    st.lists(st.tuples(st.integers(0, 11), st.integers(1, 3), st.sampled_from(["PER", "ORG"]))),
)
def test_every_repeat_is_covered_and_nothing_is_uncovered(words, runs):
    document = Document(" ".join(words))
    starts = [len(" ".join(words[:n])) + (n > 0) for n in range(len(words))]
    document.add_entities(
        Span(starts[n], len(" ".join(words[: n + size])), label)
        for n, size, label in runs
        if n < len(words)
    )
    covered = {at for entity in spread(document).entities for at in range(entity.start, entity.end)}
    for entity in document.entities:
        for start in starts:
            if f"{document.text} ".startswith(f"{entity.text} ", start):
                assert covered >= set(range(start, start + len(entity.text)))


@given(
    st.text("ab \n", max_size=14).filter(lambda text: View(text).text == text),
    st.sampled_from(["a", "ab", "a b", "b a a"]),
)
def test_the_search_equals_brute_force(text, name):
    def key_of(written):
        return " ".join(written.split())

    def is_border(left, right):
        return not (left[-1:].isalpha() and right[:1].isalpha())

    expected = [
        (start, end, name)
        for end in range(1, len(text) + 1)
        for start in range(end)
        if (text[start] + text[end - 1]).isalpha() and name == key_of(text[start:end])
        if is_border(text[:start], text[start:]) and is_border(text[:end], text[end:])
    ]
    assert list(NameMatcher({name: 1}).find(FoldedText(text))) == expected


@pytest.mark.parametrize(
    "names", [{"Joren Talbeck": "PARTY"}, [{"name": "Joren Talbeck", "label": "PARTY"}]]
)
def test_a_rows_names_overrule_and_their_short_forms_are_found(names):
    text = "[JOREN|LOC] TALBECK v. [Joren Talbeck Ltd|ORG]. Mr Talbeck lost."
    document = with_known_names(document_of(text, known_names=names))
    assert [(e.text, e.label, e.correction) for e in document.entities] == [
        ("JOREN TALBECK", "PARTY", "always"),
        ("Joren Talbeck Ltd", "ORG", None),
        ("Talbeck", "PARTY", "always"),
    ]
    assert [entity.text for entity in document.removed] == ["JOREN"]


@pytest.mark.parametrize("names", ["Ann", {"Ann": 3}, [""], [["Ann", "PER"]]])
def test_a_rows_names_are_checked(names):
    with pytest.raises(DataError, match="known_names"):
        Document("Ann", known_names=names)


def test_a_text_too_long_for_a_name_is_not_searched_for():
    document = document_of(f"[{'a' * 301}], {'a' * 301}, [{'b' * 300}], {'b' * 300}")
    assert [entity.text[0] for entity in spread(document).entities] == ["a", "b", "b"]
