"""`predict`: AllenNLP's flags and output, but in batches, in UTF-8, and past invalid bytes."""

import argparse
from collections.abc import Iterator
from typing import Any

from allennlp.common.util import lazy_groups_of

from ner_reasoning.commands import stock
from ner_reasoning.commands.options import json_object
from ner_reasoning.corpus.errors import DataError
from ner_reasoning.corpus.writing import refuse_to_overwrite, write_file
from ner_reasoning.predictors.archive import open_archive
from ner_reasoning.predictors.entity_tagger import EntityTaggerPredictor
from ner_reasoning.predictors.streaming import Result, predict_lines, read_input
from ner_reasoning.predictors.tagger import make_predictor
from ner_reasoning.predictors.workers import predict_stream, tune_process


def add_parser(subparsers: Any) -> None:
    parser = stock.add_parser(subparsers, "predict")
    parser.epilog = "example: ner-reasoning predict model.tar.gz in.jsonl --output-file out.jsonl"
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    if args.silent and not args.output_file:
        raise DataError("with --silent and no --output-file there would be no output")
    if args.output_file:
        refuse_to_overwrite(args.output_file, [args.input_file, args.archive_file])
    if args.use_dataset_reader or args.predictor not in (None, "entity_tagger"):
        return stock.run(args)
    try:
        arguments = json_object(args.predictor_args.strip() or "{}")
    except argparse.ArgumentTypeError as error:
        raise DataError(f"--predictor-args: {error}") from None
    archive = open_archive(
        args.archive_file,
        cuda_device=args.cuda_device,
        overrides=args.overrides,
        weights_file=args.weights_file,
    )
    if archive.model.default_predictor != "entity_tagger":
        return stock.run(args)
    predictor = make_predictor(archive, arguments, args.dataset_reader_choice)
    lines = _output_lines(predictor, args)
    if args.output_file:
        write_file(args.output_file, lines)
    for _ in lines:  # with no file, printing them is all there is to do
        pass
    return 0


def _output_lines(predictor: EntityTaggerPredictor, args: argparse.Namespace) -> Iterator[str]:
    tune_process()
    lines = read_input(args.input_file)
    if args.input_file == "-":  # someone at a terminal wants each answer at once
        groups = lazy_groups_of(lines, args.batch_size)
        results: Iterator[Result] = (r for g in groups for r in predict_lines(predictor, g))
    else:
        results = predict_stream(predictor, lines)
    for index, (source, output, _, _) in enumerate(results):
        if not args.silent:
            print(f"input {index}:  {source.text.strip()}\nprediction:  {output}", flush=True)
        yield output
