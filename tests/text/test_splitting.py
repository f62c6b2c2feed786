import re
import textwrap
from dataclasses import replace

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st

from ner_reasoning import Document, Entity, read_documents
from ner_reasoning.corpus.alignment import align
from ner_reasoning.corpus.formats.records import record_to_document
from ner_reasoning.text.characters import GAP, INVISIBLE
from ner_reasoning.text.splitting import MAX_SENTENCE_TOKENS, Splitter
from ner_reasoning.text.splitting.varying import varied
from ner_reasoning.text.splitting.version1 import _english_tokenizer
from tests.helpers import DEMO, demo_texts


def split(text, **settings):
    return " / ".join(" ".join(s) for s in Splitter(**settings)(Document(text)).tokens())


@pytest.mark.parametrize("rules", [1, 2])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Dr. Li paid $3.5 each. Why? He asked.", "Dr. Li paid $ 3.5 each . / Why ? / He asked ."),
        ("J. Tao left the U.S. today", "J. Tao left the U.S. today"),
        ("Li's dog can't", "Li 's dog ca n't"),
        ("  Dong\u00a0met\u200bTao\u3000", "Dong met Tao"),
        ("Ｄｏｎｇ，ｈｉ！ Go", "Ｄｏｎｇ ， ｈｉ ！ / Go"),
        ("他借了3.5万元。“好！”她说", "他 借 了 3 . 5 万 元 。 / “ 好 ！ ” / 她 说"),
        ("We met Anna\r\nBerg today.\r\n \r\nNext", "We met Anna Berg today . / Next"),
        ("Zoe\u0308-Marie Zoë-Marie", "Zoe\u0308 - Marie Zoë - Marie"),
        ("", ""),
    ],
)
def test_sentences_and_tokens(text, expected, rules):
    assert split(text, rules=rules) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Oskway²,**Leeds**|_Li_™ AT&T", "Oskway ² , ** Leeds ** | _ Li _ ™ AT&T"),
        ("\u2066O'Brien\u2069 of Tarn\u00adwick", "O'Brien of Tarn\u00adwick"),
        ('"Why?" he asked. Yahoo! won.', '" Why ? " he asked . / Yahoo ! won .'),
        ("At Quill Intl. Engrg. Works. The end", "At Quill Intl. Engrg . Works . / The end"),
        ("Tao met Tao. Taos left.", "Tao met Tao . / Taos left ."),
        ("flour\nsalt", "flour / salt"),
        ("Irene\nWhitlock opened the new bakery.", "Irene Whitlock opened the new bakery ."),
        ("At Oskway Ltd. The end", "At Oskway Ltd . / The end"),
        ("他在NBA2K和iPhone 6上", "他 在 NBA2K 和 iPhone 6 上"),
        (
            "Best wishes,\nMira Voskell\nEngineer\nOskway Ltd.",
            "Best wishes , / Mira Voskell / Engineer / Oskway Ltd .",
        ),
        ("Town news\nMira Voskell opened a bakery.", "Town news / Mira Voskell opened a bakery ."),
        ("We need:\n- flour from Leeds\n- salt", "We need : / - flour from Leeds / - salt"),
        ("新闻\n今天，他从北京来到了上\n海。", "新 闻 / 今 天 ， 他 从 北 京 来 到 了 上 海 。"),
    ],
)
def test_names_stand_apart_and_lines_inform_in_splitting_2(text, expected):
    assert split(text, rules=2, language="zh" if re.search("[他]", text) else "en") == expected


@pytest.mark.parametrize("width", [30, 50, 72])
def test_wrapping_cuts_no_name(width):
    for document in read_documents(DEMO / "english" / "train.jsonl"):
        text = textwrap.fill(document.text, width, break_on_hyphens=False)
        if len(text) == len(document.text):
            wrapped = Splitter()(replace(document, text=text))
            assert align(wrapped.entities, wrapped.sentences)[1] == []


def test_a_user_can_add_abbreviations_and_make_every_break_an_end():
    text, words = "Quill Consolid. Works", ["consolid."]
    assert split(text) == split(text, rules=2) == "Quill Consolid . / Works"
    assert split(text, abbreviations=words) == "Quill Consolid . Works"
    assert split(text, abbreviations=words, rules=2) == "Quill Consolid. Works"
    assert split("Bank of\nLeeds", split_on_newline=True) == "Bank of / Leeds"


@given(
    st.text(st.characters() | st.sampled_from(" \n.。\ud800a'\u200e")),
    st.sampled_from(["en", "zh"]),
    st.sampled_from([1, 2, 3]),
)
def test_tokens_hold_all_of_the_text_but_its_gaps_and_read_back(text, language, rules):
    document = Splitter(language, rules=rules)(Document(text))
    tokens = [token for sentence in document.tokens() for token in sentence]
    assert all(tokens) and not re.search(f"[{GAP}]", "".join(tokens))
    assert re.sub(f"[{INVISIBLE}]", "", "".join(tokens)) == re.sub(f"[{GAP}{INVISIBLE}]", "", text)
    assert record_to_document({"text": text, "sentences": document.tokens()}) == document


def test_an_endless_sentence_is_cut_with_nothing_lost():
    sentences = Splitter()(Document("好" * (MAX_SENTENCE_TOKENS + 5))).sentences
    assert list(map(len, sentences)) == [MAX_SENTENCE_TOKENS, 5]


@pytest.mark.parametrize(
    "text, finer, expected",
    [
        (
            "Oslo-based O'Brien's U.S. firm (AT&T).",
            [],
            "Oslo -based O'Brien 's U.S. firm ( AT&T ) .",
        ),
        ("Oslo sold 250mg, 6-4", [], "Oslo sold 250mg , 6-4"),
        ("Osloでは・ない", [], "Oslo で は ・ な い"),
        ("Oslo에서", ["graphemes"], "O s l o 에 서"),
    ],
)
def test_varying_gives_the_tokens_that_a_corpus_would(monkeypatch, text, finer, expected):
    monkeypatch.setattr("ner_reasoning.text.splitting.varying._GIVEN_TOKENS", 1)
    splitter = Splitter("en", finer=finer)
    document = splitter(Document(text, [Entity(0, 4, "Oslo", "LOC")]))
    assert " ".join(map(" ".join, varied(document, splitter).tokens())) == expected


@pytest.mark.parametrize("language", ["english", "chinese"])
def test_varying_moves_sentence_ends_and_harms_no_entity(language):
    documents = list(map(Splitter(), read_documents(DEMO / language / "train.jsonl")))
    changed = [varied(document, Splitter()) for document in documents]
    assert changed == [varied(document, Splitter()) for document in documents]
    assert (
        0.6
        < sum(len(d.sentences) for d in changed) / sum(len(d.sentences) for d in documents)
        < 0.95
    )
    for before, after in zip(documents, changed, strict=True):
        assert "".join(map("".join, after.tokens())) == "".join(map("".join, before.tokens()))
        assert align(after.entities, after.sentences)[1] == []


def test_the_first_rules_equal_spacys_english():
    text = " ".join([*demo_texts("english"), "can't U.S.-led (e.g. $5.50) http://a.b/c?d :-) 10km"])
    ours, theirs = _english_tokenizer(), spacy.blank("en").tokenizer
    assert [token.text for token in ours(text)] == [token.text for token in theirs(text)]
