"""F1 against the number of labelled documents: python -m experiments.curve OUTPUT.

Each score on CoNLL-2003's test is added to OUTPUT/curve.csv, which `plot_curve.py` draws.
"""

import argparse
import tempfile
from itertools import product
from pathlib import Path

from experiments.few_documents import files_of, sample
from experiments.peers import spacy_f1
from experiments.shared_cache import shared_cache
from experiments.trial import Trial
from ner_reasoning import read_documents
from ner_reasoning.fitting.scores import pooled_f1
from ner_reasoning.inference.tagging.workers import tune_process

# spaCy's seconds of training, for each number of documents.
_SECONDS = {3: 10, 10: 20, 30: 40, 100: 90}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path)
    parser.add_argument("--documents", type=int, nargs="+", choices=_SECONDS, default=_SECONDS)
    parser.add_argument("--seeds", type=int, nargs="+", default=[13, 14, 15])
    args = parser.parse_args()
    tune_process()
    files = files_of("conll")
    with shared_cache(args.output), tempfile.TemporaryDirectory() as work:
        trial = Trial(files["train"], Path(work))
        test = trial.as_raw(read_documents(files["test"]))
        for count, seed in product(args.documents, args.seeds):
            documents = sample(trial.documents, count, seed)
            scores = {
                "with the base": pooled_f1([trial.train(documents, test, seed)]),
                "with no base": pooled_f1([trial.train(documents, test, seed, with_base=False)]),
                "spaCy": spacy_f1("conll", _SECONDS[count], count, seed),
            }
            with open(args.output / "curve.csv", "a", encoding="utf-8") as table:
                for name, f1 in scores.items():
                    print(name, count, seed, f"{100 * f1:.2f}", sep=",", file=table)


if __name__ == "__main__":
    main()
