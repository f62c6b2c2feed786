import pytest

from ner_reasoning.text.errors import DataError
from ner_reasoning.text.languages import CHINESE, ENGLISH, OTHER, detect_language, language_of
from tests.helpers import demo_texts


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("\n".join(demo_texts("english")), ENGLISH),
        ("\n".join(demo_texts("english")).upper(), ENGLISH),
        ("Invoice 1234, Oskway Ltd, total due 45.00 USD", ENGLISH),
        ("Alice met Bob in Paris.", ENGLISH),
        ("", ENGLISH),
        ("\n".join(demo_texts("chinese")), CHINESE),
        ("他在Oskway Ltd買了一臺電腦。", CHINESE),
        ("Мира Воскель вчера приехала в Тарнвик (塔).", OTHER),
        ("東京都知事は昨日、大阪府庁を訪問した。", OTHER),
        ("韓道潤은 어제 가람시에 갔다.", OTHER),
        ("Sie spielt seit dem 3. Oktober 2019 beim 1. FC Tarnwick.", OTHER),
        ("La paciente acude al servicio de urgencias por un dolor agudo.", OTHER),
    ],
    ids=range(12),
)
def test_english_and_chinese_are_told_from_everything_else(text, language):
    assert detect_language(text) == language


def test_any_code_names_a_language():
    assert language_of("EN-gb") == language_of("eng") == ENGLISH
    assert language_of("zh_Hant_TW") == CHINESE
    japanese = language_of("ja")
    assert (japanese.code, japanese.encoder) == ("ja", "FacebookAI/xlm-roberta-base")
    assert not japanese.by_character
    with pytest.raises(DataError, match="such as en, zh or de, not 'German'"):
        language_of("German")
