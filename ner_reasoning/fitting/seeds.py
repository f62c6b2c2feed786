"""Trains configs over seeds, and tabulates their scores."""

import json
import os
import subprocess
import sys
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import mean, stdev
from typing import Any

import torch
from allennlp.common import Params
from tabulate import tabulate
from tqdm import tqdm

from ner_reasoning.files.saving import check_output, write_file
from ner_reasoning.text.errors import DataError

Results = dict[str, dict[int, dict[str, Any]]]  # It has each run's metrics, by config and seed.

_COLUMNS = {
    "dev F1": "best_validation_f1-measure-overall",
    "test F1": "test_f1-measure-overall",
    "test F1, first pass": "test_f1-measure-pass1",
}


def train_all(
    configs: Sequence[Path], folder: Path, seeds: Iterable[int], jobs: int, force: bool = False
) -> Results:
    """Trains what has not finished, and writes table.md after each run."""
    named = {config.stem: config for config in configs}
    if len(named) < len(configs):
        raise DataError("two configs have the same name, so their runs would share a folder")
    runs = [(name, seed) for seed in dict.fromkeys(seeds) for name in named]

    def train(name: str, seed: int) -> dict[str, Any]:
        return _train(named[name], seed, folder / name / f"seed{seed}", jobs)

    results: Results = {name: {} for name in named}
    finished_runs = [(folder / name / f"seed{seed}" / "finished").exists() for name, seed in runs]
    is_resumed = any(finished_runs) and not all(finished_runs)
    check_output(folder / "table.md", force=force or is_resumed)
    with ThreadPoolExecutor(jobs) as pool:
        finished = tqdm(pool.map(train, *zip(*runs, strict=True)), total=len(runs), disable=None)
        for (name, seed), metrics in zip(runs, finished, strict=True):
            results[name][seed] = metrics
            write_file(folder / "table.md", [markdown(results), "\n"])
    return results


def _train(config: Path, seed: int, folder: Path, jobs: int) -> dict[str, Any]:
    seeds = json.dumps(dict.fromkeys(("random_seed", "numpy_seed", "pytorch_seed"), seed))
    saved = folder / "config.json"
    if saved.exists() and Params.from_file(config, seeds).as_dict(True) != json.loads(
        saved.read_bytes()
    ):
        raise DataError(f"{config} has changed since {folder} was begun; delete that folder")
    # The archive is written last, and a kill can leave half of one.
    if not (folder / "finished").exists():
        command = [sys.executable, "-m", "ner_reasoning_launcher", "train", str(config)]
        command += ["-s", str(folder), "-o", seeds]
        if saved.exists():
            command.append("--recover")
        threads = {"OMP_NUM_THREADS": str(max(1, torch.get_num_threads() // jobs))}
        done = subprocess.run(
            [*command, "--file-friendly-logging"],
            env={**os.environ, **threads},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
        )
        if done.returncode:
            cause = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
            raise DataError(f"{folder}: training failed: {cause}")
        (folder / "finished").touch()
    return json.loads((folder / "metrics.json").read_bytes())


def summarise(scores: Sequence[float]) -> str:
    """Gives the mean, the standard deviation, and each seed's own score."""
    each = ", ".join(f"{score:.2f}" for score in scores)
    return f"{mean(scores):.2f} ± {stdev(scores):.2f} ({each})" if scores[1:] else each


def markdown(results: Results) -> str:
    rows = [
        [name, ", ".join(map(str, runs))]
        + [
            summarise([100 * m[key] for m in runs.values() if key in m])
            for key in _COLUMNS.values()
        ]
        for name, runs in results.items()
    ]
    return tabulate(rows, ["config", "seeds", *_COLUMNS], "github", disable_numparse=True)
