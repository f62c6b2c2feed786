"""Trains each preset on CoNLL-2003's 100 documents, and measures its int8 export, on one core.

A name that ends in -taught also learns from the other 846, which the export of `balanced` labels.
"""

import os
import resource
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path

from benchmarks import rates
from ner_reasoning import load
from ner_reasoning.evaluation.comparison import compare
from ner_reasoning.inference.tagging.workers import tune_process

_NAMES = ("balanced", "small", "fast", "accurate", "small-taught", "fast-taught")


def run(
    names: Sequence[str] = _NAMES,
    split: str = "test",
    seed: int = 13,
    work: Path = Path("runs/benchmarks/presets"),
) -> None:
    os.environ["OMP_NUM_THREADS"] = "1"
    tune_process()
    small, gold = Path(os.environ["NER_DATA"], "small"), rates.read("conll2003", split)
    for name in names:
        preset, _, taught = name.partition("-")
        flags = ["--train", small / "conll_train.jsonl.gz", "--preset", preset, "--seed", seed]
        if taught:
            flags += ["--unlabelled", small / "conll_unlabelled.jsonl.gz"]
            flags += ["--teacher", work / "balanced-export"]
        if not (timing := work / f"{name}.seconds").exists():
            timing.write_text(f"{_cpu_seconds('fit', *flags, '-o', work / name):.0f}")
        export, int8 = work / f"{name}-export", [] if preset == "fast" else ["--int8"]
        if not export.exists():
            _cpu_seconds("export", work / name, "-o", export, *int8)

        tagger = load(export)
        tagger.backend.threads = 1
        tagger("Ready.")
        started = time.process_time()
        found = list(tagger.pipe(document.text for document in gold))
        rate = sum(map(rates.count_tokens, gold)) / (time.process_time() - started)
        megabytes = sum(file.stat().st_size for file in export.iterdir()) / 1e6
        print(
            f"{name}: F1 {100 * compare(gold, found)['overall']['f1']:.2f}; trained in"
            f" {timing.read_text()} s; {rate:,.0f} tokens/s; {megabytes:.0f} MB",
            flush=True,
        )


def _cpu_seconds(*arguments: object) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    command = [sys.executable, "-m", "ner_reasoning_launcher", *map(str, arguments)]
    subprocess.run(command, check=True, stdout=sys.stderr)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
