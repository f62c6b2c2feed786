"""What is best labelled next: python -m experiments.selecting conll|ncbi OUTPUT.

A model of three random documents gets three rounds of 500 more tokens, with their gold labels.
Every model is scored on dev, since the result chooses a default.
"""

import argparse
import random
import tempfile
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from experiments.few_documents import files_of
from experiments.shared_cache import shared_cache
from experiments.trial import Trial
from ner_reasoning import Document, read_documents
from ner_reasoning.fitting.dataset import count_tokens
from ner_reasoning.fitting.scores import pooled_f1
from ner_reasoning.inference.decoding.sections import cut_documents
from ner_reasoning.inference.decoding.uncertainty import uncertainties
from ner_reasoning.inference.tagging.workers import tune_process

_FIRST_DOCUMENTS, _ROUNDS, _ROUND_TOKENS = 3, 3, 500
_OPENING_TOKENS = 10


def _pool_and_dev(trial: Trial, corpus: str) -> tuple[list[Document], list[Document]]:
    if corpus == "ncbi":
        return trial.documents[:70], trial.documents[70:]
    return trial.documents, trial.as_raw(read_documents(files_of("conll_all")["dev"])[::3])


def _up_to(tokens: int, documents: Iterable[Document]) -> list[Document]:
    taken: list[Document] = []
    for document in documents:
        if count_tokens(taken) >= tokens:
            break
        taken.append(document)
    return taken


def _sentences(documents: list[Document]) -> list[Document]:
    return [replace(s, text=s.text.rstrip()) for s in cut_documents(documents, 1)]


def compare(trial: Trial, corpus: str, seed: int) -> dict[str, float]:
    rng = random.Random(seed)
    documents, dev = _pool_and_dev(trial, corpus)
    documents = rng.sample(documents, len(documents))
    first, pool = documents[:_FIRST_DOCUMENTS], documents[_FIRST_DOCUMENTS:]
    sentences = _sentences(pool)
    models = {"first": trial.train(first, dev, seed)}

    model, chosen = models["first"], list[Document]()
    for _ in range(_ROUNDS):
        totals = [total for row in uncertainties(model.backend, pool) for total in row]
        rates = [
            total / (_OPENING_TOKENS + count_tokens([sentence]))
            for total, sentence in zip(totals, sentences, strict=True)
        ]
        order = sorted(range(len(sentences)), key=lambda number: -rates[number])
        done = {sentence.text for sentence in chosen}
        fresh = {sentences[n].text: sentences[n] for n in order if sentences[n].text not in done}
        chosen += _up_to(_ROUND_TOKENS, fresh.values())
        model = trial.train(first + chosen, dev, seed)
    models["doubtful sentences"] = model

    tokens = count_tokens(chosen)
    shuffled = rng.sample(sentences, len(sentences))
    models["random sentences"] = trial.train(first + _up_to(tokens, shuffled), dev, seed)
    models["random documents"] = trial.train(first + _up_to(tokens, pool), dev, seed)
    return {name: pooled_f1([model]) for name, model in models.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", choices=["conll", "ncbi"])
    parser.add_argument("output", type=Path)
    parser.add_argument("--seeds", type=int, nargs="+", default=[13, 14, 15])
    args = parser.parse_args()
    tune_process()
    with shared_cache(args.output), tempfile.TemporaryDirectory() as work:
        trial = Trial(files_of(args.corpus)["train"], Path(work))
        for seed in args.seeds:
            scores = compare(trial, args.corpus, seed)
            listed = ", ".join(f"{name} {100 * f1:.2f}" for name, f1 in scores.items())
            print(f"{args.corpus}, seed {seed}: {listed}", flush=True)


if __name__ == "__main__":
    main()
