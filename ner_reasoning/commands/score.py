"""`score`: predictions against gold."""

import argparse
import json
from collections.abc import Sequence
from typing import Any, Optional

from ner_reasoning.commands.options import add_command, add_corpus_options, positive, read_options
from ner_reasoning.corpus.characters import visible_offsets
from ner_reasoning.corpus.comparison import (
    calibration_error,
    compare,
    paired_bootstrap,
    score_unseen,
)
from ner_reasoning.corpus.document import Document, Span
from ner_reasoning.corpus.errors import DataError
from ner_reasoning.corpus.formats.source import ReadOptions, Source
from ner_reasoning.corpus.reading import read_source
from ner_reasoning.corpus.survey import name_of


def add_parser(subparsers: Any) -> None:
    summary = "Score predictions against gold; with two, test which is better."
    parser = add_command(subparsers, "score", summary, "test.jsonl predicted.jsonl")
    parser.add_argument("gold", metavar="GOLD", help="a corpus, read with the options below")
    parser.add_argument("predicted", metavar="PREDICTED", help="the same documents, in order")
    parser.add_argument("other", metavar="OTHER", nargs="?", help="a second system's predictions")
    parser.add_argument("--train", metavar="FILE", help="also score the entities that it lacks")
    parser.add_argument("--samples", type=positive, default=2000, help="of the bootstrap")
    parser.add_argument("--seed", type=positive, default=13, help="of the bootstrap")
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    add_corpus_options(parser, splits=False)
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> None:
    gold = read_source(args.gold, Source(read_options(args)))
    training = args.train and read_source(args.train, Source(read_options(args)))

    def measure(predicted: Sequence[Document]) -> dict[str, Any]:
        unseen = {"unseen": score_unseen(gold, predicted, training)} if training else {}
        error = calibration_error(gold, predicted)
        return {**compare(gold, predicted), "calibration_error": error, **unseen}

    first = _read_predictions(args.predicted, gold, args.labels)
    result = measure(first)
    parts = [_describe(args.predicted, result)]
    if args.other:
        second = _read_predictions(args.other, gold, args.labels)
        test = paired_bootstrap(gold, first, second, args.samples, args.seed)
        result.update(other=measure(second), bootstrap=test)
        low, high = (100 * bound for bound in test["interval"])
        parts += [
            _describe(args.other, result["other"]),
            f"F1 of the second less the first: {100 * test['difference']:+.2f}"
            f" (95% interval {low:+.2f} to {high:+.2f}, p = {test['p']:.3f}; paired bootstrap)",
        ]
    print(json.dumps(result, ensure_ascii=False, indent=2) if args.json else "\n\n".join(parts))


def _read_predictions(
    path: str, gold: Sequence[Document], labels: Optional[dict[str, str]]
) -> list[Document]:
    """The predicted entities in the gold's texts, which may be spaced differently."""
    options = ReadOptions(labels=labels and {**{name: name for name in labels.values()}, **labels})
    predicted = read_source(path, Source(options, keeps_confidences=True))
    if len(predicted) != len(gold):
        raise DataError(f"{path}: it has {len(predicted)} documents, and the gold {len(gold)}")
    aligned = []
    for number, (own, right) in enumerate(zip(predicted, gold, strict=True), start=1):
        if own.text != right.text:
            ours, theirs = visible_offsets(own.text), visible_offsets(right.text)
            if [own.text[i] for i in ours] != [right.text[i] for i in theirs]:
                raise DataError(f"{path}: {name_of(own, number)} has another text than the gold's")
            moved = dict(zip(ours, theirs, strict=True))
            spans = {
                Span(moved[e.start], moved[e.end - 1] + 1, e.label): e.confidence
                for e in own.entities
            }
            own = Document(right.text)
            own.add_entities(spans, spans)
        aligned.append(own)
    return aligned


def _describe(path: str, result: dict[str, Any]) -> str:
    rows = [*result["labels"].items(), ("overall", result["overall"])]
    rows += [("unseen", result["unseen"])] if "unseen" in result else []
    width = max(len(name) for name, _ in rows)
    lines = [path, f"{'':{width}}  {'P':>6}  {'R':>6}  {'F1':>6}  {'gold':>6}"]
    for name, row in rows:
        scores = "  ".join(f"{100 * row[key]:6.2f}" for key in ("precision", "recall", "f1"))
        lines.append(f"{name:{width}}  {scores}  {row['gold']:6}")
    lines.append("errors: " + ", ".join(f"{n} {kind}" for kind, n in result["errors"].items()))
    if result["calibration_error"] is not None:
        lines.append(f"calibration error: {result['calibration_error']:.3f}")
    shares = (
        f"{side} {'n/a' if s is None else f'{s:.1%}'}" for side, s in result["consistency"].items()
    )
    return "\n".join([*lines, "label consistency: " + ", ".join(shares)])
