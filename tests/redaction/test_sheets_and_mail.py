"""With its defaults and the ready model, `redact` gives tables and mail back as what they were."""

from io import BytesIO

import pytest

from ner_reasoning.files.kinds import open_documents
from ner_reasoning.files.source_file import FileOptions
from tests.files.sheets_and_mail import SAMPLES
from tests.helpers import cli, write

# Each file has its copy's suffix, what must be hidden, and what must be kept.
RIGHT = {
    "flowed_quote.eml": (".eml", "Helen Marsh", "I spoke to"),
    "hidden_rows.xlsx": (".xlsx", "Marsh Quill HIV settle", "brought the claim"),
    "mail_attachment_counted_as_refused.eml": (".eml", "Lunde", "fell out during the storm"),
    "mail_header_labels_hidden.eml": (".eml", "accounts@ tobias@ priya@", "Subject: overdue"),
    "outlook_msg_refused.msg": (".eml", "Adeyemi Castellan Renwick", "the space by the gate"),
    "quoted_reply_wraps_details.eml": (
        ".eml",
        "BUKB 1555 quiet otter 7946 0381",
        "when it is done",
    ),
    "same_person_across_rows.csv": (".csv", "Renwick Castellan", "[PER 2] denied it"),
    "table_without_text_column.csv": (".csv", "Adeyemi Lunde 7946", "asked for a refund"),
    "workbook_of_people.xlsx": (".xlsx", "Renwick Castellan Lunde 7305162 1984", "warning given"),
}


@pytest.fixture(scope="module")
def copies(tmp_path_factory):
    folder = tmp_path_factory.mktemp("redacted") / "out"
    inputs = [SAMPLES / name for name in RIGHT]
    outcome = cli("redact", "base-en", *inputs, "-o", folder, "--workers", 1)
    assert outcome.status == 0 and "1 attachment was left out" in outcome.out + outcome.err
    return dict(zip(RIGHT, sorted(folder.iterdir()), strict=True))


@pytest.mark.parametrize("name", RIGHT)
def test_a_copy_hides_its_names_and_keeps_the_rest(copies, name):
    suffix, hidden, kept = RIGHT[name]
    (copy,) = open_documents(BytesIO(copies[name].read_bytes()), copies[name].name, FileOptions())
    assert copies[name].suffix == suffix and kept in copy.text
    assert [word for word in hidden.split() if word in copy.text] == []


def test_a_table_as_text_hides_a_name_in_its_headings(tmp_path):
    rota = write(tmp_path / "rota.csv", "Date,Tobias Renwick\nMonday,early\n")
    assert cli("redact", "base-en", rota, "-o", tmp_path / "a.txt", "--workers", 1).status == 0
    assert (tmp_path / "a.txt").read_text().endswith("Date: Monday\n[PER 1]: early")
