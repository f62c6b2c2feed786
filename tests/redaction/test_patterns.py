import pytest

from ner_reasoning import Document
from tests.redaction.helpers import redacted

FULL_WIDTH = {code: code + 0xFEE0 for code in range(0x21, 0x7F)}

FOUND = [
    ("EMAIL", "m.voskell+rent@mail.example.org"),
    ("EMAIL", "zoë.o'dervan@tarnwick-law.example"),
    ("PHONE", "+44 20 7946 0958"),
    ("PHONE", "+44 (0)20 7946 0958"),
    ("PHONE", "020 7946 0958"),
    ("PHONE", "07700 900123"),
    ("PHONE", "(202) 555-0143"),
    ("PHONE", "555-123-4567"),
    ("PHONE", "202\u2011555\u20110143"),
    ("PHONE", "+33\u00a01\u00a099\u00a000\u00a012\u00a034"),
    ("PHONE", "13800138000"),
    ("PHONE", "138 0013 8000"),
    ("PHONE", "010-12345678"),
    ("CARD", "4111 1111 1111 1111"),
    ("CARD", "4111-1111-1111-1112"),  # mistyped
    ("CARD", "3782 822463 10005"),
    ("CARD", "4111111111111111"),
    ("ACCOUNT", "GB82 WEST 1234 5698 7654 32"),
    ("ACCOUNT", "DE89370400440532013000"),
    ("ACCOUNT", "6222020200112233445"),
    ("ID", "11010519491231002X"),
    ("ID", "110105194912310021"),  # mistyped
    ("ID", "110105491231002"),
    ("ID", "078-05-1120"),
]


@pytest.mark.parametrize(("label", "value"), FOUND)
@pytest.mark.parametrize("around", ["It is {} and so on.", "Use {}.", "请用{}联系。"])
def test_known_forms_are_hidden_whole_in_either_width(label, value, around):
    for written in (value, value.translate(FULL_WIDTH)):
        assert redacted(Document(around.format(written))) == around.format(f"[{label} 1]")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Account no. 31926819, sort code 60-16-13",
            "Account no. [ACCOUNT 1], sort code [ACCOUNT 2]",
        ),
        ("Tel: 7946 0958", "Tel: [PHONE 1]"),
        ("电话：62345678。", "电话：[PHONE 1]。"),
        ("13800138000 13900139000", "[PHONE 1] [PHONE 2]"),
        ("In 2019 4111 1111 1111 1111 was used", "In [CARD 1] was used"),
        ("On 03.04.2019 020 7946 0958 rang", "On 03.04.2019 [PHONE 1] rang"),
        ("GB82WEST12345698765432 DE89370400440532013000", "[ACCOUNT 1] [ACCOUNT 2]"),
        ("a@example.org,b@example.org", "[EMAIL 1],[EMAIL 2]"),
    ],
)
def test_numbers_are_found_by_a_word_and_among_others(text, expected):
    assert redacted(Document(text)) == expected


@pytest.mark.parametrize(
    "text",
    [
        "Application no. 36689/02, of 20.09.2002 and 2002-09-20 at 10.30",
        "She claimed 1,250,000.00 euros, or 12 500 000 crowns, in 1998-2004.",
        "The years 2016 2017 2018 2019, and paragraphs 12-14 (see @ 15).",
        "（2019）京0105民初12345号，赔偿1234567.89元。",
    ],
)
def test_dates_sums_and_case_numbers_stay(text):
    assert redacted(Document(text)) == text
