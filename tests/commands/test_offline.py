"""No command reaches for the network, and allennlp-models waits until a config needs it."""

import json
import os
import subprocess
import sys

import pytest

from tests.helpers import config, tiny_config, write

PROGRAM = """
import sys, ner_reasoning_launcher
attempts = []
def refuse(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo", "urllib.Request"):
        attempts.append(event)
        raise OSError("no network")
sys.addaudithook(refuse)
print("\\n", ner_reasoning_launcher.main(), attempts, "allennlp_models" in sys.modules)
"""


@pytest.mark.parametrize("is_stock", [False, True])
def test_training(tmp_path, is_stock):
    settings = tiny_config("english")
    if is_stock:
        settings = config("training_config/compose/crf_tagger_with_reader.jsonnet")
    settings["trainer"]["num_epochs"] = 1
    path = write(tmp_path / "config.json", json.dumps(settings))
    done = subprocess.run(
        [sys.executable, "-c", PROGRAM, "train", path, "-s", tmp_path / "run"],
        env={**os.environ, "NLTK_DATA": str(tmp_path), "HOME": str(tmp_path)},
        capture_output=True,
        text=True,
    )
    assert done.stdout.endswith(f" 0 [] {is_stock}\n"), done.stderr
