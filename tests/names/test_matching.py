import pytest
from hypothesis import given
from hypothesis import strategies as st

from ner_reasoning.names.matching import Matcher


def found(words, tokens):
    matches = Matcher({word: index for index, word in enumerate(words)}).find(tokens)
    return sorted((start, end, words[index]) for start, end, index in matches)


@given(st.lists(st.text("北海道", min_size=1, max_size=4), unique=True), st.text("北海道去"))
def test_matches_equal_brute_force(words, text):
    stretches = ((s, e, text[s:e]) for s in range(len(text)) for e in range(s + 1, len(text) + 1))
    assert found(words, list(text)) == [match for match in stretches if match[2] in words]


@pytest.mark.parametrize(
    ("word", "tokens", "spans"),
    [
        ("New York", ["in", "New", "York", "now"], [(1, 3)]),
        ("New York", ["New", "Yorker"], []),
        ("York", ["NewYork"], []),
        ("apart", ["a", "part"], []),
        ("AT&T", ["AT", "&", "T"], [(0, 3)]),
        ("St. John's", ["St.", "John", "'s"], [(0, 3)]),
        ("B52 Club", ["B", "52", "Club"], [(0, 3)]),
        ("152", ["1", "52"], []),
        ("บ้านคำ", ["บ้", "า", "น", "คำ"], [(0, 4)]),
        ("iPhone 6", list("买iPhone6了"), [(1, 8)]),
        ("卡拉OK", ["...", *"卡拉OK"], [(1, 5)]),
    ],
)
def test_words_match_however_the_text_was_cut(word, tokens, spans):
    assert found([word], tokens) == [(*span, word) for span in spans]
