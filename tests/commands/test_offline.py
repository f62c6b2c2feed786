"""No command reaches for the network, and allennlp-models waits until a config needs it."""

import json
import os
import subprocess
import sys

from tests.helpers import DEMO, config, tiny_config, write

PROGRAM = """
import json, sys
from ner_reasoning.commands.main import main
attempts, notes = [], []
def refuse(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo", "urllib.Request"):
        attempts.append(event)
        raise OSError("no network")
sys.addaudithook(refuse)
for arguments in json.loads(sys.argv[1]):
    notes.append([main(arguments), len(attempts), "allennlp_models" in sys.modules])
print("\\n", json.dumps(notes))
"""


def test_training_and_predicting_and_then_training_a_stock_model(tmp_path):
    stock = config("training_config/compose/crf_tagger_with_reader.jsonnet")
    stock["train_data_path"] = stock["validation_data_path"]
    for name, settings in {"ours": tiny_config("english"), "stock": stock}.items():
        settings["trainer"]["num_epochs"] = 1
        write(tmp_path / f"{name}.json", json.dumps(settings))
    commands = [
        ["train", tmp_path / "ours.json", "-s", tmp_path / "ours"],
        ["predict", tmp_path / "ours" / "model.tar.gz", DEMO / "english" / "input.jsonl"],
        ["train", tmp_path / "stock.json", "-s", tmp_path / "stock"],
    ]
    done = subprocess.run(
        [sys.executable, "-c", PROGRAM, json.dumps(commands, default=str)],
        env={**os.environ, "NLTK_DATA": str(tmp_path), "HOME": str(tmp_path)},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout.splitlines()[-1]) == [[0, 0, False], [0, 0, False], [0, 0, True]]
