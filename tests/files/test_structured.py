"""HTML, JSON, logs and cards keep their syntax, and hold only what a reader saw."""

import io
import json
import re

import pytest

from ner_reasoning.files import html, structured
from ner_reasoning.files.copying import write_checked
from ner_reasoning.files.kinds import open_documents
from ner_reasoning.files.source_file import FileOptions, Refusal
from ner_reasoning.text.replacements import Replacement


def opened(name, content):
    (source,) = open_documents(io.BytesIO(content.encode()), name, FileOptions())
    return source


def copy_of(source, pattern):
    found = re.finditer(pattern, source.text)
    hidden = [Replacement(*match.span(), match[0], "PER", "[PER 1]") for match in found]
    write_checked(source, hidden, copy := io.BytesIO())
    return copy.getvalue().decode()


@pytest.mark.parametrize(
    "markup",
    [
        '<p style="display:none">secret</p>',
        "<div hidden><b>secret</b></div>",
        '<span style="font-size:0">secret</span>',
        '<span style="opacity: 0.0">secret</span>',
        '<span style="VISIBILITY:hidden">secret</span>',
        '<font color="#fefefe">secret</font>',
        '<span style="background:black">secret</span>',
        '<div style="max-height:0;overflow:hidden">secret</div>',
        '<div style="position:absolute;left:-9999px">secret</div>',
        "<style>/* a */ i, .note {display:none} @media print {.note {display:block}}</style>"
        "<p class=note>secret</p>",
        "<style>#a {display:none} .b {display:block}</style><p id=a class=b>secret</p>",
        "<style>u {display:none !important}</style><u style='display:inline'>secret</u>",
        "<dialog>secret</dialog>",
    ],
)
def test_what_a_browser_hides_is_left_out_and_counted(markup):
    page = opened("a.html", f"<p>Seen</p>{markup}")
    assert page.text == "Seen" and +page.left_out == {html.HIDDEN: 1}
    assert "secret" not in copy_of(page, "Seen")


@pytest.mark.parametrize(
    "markup",
    [
        '<div style="font-size:0"><span style="font-size:14px">Seen</span></div>',
        '<table bgcolor=navy><tr><td style="color:white">Seen</table>',
        '<link rel=stylesheet href=a.css><p style="color:white">Seen',
        "<style>@media print {p {display:none}} p::before {display:none}</style><p>Seen",
    ],
)
def test_what_a_browser_shows_stays(markup):
    assert opened("a.html", markup).text == "Seen"


def test_a_page_keeps_its_structure_and_no_words_in_its_markup():
    page = opened(
        "a.html",
        '<!-- Quill --><meta name=author content=Quill><h1 id=quill>On <a href="mailto:quill@a.b">'
        "Mara</a> <b>Quill</b></h1><quill-card title=Quill>1 &lt;b&gt; 2</quill-card>"
        '<table><tr><td colspan=2 style="font-family:Quill;text-align:right">x</table>'
        "<img src=quill.png width=20><script>quill()</script>",
    )
    copy = copy_of(page, "Mara Quill")
    assert "quill" not in copy.lower() and page.left_out[html.PICTURE] == 1
    assert "<h1>On <span>[PER 1]</span> <b></b></h1><span>1 &lt;b&gt; 2</span>" in copy
    assert '<td colspan="2" style="text-align:right">x</td>' in copy


def test_json_keeps_its_layout_and_stays_valid():
    content = '{\n "Zo\\u00eb": {"to": ["say \\"Zoë\\"", "caf\\u00e9"], "n": 4111, "ok": true}\n}'
    source = opened("a.json", content)
    assert 'to: say "Zoë"\ncafé\nn: 4111\nok: true' in source.text
    assert copy_of(source, "Zoë|4111") == (
        '{\n "[PER 1]": {"to": ["say \\"[PER 1]\\"", "caf\\u00e9"], "n": "[PER 1]", "ok": true}\n}'
    )
    with pytest.raises(Refusal, match="its line 2 is not valid JSON"):
        opened("a.jsonl", '{"a": 1}\n{"Zoë" 2}')


def test_json_in_a_log_stays_valid():
    log = opened("a.log", 'at=1 body={"by":"Mara Quill","card": 4111,"ok":true}\n')
    syntax = "".join(log.text[start:end] for start, end in log.fixed)
    assert syntax == '"":"""": "":'
    body = copy_of(log, "Mara Quill|4111").partition("body=")[2]
    assert json.loads(body) == {"by": "[PER 1]", "card": "[PER 1]", "ok": True}


def test_a_card_is_unfolded_to_be_read_and_folded_again():
    card = opened(
        "a.vcf",
        "BEGIN:VCARD\nN;CHARSET=UTF-8;ENCODING=QUOTED-PRINTABLE:Quill;Zo=C3=\n=AB;;;\n"
        "TEL;TYPE=CELL:0770\nPHOTO;ENCODING=b:AAAA\n BBBB\nATTENDEE;CN=Quill:a\n"
        f"NOTE:{'word ' * 13}ask\\, or ring Qu\n ill\nEND:VCARD\n",
    )
    assert "Name: Quill, Zoë\nPhone: 0770\n" in card.text
    assert card.left_out == {structured.BINARY: 1}
    assert copy_of(card, "Quill").split("\r\n") == [
        "BEGIN:VCARD",
        "N:[PER 1];Zoë;;;",
        "TEL;TYPE=CELL:0770",
        'ATTENDEE;CN="[PER 1]":a',
        f"NOTE:{'word ' * 13}ask\\",
        " , or ring [PER 1]",
        "END:VCARD",
        "",
    ]
