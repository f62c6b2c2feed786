import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st

from ner_reasoning import Document
from ner_reasoning.corpus.splitting import LONGEST_SENTENCE, Splitter, _english_tokenizer
from tests.helpers import demo_texts


def split(text, **settings):
    return " / ".join(" ".join(s) for s in Splitter(**settings)(Document(text)).tokens())


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            'Dr. Li paid $3.5 each. "Why?" he asked.',
            'Dr. Li paid $ 3.5 each . / " Why ? " / he asked .',
        ),
        ("J. Tao left the U.S. today", "J. Tao left the U.S. today"),
        ("  Dong\u00a0met\u200bTao\u3000", "Dong met Tao"),
        ("Ｄｏｎｇ，ｈｉ！ Go", "Ｄｏｎｇ ， ｈｉ ！ / Go"),
        ("他借了3.5万元。“好！”她说", "他 借 了 3 . 5 万 元 。 / “ 好 ！ ” / 她 说"),
        ("Anna\r\nBerg came\r\n \r\nNext", "Anna Berg came / Next"),
        ("Zoe\u0308-Marie Zoë-Marie", "Zoe\u0308 - Marie Zoë - Marie"),
        ("", ""),
    ],
)
def test_sentences_and_tokens(text, expected):
    assert split(text) == expected


def test_a_line_break_ends_a_sentence_only_on_request():
    assert split("News\nLi won", split_on_newline=True) == "News / Li won"
    assert split("新闻\n好", split_on_newline=True) == "新 闻 / 好"
    assert split("新闻\n好") == "新 闻 好"


def test_tokens_are_spacys():
    import spacy

    text = "Gonna e-mail U.S.-based firms (e.g. AT&T's) at http://a.example/b? Don't, I cannot..."
    assert split(text).replace(" / ", " ").split() == [
        token.text for token in spacy.blank("en")(text)
    ]


@given(st.text(st.characters() | st.sampled_from(" \n.。\ud800")), st.sampled_from(["en", "zh"]))
def test_tokens_hold_all_of_the_text_but_its_gaps(text, language):
    tokens = [token for s in Splitter(language)(Document(text)).tokens() for token in s]
    assert all(tokens)
    assert "".join(tokens) == "".join(c for c in text if not (c.isspace() or c in "\u200b\ufeff"))


def test_an_endless_sentence_is_cut_with_nothing_lost():
    sentences = Splitter()(Document("好" * (LONGEST_SENTENCE + 5))).sentences
    assert list(map(len, sentences)) == [LONGEST_SENTENCE, 5]


def test_the_tokenizer_equals_that_of_spacys_english():
    text = " ".join([*demo_texts("english"), "can't U.S.-led (e.g. $5.50) http://a.b/c?d :-) 10km"])
    ours, theirs = _english_tokenizer(), spacy.blank("en").tokenizer
    assert [token.text for token in ours(text)] == [token.text for token in theirs(text)]
