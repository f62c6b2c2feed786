"""Two CPU workers, on one node and on two."""

import json
import os
import subprocess

import pytest
from allennlp.commands.evaluate import evaluate_from_archive
from allennlp.common.util import find_open_port

from tests.helpers import DEMO, Run, command, tiny_config, write


def start(tmp_path, settings, name, *flags):
    path = write(tmp_path / "config.json", json.dumps(settings))
    arguments = command("train", path, "-s", tmp_path / name, *flags)
    environment = {**os.environ, "OMP_NUM_THREADS": "1"}
    return subprocess.Popen(arguments, env=environment, stdout=subprocess.DEVNULL)


def settings_for(language, distributed):
    settings = tiny_config(
        language, trainer__num_epochs=8, validation_data_loader={"batch_size": 4}
    )
    settings["validation_data_path"] = str(DEMO / language / "test.jsonl")
    settings["test_data_path"] = str(DEMO / language / "train.jsonl")
    return {**settings, "evaluate_on_test": True, "distributed": distributed}


def assert_scores_are_those_of_one_process(run, settings):
    for prefix, key in (("best_validation_", "validation_data_path"), ("test_", "test_data_path")):
        alone = evaluate_from_archive(run.archive, settings[key])
        for name in ("loss", "f1-measure-overall", "f1-measure-pass1"):
            assert run.metrics[prefix + name] == pytest.approx(alone[name], rel=1e-4)


def test_two_workers_with_the_policys_two_phases(tmp_path):
    settings = settings_for("chinese", {"cuda_devices": [-1, -1]})
    assert start(tmp_path, settings, "run").wait(timeout=400) == 0
    run = Run(tmp_path / "run", None)
    assert_scores_are_those_of_one_process(run, settings)
    assert run.metrics["best_epoch"] >= 2 and run.metrics["test_f1-measure-overall"] > 0
    for rank, share in enumerate((8, 7)):
        log = (run.folder / f"out_worker{rank}.log").read_text(encoding="utf-8")
        assert f"trains on {share} of the 15 documents" in log


def test_two_nodes_on_loopback(tmp_path):
    node = {"cuda_devices": [-1], "num_nodes": 2, "primary_port": find_open_port()}
    settings = settings_for("english", {**node, "primary_address": "127.0.0.1"})
    nodes = [start(tmp_path, settings, f"node{rank}", "--node-rank", rank) for rank in (0, 1)]
    try:
        assert [process.wait(timeout=400) for process in nodes] == [0, 0]
    finally:
        for process in nodes:
            process.kill()
    assert_scores_are_those_of_one_process(Run(tmp_path / "node0", None), settings)
