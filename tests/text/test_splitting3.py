from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ner_reasoning import Document
from ner_reasoning.corpus.adapting import adapted
from ner_reasoning.text.document import Span
from ner_reasoning.text.errors import DataError
from ner_reasoning.text.splitting import Splitter
from ner_reasoning.text.splitting.boundaries import (
    AFTER_DOUBTFUL_END,
    APART,
    IN_WORD,
    boundaries_of,
)
from ner_reasoning.text.splitting.choices import FINER
from ner_reasoning.text.splitting.shapes import MARK, shape_of

SIGNS = {APART: " ", IN_WORD: "+", AFTER_DOUBTFUL_END: " ~"}


def split(text, language="en", **settings):
    """With + inside a word, ~ after a doubtful end and / at a sure one."""
    document = Splitter(language, **settings)(Document(text))
    return " / ".join(
        "".join(
            SIGNS[boundary] + text[start:end]
            for (start, end), boundary in zip(sentence, boundaries_of(text, sentence), strict=True)
        ).strip()
        for sentence in document.sentences
    )


def labelled(marked):
    """A document whose entities stand in square brackets."""
    pieces = marked.replace("]", "[").split("[")
    document, position = Document("".join(pieces)), 0
    for number, piece in enumerate(pieces):
        if number % 2:
            document.add_entities([Span(position, position + len(piece), "X")])
        position += len(piece)
    return document


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("250mg for EUR40, or 1,500.25", "250+mg for EUR+40 , or 1,500.25"),
        ("d'Orvanne l’Institut Ankara'da Li's", "d ' Orvanne l ’ Institut Ankara ' da Li 's"),
        ("McCoy iPhone SmithTel U.S.-led", "McCoy iPhone Smith+Tel U.S . - led"),
        ("TNFα Тарнвикom αβКиев 삼성SDI", "TNF+α Тарнвик+om αβ+Киев 삼성+SDI"),
        ("Zoe\u0308-Łódź मीरा تَرْنْوِك", "Zoe\u0308 - Łódź मीरा تَرْنْوِك"),
        ("\u2066Tarn\u00adwick\u2069 می\u200cرود", "Tarn\u00adwick می\u200cرود"),
        ("ไปบ้าน ភ្នំ 東京タワーへ", "ไ+ป+บ้+า+น ភ្+នំ 東+京+タ+ワ+ー+へ"),
        ("Oskway²,**Leeds**|_Li_™", "Oskway ² , ** Leeds ** | _ Li _ ™"),
        ("Ｄｏｎｇ２，ｈｉ", "Ｄｏｎｇ+２ ， ｈｉ"),
    ],
)
def test_a_token_ends_at_each_change_of_kind(text, expected):
    assert split(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("They agreed. We left", "They agreed . / We left"),
        ('"They agreed."[1] We left', '" They agreed . " [ 1 ] / We left'),
        ("Since 1999. We left", "Since 1999 . / We left"),
        ("Dr. Li of Quill Engrg. Works", "Dr . ~Li of Quill Engrg . ~Works"),
        ("am 3. Oktober, ул. Тарна", "am 3 . ~Oktober , ул . ~Тарна"),
        ("Tarnella subspec. minor", "Tarnella subspec . ~minor"),
        ("they agreed. we left", "they agreed . / we left"),
        ("Aktenzeichen. 12 of Yahoo! Japan", "Aktenzeichen . ~12 of Yahoo ! ~Japan"),
        ("tarnwick.example", "tarnwick . example"),
        ("한도윤은 갔다. 비가 왔다", "한도윤은 갔다 . / 비가 왔다"),
        (
            "वह गई। हम। یہ ہے۔ هل؟ ሰላም።",
            "वह गई । / हम । / یہ ہے ۔ / هل ؟ / ሰላም ።",
        ),
        ("来た。行く", "来+た 。 / 行+く"),
        ("Dear Li,\nMira Voskell\nEngineer", "Dear Li , / Mira Voskell / Engineer"),
        ("Bank of\nLeeds\n \nand more", "Bank of ~Leeds / and more"),
        ("We need:\n- flour from Leeds\n- salt", "We need : / - flour from Leeds / - salt"),
        (
            "News\nIt was opened by Mira\r\nVoskell today.",
            "News / It was opened by Mira ~Voskell today .",
        ),
    ],
)
def test_only_a_sure_end_closes_a_sentence(text, expected):
    assert split(text) == expected


def test_chinese_is_read_by_character_and_by_digit():
    assert split("借3.5万!“好！”iPhone6 25", "zh") == "借+3+.+5+万 ! / “ 好 ！ ” / iPhone+6 2+5"
    assert split("新闻\n今天，他从北京来到了上\n海。", "zh").endswith("了+上 ~海 。")


@pytest.mark.parametrize(
    ("marked", "finer"),
    [
        ("[Dr. Li] met [Mira Voskell].", ()),
        ("[한도윤]은 [가람시]에서 왔다.", ("graphemes",)),
        ("ذهب ل[تارنويك] أمس", ("graphemes",)),
        ("Write to [12 Quay Road\nTarnwick]\nSoon", ("lines",)),
        ("She read [Unfinished. Second Part] twice.", ("stops",)),
        (
            "See pages [12],[14] and [Quill Consolidated.\nWorks]\n" + "x " * 40,
            ("stops", "lines", "digits"),
        ),
    ],
)
def test_the_gold_decides_how_much_finer_to_go(marked, finer):
    document = labelled(marked)
    assert adapted(Splitter(), [document]).finer == finer
    assert adapted(Splitter(rules=2), [document]) == Splitter(rules=2)
    assert adapted(Splitter(), [replace(document, model_labelled="a model")]).finer == ()


def test_a_slip_in_the_labels_does_not_make_every_letter_a_token():
    documents = [labelled("[Mira Voskel]l left."), *[labelled("[Li] met [Tao].")] * 10]
    assert adapted(Splitter(), documents).finer == ()


def test_given_tokens_are_cut_only_for_a_model_that_reads_characters():
    document = Document.from_tokens([["B52", "ไป", "한도"]])
    assert Splitter("th")(document).tokens() == [["B52", "ไ", "ป", "한도"]]
    assert Splitter("ko", finer=["graphemes"])(document).tokens() == [list("B52ไป한도")]


@given(
    st.text(st.characters() | st.sampled_from(" \n.,1aA'\u0301。\u200d")),
    st.sampled_from(list(FINER)),
)
def test_going_finer_takes_no_border_away_and_adds_no_wall(text, way):
    coarse, fine = (Splitter("en", finer=finer)(Document(text)).sentences for finer in ((), (way,)))
    # A combining mark after a digit is a token to the coarse rules, and part of its grapheme.
    borders = {start for s in coarse for start, _ in s if shape_of(text)[start] != MARK}
    assert borders <= {start for s in fine for start, _ in s}
    assert {s[0][0] for s in fine} <= {s[0][0] for s in coarse}


@pytest.mark.parametrize("settings", [{"finer": ["words"]}, {"finer": ["lines"], "rules": 2}])
def test_an_impossible_way_to_go_finer_is_refused(settings):
    with pytest.raises(DataError, match="finer"):
        Splitter(**settings)
