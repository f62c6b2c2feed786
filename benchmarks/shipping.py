"""Times exported models against their archives and their rivals, from raw text to JSONL.

--against takes spacy, lstm and pipeline, and --beside more of our models. --tokens is for a round.
"""

import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from benchmarks import rates
from benchmarks.workers import Worker
from ner_reasoning.corpus.writing import jsonl_lines
from ner_reasoning.files.saving import write_file

_OWN = "benchmarks.export_contenders"


def run(
    corpus: str,
    archive: Path,
    against: Sequence[str] = (),
    beside: Sequence[Path] = (),
    int8: bool = False,
    cores: int = 1,
    tokens: int = 75_000,
    work: Path = Path("runs/benchmarks/shipping"),
) -> None:
    os.environ["OMP_NUM_THREADS"] = str(cores)
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:cores])

    models = {"archive": archive, "export": _export(archive, work / "export")}
    if int8:
        models["int8"] = _export(archive, work / "int8", "--int8")
    models.update({model.name: model for model in beside})
    workers = {name: Worker(f"{_OWN}:Tagging", model) for name, model in models.items()}
    workers.update({name: _rival(name, corpus, archive, work) for name in against})
    settings: dict[str, list[Any]] = {
        "spacy": [(processes, size) for processes in {1, cores} for size in (8, 32, 128)],
        "lstm": [32, 64, 256],
        "pipeline": [1, 4],
    }
    jobs = rates.prediction_jobs(corpus, work, tokens, rounds=3)
    results = rates.take_turns(workers, settings, jobs)
    for name, result in results.items():
        workers[name].close()
        ratios = ", ".join(
            f"{result['rate'] / results[n]['rate']:.2f} x {n}" for n in ("archive", *against)
        )
        print(
            f"{name}, at {result['setting']}: {result['rate']:,.0f} tokens/s"
            f" ({min(result['rates']):,.0f} to {max(result['rates']):,.0f}); {ratios};"
            f" {result['megabytes']:,.0f} MB; {result['start_up']:.1f} s"
        )


def _export(archive: Path, folder: Path, *flags: str) -> Path:
    command = [sys.executable, "-m", "ner_reasoning_launcher", "export", str(archive)]
    subprocess.run([*command, "-o", str(folder), "--force", *flags], check=True)
    return folder


def _rival(name: str, corpus: str, archive: Path, work: Path) -> Worker:
    if name == "lstm":
        return Worker(f"{_OWN}:BareLstm", archive)
    if name == "pipeline":
        return Worker(f"{_OWN}:Pipeline")
    if not (folder := work / f"spacy-{corpus}").exists():
        write_file(work / "train.jsonl", jsonl_lines(next(rates.slices(corpus, 25_000, "dev"))))
        trainer = Worker(
            f"{rates.SPACY}:Training",
            rates.LANGUAGES[corpus],
            work / "train.jsonl",
            folder,
        )
        for method in ("run", "run", "save"):
            trainer.call(method)
        trainer.close()
    return Worker(f"{rates.SPACY}:Prediction", folder)
