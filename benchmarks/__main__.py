"""Run every benchmark, or some, and print the tables of docs/speed.md."""

import argparse
import logging
import os
from itertools import chain
from pathlib import Path
from typing import Any

PARTS = ("training", "prediction", "scaling", "bulk")


def main() -> None:
    # Here, because every worker process imports this module, and must start with nothing loaded.
    from benchmarks import rates, scaling

    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("--work", type=Path, default=Path("runs/benchmarks"))
    parser.add_argument("--only", choices=PARTS, nargs="+", default=PARTS, help="after `training`")
    parser.add_argument("--corpora", choices=rates.LANGUAGES, nargs="+", default=[*rates.LANGUAGES])
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--training-tokens", type=int, default=25_000)
    parser.add_argument("--prediction-tokens", type=int, default=75_000)
    args = parser.parse_args()
    if "NER_DATA" not in os.environ:
        parser.error("set NER_DATA to the folder of corpora and vectors")
    logging.disable(logging.WARNING)

    for corpus in args.corpora:
        work = args.work / corpus
        if "training" in args.only:
            results = rates.measure_training(corpus, work, args.training_tokens, args.rounds)
            _print_table(f"{corpus}, training", results)
        if "prediction" in args.only:
            results = rates.measure_prediction(corpus, work, args.prediction_tokens, args.rounds)
            _print_table(f"{corpus}, prediction", results)
    if "scaling" in args.only:
        english, chinese = args.work / "conll2003", args.work / "peoples_daily"
        print()
        for line in chain(
            scaling.long_documents("conll2003", english / "ne_reasoner", args.rounds),
            scaling.long_documents("conll2003", english / "fast", args.rounds),
            scaling.long_documents("peoples_daily", chinese / "ammnht", args.rounds),
            scaling.large_corpus(english / "fast"),
            scaling.large_lexicon(chinese, args.rounds),
            scaling.one_line(english / "fast", args.rounds),
        ):
            print(f"- {line}", flush=True)
    if "bulk" in args.only:
        print("-", *scaling.bulk_tagging(args.work / "conll2003" / "fast", args.rounds))


def _print_table(title: str, results: dict[str, Any]) -> None:
    limit = results.pop("limit", {}).get("rate")
    bases = ("crf_tagger", "spacy", "bilstm_crf")
    columns = ["tokens/s (range)", *(f"x {base}" for base in bases), "of limit", "MB", "start-up s"]
    print(f"\n| {title} | {' | '.join(columns)} |\n" + "| --- " * (len(columns) + 1) + "|")
    for name, result in results.items():
        flops = result.get("flops_per_token")
        cells = [
            name if result["setting"] is None else f"{name}, best at {result['setting']}",
            f"{result['rate']:,.0f} ({min(result['rates']):,.0f} to {max(result['rates']):,.0f})",
            *(f"{result['rate'] / results[base]['rate']:.2f}" for base in bases),
            f"{result['rate'] * flops / limit:.0%}" if flops else "",
            f"{result['megabytes']:,.0f}",
            f"{result['start_up']:.1f}",
        ]
        print(f"| {' | '.join(cells)} |", flush=True)
    if limit:
        print(f"\nThe limit, a large matrix product between the turns: {limit / 1e9:.0f} GFLOP/s")


if __name__ == "__main__":
    main()
