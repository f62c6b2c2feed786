"""`fit` over seeds: python -m experiments.few_documents CORPUS OUTPUT.

The runs share the frozen encoder's cache, which saves time and changes no score.
"""

import argparse
import os
import random
import time
from pathlib import Path
from typing import Any

from experiments.shared_cache import shared_cache
from ner_reasoning import Document, read_documents
from ner_reasoning.corpus.writing import jsonl_lines
from ner_reasoning.evaluation.copies import split_off_dev
from ner_reasoning.files.saving import write_file
from ner_reasoning.fitting.fit_options import Options
from ner_reasoning.fitting.pipeline import fit_folder
from ner_reasoning.fitting.scores import Scores
from ner_reasoning.inference.tagging.workers import tune_process

CORPORA = {
    "conll": {"train": "small/conll_train.jsonl.gz", "test": "conll2003/test.txt.gz"},
    "wikigold": {"train": "small/wikigold_train.jsonl.gz", "test": "small/wikigold_test.jsonl.gz"},
    "peoples_daily": {
        "train": "small/peoples_daily_train.jsonl.gz",
        "test": "small/peoples_daily_test.jsonl.gz",
    },
    "weibo": {"train": "weibo/train.txt.gz", "test": "weibo/test.txt.gz"},
    "sec_filings": {"train": "sec_filings/train.txt.gz", "test": "sec_filings/test.txt.gz"},
    **{
        name: {split: f"small/{name}_{split}.jsonl.gz" for split in ("train", "test")}
        for name in ("tab", "ncbi", "litbank", "meddocan", "german_legal", "korean")
    },
    "conll_all": {part: f"conll2003/{part}.txt.gz" for part in ("train", "dev", "test")},
}


def files_of(corpus: str) -> dict[str, Any]:
    return {part: Path(os.environ["NER_DATA"], path) for part, path in CORPORA[corpus].items()}


def sample(documents: list[Document], count: int, seed: int) -> list[Document]:
    return random.Random(seed).sample(documents, count)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", choices=CORPORA)
    parser.add_argument("output", type=Path)
    parser.add_argument("--seeds", type=int, nargs="+", default=[13, 14, 15])
    parser.add_argument("--documents", type=int, help="each seed samples this many")
    parser.add_argument("--tenth", action="store_true", help="as dev, in place of folds")
    for flag in ("preset", "base", "encoder", "names"):
        parser.add_argument(f"--{flag}", help="as in `fit`")
    args = parser.parse_args()
    flags = {flag: vars(args)[flag] for flag in ("preset", "base", "encoder", "names")}
    given = "".join(f"-{flag}={Path(value).name}" for flag, value in flags.items() if value)
    tune_process()
    with shared_cache(args.output):
        for seed in args.seeds:
            files, started = files_of(args.corpus), time.process_time()
            if args.documents:
                documents = sample(read_documents(files["train"]), args.documents, seed)
                files["train"] = args.output / f"{args.corpus}{args.documents}-{seed}.jsonl"
                write_file(files["train"], jsonl_lines(documents))
            run = f"{args.corpus}{args.documents or ''}{given}-{seed}"
            if args.tenth:
                run += "-tenth"
                splits = split_off_dev(read_documents(files["train"]), 0.1, 13)
                for split, documents in zip(("train", "dev"), splits, strict=True):
                    files[split] = args.output / f"{run}.{split}.jsonl"
                    write_file(files[split], jsonl_lines(documents))
            scores = fit_folder(Options.of(**files, **flags, seed=seed), args.output / run)
            seconds = time.process_time() - started
            print(f"{run}: {_describe(scores)}; {seconds:.0f} s", flush=True)


def _describe(scores: Scores) -> str:
    dev, test = scores["dev"], scores["test"]
    low, high = dev["interval"] or (0, 1)
    return (
        f"test {100 * test['overall']['f1']:.2f}"
        f" (first pass {100 * (test['first_pass_f1'] or test['last_pass_f1']):.2f},"
        f" covered {test['covered']:.1%}, calibration error {test['calibration_error']:.3f});"
        f" dev {100 * dev['overall']['f1']:.2f} ({100 * low:.1f} to {100 * high:.1f});"
        f" base {bool(scores['base'])}, margin {scores['margin']}, spread {scores['spread']}"
    )


if __name__ == "__main__":
    main()
