"""Tags, redacts and serves with ner-reasoning-runtime alone: try_runtime.py EXPORT DEMO_RUN."""

import json
import shutil
import subprocess
import sys
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from pkgutil import walk_packages
from tempfile import TemporaryDirectory
from urllib.request import urlopen

export, run = sys.argv[1:]
command, predictions = Path(sys.executable).with_name("ner-reasoning"), f"{run}/predictions.jsonl"
fixtures = Path(__file__).parents[1] / "fixtures"
# Each file has a name that must go, and a word that must stay.
TO_REDACT = [
    ("word/english/Fennimore v Marsh.docx", "Marsh", "boat"),
    ("word/english/Voskell v Oskway.docx", "Voskell", "deposit"),
    ("inputs/documents/pdf_line_end_hyphen.pdf", "Dorrow", "depot"),
    ("inputs/sheets_and_mail/workbook_of_people.xlsx", "Renwick", "warning"),
    ("inputs/sheets_and_mail/outlook_msg_refused.msg", "Adeyemi", "parking"),
]


def spans(rows):
    return [[(e["start"], e["end"], e["label"]) for e in row["entities"]] for row in rows]


def tag_again(model, earlier):
    rows = [json.loads(line) for line in Path(earlier).read_bytes().splitlines()]
    tagged = subprocess.check_output([command, "tag", model, earlier]).splitlines()
    assert any(spans(rows)) and spans(map(json.loads, tagged)) == spans(rows)
    return rows


def redact_a_folder(originals, copies):
    originals.mkdir()
    for number, (source, _, _) in enumerate(TO_REDACT):
        shutil.copy(fixtures / source, originals / f"{number}{Path(source).suffix}")
    subprocess.run([command, "redact", "base-en", originals, "-o", copies], check=True)
    for (source, name, word), copy in zip(TO_REDACT, sorted(copies.glob("0*")), strict=True):
        before, after = text_of(fixtures / source), text_of(copy)
        assert copy.suffix == Path(source).suffix.replace(".msg", ".eml")
        assert name in before and name not in after and word in after, after


def text_of(path):
    rows = subprocess.check_output([command, "tag", "base-en", path]).splitlines()
    return "\n".join(json.loads(row)["text"] for row in rows)


assert not any(map(find_spec, ["torch", "allennlp", "transformers", "spacy"]))
for module in walk_packages(import_module("ner_reasoning").__path__, "ner_reasoning."):
    import_module(module.name)
for stored in fixtures.glob("exports/*.jsonl"):
    tag_again(stored.with_suffix(""), stored)
expected = tag_again(export, predictions)
with TemporaryDirectory() as scratch:
    subprocess.run([command, "report", export, predictions, "-o", f"{scratch}/a.html"], check=True)
    redact_a_folder(Path(scratch, "originals"), Path(scratch, "copies"))

with subprocess.Popen([command, "serve", export, "--port", "0"], stderr=subprocess.PIPE) as server:
    try:
        address = server.stderr.readline().decode().split()[-1]
        answer = json.load(urlopen(f"{address}/tag", json.dumps(expected).encode()))
        assert spans(answer) == spans(expected)
        redacted = json.load(urlopen(f"{address}/redact", json.dumps(expected).encode()))
        for before, after in zip(expected, redacted, strict=True):
            assert not before["entities"] or before["text"] != after["text"]
        assert b"Check what is hidden" in urlopen(address).read()
        assert "/tag" in json.load(urlopen(f"{address}/openapi.json"))["paths"]
    finally:
        server.terminate()
assert server.returncode == 0

for arguments in (["fit"], ["setup"], ["tag", run, predictions]):
    refused = subprocess.run([command, *arguments], capture_output=True, text=True)
    assert refused.returncode == 1 and "needs the full package" in refused.stderr, refused.stderr
print("The runtime tags, redacts, reports and serves.")
