"""Two CPU workers, on one node and on two."""

import json
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest
import torch
from allennlp.commands.evaluate import evaluate_from_archive
from allennlp.common.util import find_open_port

from tests import processes
from tests.helpers import DEMO, Run, cli, command, tiny_config, write


def start_workers_by(method):
    return partial(torch.multiprocessing.start_processes, start_method=method)


def fork_workers():
    torch.multiprocessing.spawn = start_workers_by("fork")


def settings_for(language, distributed):
    settings = tiny_config(
        language, trainer__num_epochs=5, validation_data_loader={"batch_size": 4}
    )
    settings["validation_data_path"] = str(DEMO / language / "test.jsonl")
    settings["test_data_path"] = str(DEMO / language / "dev.jsonl")
    return {**settings, "evaluate_on_test": True, "distributed": distributed}


def assert_scores_are_those_of_one_process(run, settings):
    for prefix, key in (("best_validation_", "validation_data_path"), ("test_", "test_data_path")):
        alone = evaluate_from_archive(run.archive, settings[key])
        for name in ("loss", "f1-measure-overall", "f1-measure-pass1"):
            assert run.metrics[prefix + name] == pytest.approx(alone[name], rel=1e-4)


def test_two_workers_with_the_policys_two_phases(tmp_path, monkeypatch):
    # As when they are spawned, these workers get pickled arguments, and must import the plugin.
    monkeypatch.setattr(torch.multiprocessing, "spawn", start_workers_by("forkserver"))
    settings = settings_for("chinese", {"cuda_devices": [-1, -1]})
    settings["trainer"]["num_epochs"] = 15
    path = write(tmp_path / "config.json", json.dumps(settings))
    assert cli("train", path, "-s", tmp_path / "run").status == 0
    run = Run(tmp_path / "run", None)
    assert_scores_are_those_of_one_process(run, settings)
    assert run.metrics["best_epoch"] >= 2 and run.metrics["test_f1-measure-overall"] > 0.7
    for rank, share in enumerate((8, 7)):
        log = (run.folder / f"out_worker{rank}.log").read_text(encoding="utf-8")
        assert f"trains on {share} of the 15 documents" in log


def test_two_nodes_on_loopback(tmp_path):
    node = {"cuda_devices": [-1], "num_nodes": 2, "primary_port": find_open_port()}
    settings = settings_for("english", {**node, "primary_address": "127.0.0.1"})
    path = write(tmp_path / "config.json", json.dumps(settings))

    def run_node(rank):
        arguments = command("train", path, "-s", tmp_path / f"node{rank}", "--node-rank", rank)
        return processes.run(arguments, before=fork_workers)

    with ThreadPoolExecutor() as pool:
        for node in pool.map(run_node, (0, 1)):
            assert node.returncode == 0, node.stderr.decode()
    assert_scores_are_those_of_one_process(Run(tmp_path / "node0", None), settings)
