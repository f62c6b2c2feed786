"""`fit` over seeds: python -m experiments.few_documents CORPUS OUTPUT.

The runs share the frozen encoder's cache, which saves time and changes no score.
"""

import argparse
import os
from pathlib import Path
from typing import Any

from experiments.shared_cache import shared_cache
from ner_reasoning.fitting.options import Options
from ner_reasoning.fitting.pipeline import fit_folder
from ner_reasoning.tagging.workers import tune_process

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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", choices=CORPORA)
    parser.add_argument("output", type=Path)
    parser.add_argument("--seeds", type=int, nargs="+", default=[13, 14])
    parser.add_argument("--preset", default="balanced")
    parser.add_argument("--names", help="also run each seed with this list")
    args = parser.parse_args()
    tune_process()
    with shared_cache(args.output):
        for names in dict.fromkeys([None, args.names]):
            for seed in args.seeds:
                run = f"{args.corpus}-{args.preset}{'-names' if names else ''}-{seed}"
                choices = {"preset": args.preset, "names": names, "seed": seed}
                scores = fit_folder(
                    Options.of(**files_of(args.corpus), **choices), args.output / run
                )
                print(run, *(_describe(part, scores[part]) for part in ("dev", "test")), flush=True)


def _describe(part: str, scores: dict[str, Any]) -> str:
    first = f", first pass {100 * own:.2f}" if (own := scores["first_pass_f1"]) else ""
    error = scores["calibration_error"]
    return f"| {part} {100 * scores['overall']['f1']:.2f}{first}, calibration error {error:.3f}"


if __name__ == "__main__":
    main()
