"""`score` compares predictions with gold."""

import argparse
import json
from typing import Any

from ner_reasoning.commands.options import add_corpus_options, keywords, positive
from ner_reasoning.commands.printing import score_table
from ner_reasoning.evaluation.score_files import score


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("gold", metavar="GOLD", help="a corpus, read with the options below")
    parser.add_argument("predicted", metavar="PREDICTED", help="the same documents, in order")
    parser.add_argument("other", metavar="OTHER", nargs="?", help="a second system's predictions")
    parser.add_argument("--train", metavar="FILE", help="also score the entities that it lacks")
    parser.add_argument("--samples", type=positive, default=2000, help="of the bootstrap")
    parser.add_argument("--seed", type=positive, default=13, help="of the bootstrap")
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    add_corpus_options(parser, splits=False)


def run(args: argparse.Namespace) -> None:
    result = score(**keywords(args, "json"))
    parts = [_describe(args.predicted, result)]
    if result["is_model_labelled"]:
        parts.append(f"{args.gold} is model-labelled, so this is agreement and not accuracy.")
    if args.other:
        test = result["bootstrap"]
        low, high = (100 * bound for bound in test["interval"])
        parts += [
            _describe(args.other, result["other"]),
            f"F1 of the second less the first: {100 * test['difference']:+.2f}"
            f" (95% interval {low:+.2f} to {high:+.2f}, p = {test['p']:.3f}; paired bootstrap)",
        ]
    print(json.dumps(result, ensure_ascii=False, indent=2) if args.json else "\n\n".join(parts))


def _describe(path: str, result: dict[str, Any]) -> str:
    lines = [path, score_table(result)]
    lines.append("errors: " + ", ".join(f"{n} {kind}" for kind, n in result["errors"].items()))
    if result["calibration_error"] is not None:
        lines.append(f"calibration error: {result['calibration_error']:.3f}")
    shares = (
        f"{side} {'n/a' if s is None else f'{s:.1%}'}" for side, s in result["consistency"].items()
    )
    return "\n".join([*lines, "label consistency: " + ", ".join(shares)])
