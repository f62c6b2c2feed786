"""Tags and serves with ner-reasoning-runtime alone: try_runtime.py EXPORT DEMO_RUN."""

import json
import subprocess
import sys
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from pkgutil import walk_packages
from urllib.request import urlopen

export, run = sys.argv[1:]
command, predictions = Path(sys.executable).with_name("ner-reasoning"), f"{run}/predictions.jsonl"


def spans(rows):
    return [[(e["start"], e["end"], e["label"]) for e in row["entities"]] for row in rows]


def tag_again(model, earlier):
    rows = [json.loads(line) for line in Path(earlier).read_bytes().splitlines()]
    tagged = subprocess.check_output([command, "tag", model, earlier]).splitlines()
    assert any(spans(rows)) and spans(map(json.loads, tagged)) == spans(rows)
    return rows


assert not any(map(find_spec, ["torch", "allennlp", "transformers", "spacy"]))
for module in walk_packages(import_module("ner_reasoning").__path__, "ner_reasoning."):
    import_module(module.name)
for stored in Path(__file__).parents[1].glob("fixtures/exports/*.jsonl"):
    tag_again(stored.with_suffix(""), stored)
expected = tag_again(export, predictions)
subprocess.run([command, "report", export, predictions, "-o", f"{run}/again.html"], check=True)

word_file = Path(__file__).parents[1] / "fixtures" / "word" / "rich.docx"
subprocess.run([command, "redact", export, word_file, "-o", f"{run}/redacted/"], check=True)
assert list(Path(run, "redacted").glob("*.docx"))

with subprocess.Popen([command, "serve", export, "--port", "0"], stderr=subprocess.PIPE) as server:
    try:
        address = server.stderr.readline().decode().split()[-1]
        answer = json.load(urlopen(f"{address}/tag", json.dumps(expected).encode()))
        assert spans(answer) == spans(expected)
        redacted = json.load(urlopen(f"{address}/redact", json.dumps(expected).encode()))
        for before, after in zip(expected, redacted, strict=True):
            assert not before["entities"] or before["text"] != after["text"]
        assert b"Find entities" in urlopen(address).read()
        assert "/tag" in json.load(urlopen(f"{address}/openapi.json"))["paths"]
    finally:
        server.terminate()
assert server.returncode == 0

for arguments in (["fit"], ["setup"], ["tag", run, predictions]):
    refused = subprocess.run([command, *arguments], capture_output=True, text=True)
    assert refused.returncode == 1 and "needs the full package" in refused.stderr, refused.stderr
print("The runtime tags, redacts, reports and serves.")
