"""`tag` and `redact` with the shipped model, on one file of each kind.

The classic stack has other versions of the libraries, and this is all that it runs of `files/`.
"""

import shutil

import pytest

from ner_reasoning.files.kinds import KINDS
from tests.files.pages import lines, needs_readers, pdf, poppler_picture, saved
from tests.helpers import INPUTS, ROOT, cli, read_jsonl, write

SENTENCE = "The lease was signed by Helen Marsh today."
WRITTEN = {
    ".txt": SENTENCE,
    ".json": f'{{"note": "{SENTENCE}"}}',
    ".vcf": f"BEGIN:VCARD\nNOTE:{SENTENCE}\nEND:VCARD\n",
    ".html": f"<p>{SENTENCE}</p>",
    ".csv": f"id,text\n1,{SENTENCE}\n",
    ".eml": f"From: a@example.com\nSubject: lease\n\n{SENTENCE}\n",
    ".pdf": pdf(lines(SENTENCE)),
}
# Each file has a name that must go, and a word that must stay.
STORED = {
    ".docx": (ROOT / "fixtures/word/english/Fennimore v Marsh.docx", "Marsh", "boat"),
    ".pptx": (ROOT / "fixtures/slides/review.pptx", "Voskell", "readmitted"),
    ".xlsx": (INPUTS / "sheets_and_mail/workbook_of_people.xlsx", "Renwick", "warning"),
    ".msg": (INPUTS / "sheets_and_mail/outlook_msg_refused.msg", "Adeyemi", "car"),
}


def sample(suffix, folder):
    path = folder / f"sample{suffix}"
    if suffix in STORED:
        stored, name, word = STORED[suffix]
        return shutil.copy(stored, path), name, word
    content = WRITTEN.get(suffix) or saved(poppler_picture(WRITTEN[".pdf"]), "PNG")
    return write(path, content), "Marsh", "lease"


def tagged(path, output):
    fields = ["--fields", '{"text": "note"}'] if path.suffix == ".json" else []
    assert cli("tag", "base-en", path, *fields, "-o", output).status == 0
    return read_jsonl(output)


def test_no_kind_lacks_a_sample():
    assert {KINDS[suffix] for suffix in [*WRITTEN, *STORED, ".png"]} == set(KINDS.values())


@pytest.mark.parametrize("suffix", [*WRITTEN, *STORED, pytest.param(".png", marks=needs_readers)])
def test_a_name_is_found_and_is_not_in_the_copy(suffix, tmp_path):
    path, name, word = sample(suffix, tmp_path)
    entities = [e for row in tagged(path, tmp_path / "before.jsonl") for e in row["entities"]]
    assert any(name in entity["text"] and entity["label"] == "PER" for entity in entities)

    assert cli("redact", "base-en", path, "-o", f"{tmp_path}/copies/").status == 0

    (copy,) = (tmp_path / "copies").glob("0*")
    text = "\n".join(row["text"] for row in tagged(copy, tmp_path / "after.jsonl"))
    assert copy.suffix == suffix.replace(".msg", ".eml")
    assert name not in text and word in text
