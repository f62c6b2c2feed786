"""Scores a student beside its teacher: python -m experiments.teaching OUTPUT.

The teacher is the run of `few_documents` with the same seed, which is made if it is missing.
"""

import argparse
import os
from pathlib import Path

from experiments.few_documents import files_of
from experiments.shared_cache import shared_cache
from ner_reasoning.fitting.fit_options import Options
from ner_reasoning.fitting.pipeline import fit_folder
from ner_reasoning.inference.tagging.workers import tune_process


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path)
    parser.add_argument("--corpus", choices=["conll", "peoples_daily"], default="conll")
    parser.add_argument("--seed", type=int, default=13)
    parser.add_argument("--preset", choices=["small", "fast"], default="small")
    parser.add_argument("--epochs", type=int, help="the student's")
    args = parser.parse_args()
    tune_process()
    given, name = {**files_of(args.corpus), "seed": args.seed}, f"{args.corpus}-{args.seed}"
    texts = Path(os.environ["NER_DATA"], "small", f"{args.corpus}_unlabelled.jsonl.gz")
    with shared_cache(args.output):
        if not (teacher := args.output / name).exists():
            fit_folder(Options.of(**given), teacher)
        given.update(unlabelled=texts, teacher=teacher, preset=args.preset, epochs=args.epochs)
        student = args.output / f"{args.preset}{args.epochs or ''}-taught-{name}"
        scores = fit_folder(Options.of(**given), student)["teaching"]
    # The shared cache spares the teacher its encoder, so the speeds mean nothing.
    print(f"Test F1: teacher {scores['teacher']['f1']:.2%}, student {scores['student']['f1']:.2%}")


if __name__ == "__main__":
    main()
