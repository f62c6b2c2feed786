"""An English and a Chinese model on the small corpora that ship with us."""

import json
import os
import subprocess
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from ner_reasoning.corpus.errors import DataError
from ner_reasoning.corpus.reading import read_documents
from ner_reasoning.report.building import write_report
from ner_reasoning.workflows.loading import load

_LANGUAGES = ("english", "chinese")


def demo(output: Path) -> Iterator[str]:
    """What each language's model makes of new text."""
    output.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor() as pool:
        yield from pool.map(lambda language: _demo(language, output), _LANGUAGES)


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
    _run(["train", config, "--serialization-dir", folder, "--force"], log)
    _run(["predict", archive, texts, "--output-file", predictions, "--silent"], log)
    held_out = read_documents(shipped(f"fixtures/demo/{language}/test.jsonl"))
    write_report(load(archive, explain=True), held_out, folder / "report.html")

    score = json.loads((folder / "metrics.json").read_text())["test_f1-measure-overall"]
    lines = [f"\n{archive}: held-out F1 {100 * score:.1f}; see {folder / 'report.html'}"]
    for row in map(json.loads, predictions.read_text(encoding="utf-8").splitlines()):
        lines.append(f"\n{row['text']}")
        lines += [f"  {e['label']:4} {e['confidence']:.2f}  {e['text']}" for e in row["entities"]]
    return "\n".join(lines)


def _run(arguments: list[Any], log: Path) -> None:
    command = [sys.executable, "-m", "ner_reasoning_launcher", *arguments]
    with open(log, "ab") as stream:
        settings = {"OMP_NUM_THREADS": "1", "PYTHONUTF8": "1"}
        if subprocess.call(command, stdout=stream, stderr=stream, env={**os.environ, **settings}):
            raise DataError(f"`{arguments[0]}` failed; see {log}")
