"""Compares training and prediction with AllenNLP's own `crf_tagger` and with spaCy."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from benchmarks import rates


def run(
    corpora: Sequence[str] = tuple(rates.LANGUAGES),
    rounds: int = 3,
    training_tokens: int = 25_000,
    prediction_tokens: int = 75_000,
    work: Path = Path("runs/benchmarks"),
) -> None:
    for corpus in corpora:
        results = rates.measure_training(corpus, work / corpus, training_tokens, rounds)
        _print_table(f"{corpus}, training", results)
        results = rates.measure_prediction(corpus, work / corpus, prediction_tokens, rounds)
        _print_table(f"{corpus}, prediction", results)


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
