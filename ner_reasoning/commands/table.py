"""`table`: train configs over seeds, and tabulate their scores."""

import argparse
import json
import os
import subprocess
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import mean, stdev
from typing import Any

import torch
from allennlp.common import Params
from tqdm import tqdm

from ner_reasoning.commands.options import add_command, positive
from ner_reasoning.corpus.errors import DataError
from ner_reasoning.corpus.writing import write_file

_COLUMNS = {
    "dev F1": "best_validation_f1-measure-overall",
    "test F1": "test_f1-measure-overall",
    "test F1, first pass": "test_f1-measure-pass1",
}


def add_parser(subparsers: Any) -> None:
    summary = "Train configs over seeds and tabulate their scores. Run it again to go on."
    parser = add_command(subparsers, "table", summary, "a.jsonnet b.jsonnet -s runs/table")
    add = parser.add_argument
    add("configs", metavar="CONFIG", nargs="+", type=Path)
    add("-s", "--serialization-dir", type=Path, required=True, help="for the runs and table.md")
    add("--seeds", type=positive, nargs="+", default=[13, 14, 15], help="one run each")
    add("--jobs", type=positive, default=1, help="runs at a time, which share the cores")
    add("--json", action="store_true", help="print each run's metrics, by config and seed")
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> None:
    configs = {config.stem: config for config in args.configs}
    if len(configs) < len(args.configs):
        raise DataError("two configs have the same name, so their runs would share a folder")
    runs = [(name, seed) for seed in dict.fromkeys(args.seeds) for name in configs]

    def train(name: str, seed: int) -> dict[str, Any]:
        return _train(configs[name], seed, args.serialization_dir / name / f"seed{seed}", args.jobs)

    results: dict[str, dict[int, dict[str, Any]]] = {name: {} for name in configs}
    with ThreadPoolExecutor(args.jobs) as pool:
        finished = tqdm(pool.map(train, *zip(*runs, strict=True)), total=len(runs), disable=None)
        for (name, seed), metrics in zip(runs, finished, strict=True):
            results[name][seed] = metrics
            write_file(args.serialization_dir / "table.md", [_markdown(results)])
    print(json.dumps(results, indent=2) if args.json else _markdown(results))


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
        command += ["-s", str(folder), "-o", seeds, "--recover" if saved.exists() else "--force"]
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
    """The mean, the standard deviation, and each seed's own score."""
    each = ", ".join(f"{score:.2f}" for score in scores)
    return f"{mean(scores):.2f} ± {stdev(scores):.2f} ({each})" if scores[1:] else each


def _markdown(results: dict[str, dict[int, dict[str, Any]]]) -> str:
    rows = [["config", "seeds", *_COLUMNS], ["---"] * (2 + len(_COLUMNS))]
    for name, runs in results.items():
        rows.append([name, ", ".join(map(str, runs))])
        for key in _COLUMNS.values():
            scores = [100 * metrics[key] for metrics in runs.values() if key in metrics]
            rows[-1].append(summarise(scores))
    return "".join(f"| {' | '.join(row)} |\n" for row in rows)
