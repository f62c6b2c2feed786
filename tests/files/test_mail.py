"""A mail comes back as a mail, which Python's own parser reads with no defect."""

import email
import email.policy
from email.message import EmailMessage
from io import BytesIO

import pytest

from ner_reasoning.files.kinds import open_documents
from ner_reasoning.files.source_file import FileOptions, Refusal
from ner_reasoning.text.replacements import Replacement, replaced
from tests.files.sheets_and_mail import SAMPLES, copy_of, counts, opened, replacements_of


def parsed(content):
    mail = email.message_from_bytes(content, policy=email.policy.default)
    assert not any(part.defects for part in mail.walk())
    assert not any(value.defects for value in mail.values())
    return mail


def body(mail):
    return mail.get_body().get_content().replace("\r\n", "\n")


def test_headers_keep_their_names_and_stay_valid():
    source = opened("mail_header_labels_hidden.eml")
    mail = parsed(copy_of(source, "accounts@example.net", "tobias@example.org"))
    assert [mail[name].groups[0].display_name for name in ("From", "To")] == ["[X 1]", "[X 2]"]
    assert mail["Cc"].addresses[0].addr_spec == "priya@example.org"
    assert (mail["Subject"], mail["Date"].datetime.day) == ("overdue invoice", 18)
    assert body(mail) == "Please pay it when you can.\n"
    assert source.text[slice(*source.fixed[0])] == "From: "


def test_an_address_that_is_put_back_is_an_address_again():
    copy = copy_of(opened("mail_header_labels_hidden.eml"), "accounts@example.net")
    (source,) = open_documents(BytesIO(copy), "copy.eml", FileOptions())
    start = source.text.index("[X 1]")
    back = Replacement(start, start + 5, "[X 1]", "X", "accounts@example.net")
    source.write([back], restored := BytesIO())
    (address,) = parsed(restored.getvalue())["From"].addresses
    assert address.addr_spec == "accounts@example.net"


def test_a_header_labelled_gb2312_may_hold_gbk():
    source = opened("gbk_in_gb2312_header.eml")
    assert source.text.startswith("From: 邱喆 <qz@example.cn>") and "\ufffd" not in source.text
    mail = parsed(copy_of(source, "qz@example.cn"))
    assert mail["From"].groups[0].display_name == "邱喆 <[X 1]>"
    assert body(mail) == "邱喆已经签字。\n" and mail["Subject"] in source.text


@pytest.mark.parametrize(
    ("content", "text"),
    [
        ("To: 邱喆\nContent-Type: text/plain; charset=gbk\n\n好".encode("gbk"), "To: 邱喆\n\n好"),
        (b"To: =?utf-8?b?6YKx5Q==?=\n =?utf-8?b?loY=?=\n\nx", "To: 邱喆\n\nx"),
        (b"To: a\n\nZo\xc3\xab", "To: a\n\nZoë"),
        (b"Content-Type: text/plain; format=flowed\n\n>> Ola \n>> Fenn \n> no", "Ola Fenn \nno"),
        (
            b"Content-Type: text/plain; name*=gb2312''%C7%F1%86%B4.txt\n\nx",
            "Attachment: 邱喆.txt\n\nx",
        ),
    ],
)
def test_text_as_mail_programs_encode_it(content, text):
    assert opened("a.eml", content).text == text


def test_quote_marks_never_stand_inside_a_name_and_come_back():
    source = opened("flowed_quote.eml")
    assert source.text.endswith("I spoke to Helen Marsh yesterday.")
    assert body(parsed(copy_of(source, "Helen Marsh"))) == "> I spoke to [X 1] yesterday.\n"

    source = opened("quoted_reply_wraps_details.eml")
    mail = parsed(copy_of(source, "GB33 BUKB 2020\n1555 5555 55", "quiet.otter@\nexample.net"))
    assert body(mail).splitlines()[2:5] == [
        "> > Please send the money to [X 1]",
        "> >  and confirm to [X 2]",
        "> >  or ring me on 020 7946",
    ]


def test_outlooks_mail_comes_back_as_eml():
    source = opened("outlook_msg_refused.msg")
    mail = parsed(copy_of(source, "Priya Castellan", "Tobias Renwick", "Corwin Adeyemi"))
    assert (source.suffix, mail["Subject"]) == (".eml", "parking space")
    assert mail["From"].groups[0].display_name == "[X 1] <pc@example.net>"
    assert mail["To"].groups[0].display_name == "[X 2]"
    assert body(mail).startswith("From next month the space by the gate goes to [X 3]")


@pytest.fixture
def full_mail():
    inner = EmailMessage()
    inner["From"] = "Ola Quill <o@example.org>"
    inner.set_content("Quill, of Tromsø", charset="latin-1")
    mail = EmailMessage()
    mail["Subject"], mail["Message-ID"], mail["X-Zarbeck"] = "Quill", "<1@zarbeck>", "Zarbeck"
    mail.set_content("Only Zarbeck's old program shows this")
    page = '<p>Dear <a href="//zarbeck">Quill</a><p hidden>Zarbeck</p><img src="cid:1">'
    mail.add_alternative(page, "html")
    mail.get_payload()[1].add_related(b"Zarbeck", "image", "png", cid="<1>")
    mail.add_attachment("Day;Quill\nMonday;early\n", "csv", filename="Quill_rota.CSV")
    workbook = (SAMPLES / "hidden_rows.xlsx").read_bytes()
    mail.add_attachment(workbook, "application", "octet-stream", filename="claims.xlsx")
    mail.add_attachment(b"Zarbeck", "application", "zip", filename="more.zip")
    mail.add_attachment(b"Zarbeck", "application", "octet-stream", filename="broken.xlsx")
    mail.add_attachment(inner)
    return opened("a.eml", bytes(mail))


def test_each_attachment_comes_back_in_its_own_kind_or_is_counted(full_mail):
    mail = parsed(copy_of(full_mail, "Quill"))
    rota, claims, forwarded = mail.iter_attachments()
    assert "<span>[X 1]</span>" in body(mail)
    assert rota.get_filename() == "[X 1] rota.csv"
    assert rota.get_content().split() == ["Day;[X", "1]", "Monday;early"]
    assert "author: Peter [X 1]" in opened(claims.get_filename(), claims.get_content()).text
    assert body(forwarded.get_content()) == "[X 1], of Tromsø\n"
    for part in mail.walk():
        everything = f"{part.items()} {part.get_payload(decode=True)}".lower()
        assert "zarbeck" not in everything and "quill" not in everything
    lost = [count for kind, count in full_mail.left_out.items() if kind.is_unread]
    assert lost == [1, 1]
    assert [counts(full_mail)[kind] for kind in ("technical header", "hidden row")] == [2, 1]


def test_an_attached_table_keeps_its_columns_and_places(full_mail):
    heading, (cell,) = full_mail.columns[1]
    assert (heading, full_mail.text[slice(*cell)]) == ("Quill", "early")
    assert full_mail.locate(cell) == "attachment 1, row 2, column 2"
    replacements = full_mail.with_repeats(replacements_of(full_mail, "Quill"))
    assert "Quill" not in replaced(full_mail.text, replacements)


def test_an_attachment_that_takes_a_mail_past_the_limit_is_left_out():
    mail = EmailMessage()
    mail.set_content("a" * 50)
    mail.add_attachment("b" * 60, filename="b.txt")
    source = opened("a.eml", bytes(mail), max_characters=100)
    assert source.text == "a" * 50 + "\n\nAttachment: b.txt" and counts(source) == {"attachment": 1}


def test_each_message_of_a_mailbox_is_a_document():
    box = "".join(f"From a@b Mon Mar 4 09:00 2024\nTo: {n}\n\n>From Oslo\n\n" for n in "AB")
    sources = list(open_documents(BytesIO(box.encode()), "a.mbox", FileOptions()))
    assert [source.text for source in sources] == ["To: A\n\nFrom Oslo", "To: B\n\nFrom Oslo"]
    assert body(parsed(copy_of(sources[1], "Oslo"))) == "From [X 1]\n"


def test_a_body_in_an_unknown_encoding_is_refused_with_the_option():
    with pytest.raises(Refusal, match="--encoding"):
        opened("a.eml", b"To: a\n\nZo\xeb")
    assert opened("a.eml", b"To: a\n\nZo\xeb", encoding="cp1252").text.endswith("Zoë")
