"""`demo`: train and run an English and a Chinese model on the small corpora that ship with us."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from ner_reasoning.commands.options import add_command
from ner_reasoning.corpus.errors import DataError
from ner_reasoning.corpus.reading import read_documents
from ner_reasoning.predictors.tagger import load_predictor
from ner_reasoning.report.building import write_report

_LANGUAGES = ("english", "chinese")


def add_parser(subparsers: Any) -> None:
    summary = "Train two small models and tag new text with them, with no download."
    parser = add_command(subparsers, "demo", summary, "--output runs/demo")
    parser.add_argument("--output", type=Path, default=Path("runs/demo"), help="a folder")
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> None:
    print(f"Training an English and a Chinese model in {args.output} (about a minute).", flush=True)
    args.output.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor() as pool:
        for summary in pool.map(lambda language: _demo(language, args.output), _LANGUAGES):
            print(summary, flush=True)
    print(
        "\nThe corpora are model-written and model-labelled: these scores only show that it runs."
    )


def shipped(path: str) -> Path:
    """A config or a fixture: inside the package in a wheel, and beside it in a checkout."""
    package = Path(__file__).parents[1]
    return package / path if (package / path).exists() else package.parent / path


def _demo(language: str, output: Path) -> str:
    folder, log = output / language, output / f"{language}.log"
    if folder.exists() and any(folder.iterdir()) and not (folder / "config.json").exists():
        raise DataError(f"{folder}: this is not an earlier run, so the demo will not replace it")
    archive, predictions = folder / "model.tar.gz", folder / "predictions.jsonl"
    config = shipped(f"training_config/demo/{language}.jsonnet")
    texts = shipped(f"fixtures/demo/{language}/input.jsonl")
    log.unlink(missing_ok=True)
    _allennlp(["train", config, "--serialization-dir", folder, "--force"], log)
    _allennlp(["predict", archive, texts, "--output-file", predictions, "--silent"], log)
    held_out = read_documents(shipped(f"fixtures/demo/{language}/test.jsonl"))
    write_report(load_predictor(archive, explain=True), held_out, folder / "report.html")

    score = json.loads((folder / "metrics.json").read_text())["test_f1-measure-overall"]
    lines = [f"\n{archive}: held-out F1 {100 * score:.1f}; see {folder / 'report.html'}"]
    for row in map(json.loads, predictions.read_text(encoding="utf-8").splitlines()):
        lines.append(f"\n{row['text']}")
        lines += [f"  {e['label']:4} {e['confidence']:.2f}  {e['text']}" for e in row["entities"]]
    return "\n".join(lines)


def _allennlp(arguments: list[Any], log: Path) -> None:
    command = [sys.executable, "-m", "allennlp", *arguments, "--include-package", "ner_reasoning"]
    with tempfile.TemporaryDirectory() as nltk_data, open(log, "ab") as stream:
        # On import, allennlp-models downloads NLTK's punkt unless it finds this folder.
        Path(nltk_data, "tokenizers", "punkt").mkdir(parents=True)
        settings = {"NLTK_DATA": nltk_data, "OMP_NUM_THREADS": "1", "PYTHONUTF8": "1"}
        if subprocess.call(command, stdout=stream, stderr=stream, env={**os.environ, **settings}):
            raise DataError(f"`allennlp {arguments[0]}` failed; see {log}")
