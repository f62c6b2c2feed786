"""Exported models against their archives and their rivals, from raw text to JSONL."""

import argparse
import logging
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

from benchmarks import rates
from benchmarks.workers import Worker
from ner_reasoning.corpus.writing import jsonl_lines
from ner_reasoning.files.saving import write_file

_OWN = "benchmarks.export_contenders"
_RIVALS = ("spacy", "lstm", "pipeline")


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.shipping", description=__doc__)
    parser.add_argument("corpus", choices=rates.LANGUAGES)
    parser.add_argument("archive", type=Path)
    parser.add_argument("--against", choices=_RIVALS, nargs="*", default=[])
    parser.add_argument("--beside", type=Path, nargs="*", default=[], help="more of our models")
    parser.add_argument("--int8", action="store_true", help="also with its encoder quantised")
    parser.add_argument("--cores", type=int, default=1)
    parser.add_argument("--tokens", type=int, default=75_000, help="in a round")
    parser.add_argument("--work", type=Path, default=Path("runs/benchmarks/shipping"))
    args = parser.parse_args()
    logging.disable(logging.WARNING)
    os.environ["OMP_NUM_THREADS"] = str(args.cores)
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[: args.cores])

    models = {"archive": args.archive, "export": _export(args.archive, args.work / "export")}
    if args.int8:
        models["int8"] = _export(args.archive, args.work / "int8", "--int8")
    models.update({model.name: model for model in args.beside})
    workers = {name: Worker(f"{_OWN}:Tagging", model) for name, model in models.items()}
    workers.update({name: _rival(name, args) for name in args.against})
    settings: dict[str, list[Any]] = {
        "spacy": [(processes, size) for processes in {1, args.cores} for size in (8, 32, 128)],
        "lstm": [32, 64, 256],
        "pipeline": [1, 4],
    }
    jobs = rates.prediction_jobs(args.corpus, args.work, args.tokens, rounds=3)
    results = rates.take_turns(workers, settings, jobs)
    for name, result in results.items():
        workers[name].close()
        ratios = ", ".join(
            f"{result['rate'] / results[n]['rate']:.2f} x {n}" for n in ("archive", *args.against)
        )
        print(
            f"{name}, at {result['setting']}: {result['rate']:,.0f} tokens/s"
            f" ({min(result['rates']):,.0f} to {max(result['rates']):,.0f}); {ratios};"
            f" {result['megabytes']:,.0f} MB; {result['start_up']:.1f} s"
        )


def _export(archive: Path, folder: Path, *flags: str) -> Path:
    command = [sys.executable, "-m", "ner_reasoning_launcher", "export", str(archive)]
    subprocess.run([*command, "-o", str(folder), *flags], check=True)
    return folder


def _rival(name: str, args: argparse.Namespace) -> Worker:
    if name == "lstm":
        return Worker(f"{_OWN}:BareLstm", args.archive)
    if name == "pipeline":
        return Worker(f"{_OWN}:Pipeline")
    if not (folder := args.work / f"spacy-{args.corpus}").exists():
        write_file(
            args.work / "train.jsonl", jsonl_lines(next(rates.slices(args.corpus, 25_000, "dev")))
        )
        trainer = Worker(
            f"{rates.SPACY}:Training",
            rates.LANGUAGES[args.corpus],
            args.work / "train.jsonl",
            folder,
        )
        for method in ("run", "run", "save"):
            trainer.call(method)
        trainer.close()
    return Worker(f"{rates.SPACY}:Prediction", folder)


if __name__ == "__main__":
    main()
