"""Tokens a second and peak memory, with the contenders taking turns."""

import json
import os
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from typing import Any

import _jsonnet

from benchmarks.workers import Worker
from ner_reasoning import Document, read_documents
from ner_reasoning.corpus.writing import json_line, jsonl_lines
from ner_reasoning.files.saving import write_file
from ner_reasoning.inference.decoding.budget import fill_budget
from ner_reasoning.text.splitting import Splitter

Job = tuple[tuple[Any, ...], int]  # the arguments of a run, and its tokens

LANGUAGES = {"conll2003": "en", "peoples_daily": "zh"}
ALLENNLP, SPACY = "benchmarks.allennlp_contenders", "benchmarks.spacy_contender"
# A rival tries each of these once, and is then measured at its best.
TRAINING_SETTINGS: dict[str, list[Any]] = {"crf_tagger": [32, 64, 128, 256]}
PREDICTION_SETTINGS: dict[str, list[Any]] = {
    "crf_tagger": [32, 64, 128, 256],
    "spacy": [(1, 8), (1, 64), (2, 8), (2, 32)],  # processes, and documents in a batch
}


def configs(corpus: str) -> dict[str, Any]:
    path = str(Path(__file__).with_name("contenders.jsonnet"))
    evaluated = _jsonnet.evaluate_file(path, ext_vars={"NER_DATA": os.environ["NER_DATA"]})
    return json.loads(evaluated)[corpus]


def read(corpus: str, split: str) -> list[Document]:
    return read_documents(Path(os.environ["NER_DATA"], corpus, f"{split}.txt.gz"))


def slices(corpus: str, tokens: int, *splits: str) -> Iterator[list[Document]]:
    return fill_budget((d for split in splits for d in read(corpus, split)), count_tokens, tokens)


def count_tokens(document: Document) -> int:
    return sum(map(len, document.sentences or []))


def measure_training(corpus: str, work: Path, tokens: int, rounds: int) -> dict[str, Any]:
    """Whole epochs over one slice of dev. The models are kept, for `measure_prediction`."""
    documents, path = next(slices(corpus, tokens, "dev")), work / "train.jsonl"
    write_file(path, jsonl_lines(documents))
    workers = {
        name: Worker(f"{ALLENNLP}:Training", config, path, work / name)
        for name, config in configs(corpus).items()
    }
    workers["spacy"] = Worker(f"{SPACY}:Training", LANGUAGES[corpus], path, work / "spacy")
    size = sum(map(count_tokens, documents))
    results = take_turns(workers, TRAINING_SETTINGS, [((), size)] * (rounds + 1))
    for worker in workers.values():
        worker.call("save")
        worker.close()
    return results


def prediction_jobs(corpus: str, work: Path, tokens: int, rounds: int) -> list[Job]:
    """Raw JSONL in, JSONL out. Each round has new text, so that no cache has seen it."""
    jobs, splitter = list[Job](), Splitter(LANGUAGES[corpus])
    parts = slices(corpus, tokens, "test", "train", "dev")
    for number, documents in zip(range(rounds + 1), parts, strict=False):
        raw = [Document(document.text) for document in documents]
        write_file(work / f"input{number}.jsonl", (json_line({"text": d.text}) for d in raw))
        size = sum(count_tokens(splitter(document)) for document in raw)
        jobs.append(((work / f"input{number}.jsonl", work / "output.jsonl"), size))
    return jobs


def measure_prediction(corpus: str, work: Path, tokens: int, rounds: int) -> dict[str, Any]:
    jobs = prediction_jobs(corpus, work, tokens, rounds)
    rivals = {"crf_tagger": f"{ALLENNLP}:StockPrediction", "spacy": f"{SPACY}:Prediction"}
    workers = {
        name: Worker(rivals.get(name, f"{ALLENNLP}:Prediction"), work / name)
        for name in [*configs(corpus), "spacy"]
        if name != "ne_reasoner_batch_16"  # it differs from ne_reasoner only in training
    }
    workers["limit"] = Worker(f"{ALLENNLP}:MatrixProduct")
    results = take_turns(workers, PREDICTION_SETTINGS, jobs)
    for name, worker in workers.items():
        if name not in (*rivals, "limit"):
            results[name]["flops_per_token"] = worker.call("flops_per_token")[1]
        worker.close()
    return results


def take_turns(
    workers: dict[str, Worker],
    settings: dict[str, list[Any]],
    jobs: list[Job],
) -> dict[str, Any]:
    """The first job warms up and picks each rival's setting. The others are the rounds."""
    best = {}
    for name, worker in workers.items():
        tried = [(worker.call("run", *jobs[0][0], s)[0], s) for s in settings.get(name, [None])]
        best[name] = min(tried)[1]
    rates: dict[str, list[float]] = {name: [] for name in workers}
    for arguments, size in jobs[1:]:
        for name, worker in workers.items():
            seconds, own_size = worker.call("run", *arguments, best[name])
            rates[name].append((own_size or size) / seconds)
    return {
        name: {
            "rate": median(rates[name]),
            "rates": rates[name],
            "setting": best[name],
            "megabytes": worker.peak_megabytes,
            "start_up": worker.start_up_seconds,
        }
        for name, worker in workers.items()
    }
