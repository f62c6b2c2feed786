"""How time and memory grow with a document, a corpus and a lexicon, and what start-up costs."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path
from statistics import median

from benchmarks.rates import ALLENNLP, configs, read
from benchmarks.workers import Worker
from ner_reasoning.corpus.writing import json_line
from ner_reasoning.files.saving import write_file

_SIZES = (10_000, 100_000, 1_000_000)


def long_documents(corpus: str, model: Path, rounds: int) -> Iterator[str]:
    """One document, made of the corpus's sentences in which a fifth of the text is names."""
    dense = []
    for document in read(corpus, "test"):
        for sentence in document.sentences or []:
            start, end = sentence[0][0], sentence[-1][1]
            if (
                5 * sum(len(e.text) for e in document.entities if start <= e.start < end)
                >= end - start
            ):
                dense.append(document.text[start:end])
    text = "\n\n".join(islice(cycle(dense), _SIZES[-1] // 5))
    worker, seconds = Worker(f"{ALLENNLP}:Prediction", model), []
    for size in _SIZES:
        source, target = model.parent / "long.jsonl", model.parent / "output.jsonl"
        write_file(source, [json_line({"text": text[:size]})])
        repeats = 1 if size == _SIZES[-1] else rounds
        seconds.append(median(worker.call("run", source, target)[0] for _ in range(repeats)))
    worker.close()
    entities = len(json.loads(target.read_bytes())["entities"])
    yield (
        f"{corpus}, {model.name}: 10,000, 100,000 and 1,000,000 characters take {seconds[0]:.2f},"
        f" {seconds[1]:.2f} and {seconds[2]:.1f} s ({seconds[1] / seconds[0]:.1f}x,"
        f" {seconds[2] / seconds[1]:.1f}x) and {worker.peak_megabytes:,.0f} MB;"
        f" {entities:,} entities found in the longest"
    )


def large_corpus(model: Path) -> Iterator[str]:
    lines = [json_line({"text": document.text}) for document in read("conll2003", "train")]
    for copies in (1, 10):
        write_file(model.parent / "many.jsonl", lines * copies)
        worker = Worker(f"{ALLENNLP}:Prediction", model)
        worker.call("run", model.parent / "many.jsonl", model.parent / "output.jsonl")
        worker.close()
        yield f"{model.name} on {len(lines) * copies:,} documents: {worker.peak_megabytes:,.0f} MB"


def large_lexicon(work: Path, rounds: int) -> Iterator[str]:
    """AMMNHT with jieba's word list, against the same with a list of one word."""
    write_file(work / "one_word.txt", ["北京\n"])
    lexicons = {
        "small": work / "one_word.txt",
        "large": Path(os.environ["NER_DATA"], "vectors", "jieba_dict.txt.gz"),
    }
    for name, path in lexicons.items():
        config = configs("peoples_daily")["ammnht"]
        config["dataset_reader"]["token_indexers"]["tokens"]["lexicon_file"] = str(path)
        del config["model"]["text_field_embedder"]["token_embedders"]["tokens"]["pretrained_file"]
        worker = Worker(f"{ALLENNLP}:Training", config, work / "train.jsonl", work / name)
        worker.call("save")
        worker.close()
    worker = Worker(f"{__name__}:LexiconCosts")
    loads = {
        name: median(worker.call("load", work / name)[0] for _ in range(rounds))
        for name in lexicons
    }
    seconds, matching = worker.call("run", work / "input1.jsonl", work / "output.jsonl")
    worker.close()
    yield (
        f"349,046 words take {loads['large'] - loads['small']:.1f} s more to load than one;"
        f" matching is {matching / seconds:.1%} of prediction"
    )


class LexiconCosts:
    def __init__(self) -> None:
        from benchmarks.allennlp_contenders import Prediction

        self._load = Prediction

    def load(self, folder: Path) -> None:
        self._prediction = self._load(folder)

    def run(self, source: Path, target: Path) -> float:
        """Predict, and give the seconds spent in the indexer: matching, and its tensors."""
        indexer = self._prediction.backend.indexers["tokens"]
        spent = [0.0]

        def timed(name: str) -> None:
            method = getattr(indexer, name)

            def wrapper(*arguments: object) -> object:
                started = time.perf_counter()
                result = method(*arguments)
                spent[0] += time.perf_counter() - started
                return result

            setattr(indexer, name, wrapper)

        for name in ("tokens_to_indices", "get_padding_lengths", "as_padded_tensor_dict"):
            timed(name)
        self._prediction.run(source, target, workers=1)
        return spent[0]


def one_line(model: Path, rounds: int) -> Iterator[str]:
    from ner_reasoning.predictors.plugins import without_nltk_download

    source = model.parent / "line.jsonl"
    write_file(source, [json_line({"text": "Dong met Tao."})])
    seconds: dict[str, list[float]] = {"allennlp": [], "ner_reasoning_launcher": []}
    with without_nltk_download():  # which `allennlp` would attempt
        for module in [*seconds] * rounds:
            command = [
                sys.executable,
                "-m",
                module,
                "predict",
                str(model / "model.tar.gz"),
                str(source),
            ]
            started = time.perf_counter()
            subprocess.run(command, check=True, capture_output=True)
            seconds[module].append(time.perf_counter() - started)
    theirs, ours = map(median, seconds.values())
    yield f"one line: ner-reasoning predict takes {ours:.1f} s, allennlp predict {theirs:.1f} s"


def bulk_tagging(model: Path, rounds: int) -> Iterator[str]:
    """`ner-reasoning tag` as a whole process, on documents of one sentence."""
    sentences = [" ".join(words) for d in read("conll2003", "train") for words in d.tokens()]

    def tag(size: int, workers: int) -> tuple[float, float]:
        source, target = model.parent / "bulk.jsonl", model.parent / "bulk.out.jsonl"
        write_file(source, (json_line({"text": text}) for text in islice(cycle(sentences), size)))
        worker = Worker("benchmarks.workers:Command")
        seconds, _ = worker.call("run", "tag", model, source, "-o", target, "--workers", workers)
        worker.close()
        return seconds, worker.peak_megabytes

    start_up = tag(1, 1)[0]
    _, small = tag(10_000, 2)
    runs = [(tag(100_000, 1), tag(100_000, 2)) for _ in range(rounds)]
    one, two = (median(run[index][0] for run in runs) for index in (0, 1))
    yield (
        f"tag, 100,000 documents: {one:.0f} s with one worker and {two:.0f} s with two"
        f" ({one / two:.2f}x; {(one - start_up) / (two - start_up):.2f}x without"
        f" {start_up:.0f} s of start-up);"
        f" with two, {max(run[1][1] for run in runs):,.0f} MB, and {small:,.0f} MB"
        " for 10,000"
    )
