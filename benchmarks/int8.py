"""Whether int8 dynamic quantisation pays: python -m benchmarks.int8 ARCHIVE CORPUS."""

import sys
import time
from statistics import median
from typing import cast

import torch

import ner_reasoning
from benchmarks.rates import count_tokens
from ner_reasoning.evaluation.comparison import compare
from ner_reasoning.inference.workers import tune_process
from ner_reasoning.predictors.backend import ModelBackend


def main(archive: str, corpus: str) -> None:
    torch.set_num_threads(1)  # as in a worker
    gold = ner_reasoning.read_documents(corpus)
    taggers = {name: ner_reasoning.load(archive) for name in ("float32", "int8")}
    encoder = cast(ModelBackend, taggers["int8"].backend).model.encoder
    torch.ao.quantization.quantize_dynamic(encoder, {torch.nn.LSTM}, inplace=True)
    tune_process()
    seconds: dict[str, list[float]] = {name: [] for name in taggers}
    found = {}
    for name in [*taggers] * 5:
        started = time.perf_counter()
        found[name] = list(taggers[name].pipe(gold))
        seconds[name].append(time.perf_counter() - started)
    for name, tagger in taggers.items():
        rate = sum(map(count_tokens, gold)) / median(seconds[name])
        f1 = 100 * compare(gold, found[name])["overall"]["f1"]
        moved = sum(tagger(a).spans() != b.spans() for a, b in zip(gold, found[name], strict=True))
        print(f"{name}: {rate:,.0f} tokens/s, F1 {f1:.2f}; {moved} documents differ when alone")


if __name__ == "__main__":
    main(*sys.argv[1:])
