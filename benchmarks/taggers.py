"""Tokens a second on one core, from raw text: python -m benchmarks.taggers CORPUS MODEL..."""

import sys
import time

import torch

import ner_reasoning
from ner_reasoning.inference.tagging.workers import tune_process

_LEAST_SECONDS = 5


def main(corpus: str, *models: str) -> None:
    torch.set_num_threads(1)
    texts = [document.text for document in ner_reasoning.read_documents(corpus)]
    for model in models:
        tagger = ner_reasoning.load(model)
        tune_process()
        tagger("Ready.")
        tokens, started = 0, time.process_time()
        for start in range(0, len(texts), 20):
            tagged = tagger.pipe(texts[start : start + 20])
            tokens += sum(len(words) for document in tagged for words in document.tokens())
            if (seconds := time.process_time() - started) > _LEAST_SECONDS:
                break
        print(f"{model}: {tokens / seconds:,.0f} tokens a second, over {tokens:,} tokens")


if __name__ == "__main__":
    main(*sys.argv[1:])
