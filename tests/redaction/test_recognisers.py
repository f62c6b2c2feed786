import pytest

from ner_reasoning import Document
from ner_reasoning.redaction.model_proposer import ModelProposer
from ner_reasoning.redaction.recognising import Recogniser
from tests.redaction.helpers import ScriptedTagger, copy_of, hidden_by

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
    ("ID", "390.533.447-05"),
    ("ID", "203.0.113.58"),
    ("ID", "2001:db8:7f3::c41d"),
    ("ID", "QQ 12 34 56 C"),
    ("ID", "91330212MA2GK5YH7N"),
    ("ID", "https://example.org/team?who=7"),
    ("ADDRESS", "SW1A 2AA"),
    ("SECRET", "ghp_" + "a1B2" * 6),
]


def with_no_model(text):
    return hidden_by(ScriptedTagger(), text)


@pytest.mark.parametrize(("label", "value"), FOUND)
@pytest.mark.parametrize("around", ["It is {} and so on.", "Use {}.", "请用{}联系。"])
def test_known_forms_are_hidden_whole_in_either_width(label, value, around):
    for written in (value, value.translate(FULL_WIDTH)):
        assert with_no_model(around.format(written)) == around.format(f"[{label} 1]")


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
        ("In 1999 4111 1111 1111 1111 was used", "In 1999 [CARD 1] was used"),
        ("On 03.04.2019 020 7946 0958 rang", "On 03.04.2019 [PHONE 1] rang"),
        ("GB82WEST12345698765432 DE89370400440532013000", "[ACCOUNT 1] [ACCOUNT 2]"),
        (
            "Born in Leeds on 4 May 1980, hired 4 May 2001",
            "Born in Leeds on [BIRTH_DATE 1], hired 4 May 2001",
        ),
        ("D.O.B.: 04/05/80", "D.O.B.: [BIRTH_DATE 1]"),
        ("生於1980年5月4日", "生於[BIRTH_DATE 1]"),
        ("Application no. 36689/02 of 2002", "Application no. [ID 1] of 2002"),
        ("（2019）京0105民初12345号，赔偿", "[ID 1]，赔偿"),
        ('{"password": "otter!", "user": "qz"}', '{"password": "[SECRET 1]", "user": "[ID 1]"}'),
        (r"C:\Users\tvoskell\new and /home/tvoskell/x", r"C:\Users\[ID 1]\new and /home/[ID 1]/x"),
        ("0113 496 0142\n3 March 2025", "[PHONE 1]\n3 March 2025"),
        ("0113 496 0142\t3 March 2025", "[PHONE 1]\t3 March 2025"),
        ("See voskell_scan.pdf", "See [ID 1].pdf"),
        ("It is oh seven seven double oh nine oh oh one two three.", "It is [PHONE 1]."),
        ("020 7946 0958, or 02079460958", "[PHONE 1], or [PHONE 1]"),
        ("GB82 WEST 1234 5698\n7654 32 and 4111 1111\n1111 1111", "[ACCOUNT 1] and [CARD 1]"),
        ("+49 30/1234567 or (212)\n555-0187, 123 45 6789", "[PHONE 1] or [PHONE 2], [ID 1]"),
        ("Write to anna.berg@north-\nwater.com now", "Write to [EMAIL 1] now"),
        ("a@example.org,b@example.org", "[EMAIL 1],[EMAIL 2]"),
    ],
)
def test_numbers_are_found_by_a_word_and_among_others(text, expected):
    assert with_no_model(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "It is of 20.09.2002 and 2002-09-20 at 10.30",
        "She claimed 1,250,000.00 euros, or 12 500 000 crowns, in 1998-2004.",
        "The years 2016 2017 2018 2019, and paragraphs 12-14 (see @ 15).",
        "赔偿1234567.89元，另付12000000元，合同于2019年3月1日生效。",
        "Your username will come. The password is required by clause 1.2.3.4 of ISO 27001.",
        "Rent\n1200\n1350\n1400\n1500\nat 2026-05-04T10:00:00Z",
    ],
)
def test_dates_sums_and_clauses_stay(text):
    assert with_no_model(text) == text


def test_a_user_can_add_a_recogniser_or_turn_them_all_off():
    text = "Locker K7 and locker K8, or K9: a@example.org"
    locker = Recogniser("LOCKER", r"K\d", cue="locker", check=lambda value: value != "K8")
    for patterns, expected in [
        ([locker], "Locker [LOCKER 1] and locker K8, or K9: [EMAIL 1]"),
        (False, text),
    ]:
        (plan,) = ModelProposer(ScriptedTagger(), patterns=patterns).propose([Document(text)])
        assert copy_of(text, plan) == expected
